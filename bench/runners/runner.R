# Times one R expression, by the protocol of process.py.

read_array <- function(path) {
  doubles <- readBin(path, "double", file.size(path) / 8)
  header <- seq_len(1 + doubles[1])
  shape <- doubles[header][-1]
  if (length(shape) == 1) doubles[-header] else aperm(array(doubles[-header], rev(shape)))
}

reply <- function(seconds) {
  cat("\n@bench", seconds, "\n")
  flush(stdout())
}

serve <- function(setup, code, answer) {
  scope <- new.env()
  for (path in Sys.glob("*.in")) scope[[tools::file_path_sans_ext(path)]] <- read_array(path)
  set.seed(0)
  eval(setup, scope)
  time_once <- function() {
    start <- Sys.time()
    scope$result <- eval(code, scope)
    as.double(Sys.time()) - as.double(start)
  }
  requests <- file("stdin", "r")
  gc()
  reply(0)
  while (length(request <- readLines(requests, 1))) {
    reply(min(replicate(as.integer(request), time_once())))
  }
  writeBin(as.double(eval(answer, scope)), "answer")
}

do.call(serve, lapply(commandArgs(trailingOnly = TRUE), str2expression))
