// Threads, cancellation and progress for one call into the library.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>

namespace leadline {

struct JobOptions {
  int workers = 1;
  // Called about twenty times a second, on the thread that made the job, with the share of the
  // work that is done. It cancels the job by throwing.
  std::function<void(double)> poll;
};

// Applies its options to all that this thread calls while it lives. Without one, work is serial.
class Job {
 public:
  explicit Job(JobOptions options);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

 private:
  friend class Progress;
  friend void checkpoint();
  friend int available_workers();

  JobOptions options_;
  Job* enclosing_;
  std::chrono::steady_clock::time_point next_poll_;
  std::atomic<double> share_done_ = 0;
  bool is_measured_ = false;
};

// Throws if the job has been cancelled. Costs about 30 ns; call it every few milliseconds at least.
void checkpoint();

// The threads that parallel_for would use here: 1 inside another parallel_for.
int available_workers();

// Calls body(begin, end) on consecutive ranges of `grain` indices that cover [0, count), with a
// checkpoint between ranges. Choose the grain to take 0.1 to 50 ms: a single range runs on the
// calling thread. The first exception stops the other threads and is thrown again here.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& body);

// Measures work toward `total`. Only the outermost one of a job is reported.
class Progress {
 public:
  explicit Progress(double total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Safe from any thread of the job. Also a checkpoint.
  void advance(double amount = 1);

 private:
  Job* job_ = nullptr;
  double total_;
};

// Calls body(i) for each i in [0, count) on this thread, with checkpoints: for long, light loops.
template <class Body>
void interruptible_for(std::size_t count, Body&& body) {
  constexpr std::size_t kStretch = 1 << 16;
  for (std::size_t begin = 0; begin < count; begin += kStretch) {
    if (begin > 0) checkpoint();
    const std::size_t end = count - begin < kStretch ? count : begin + kStretch;
    for (std::size_t i = begin; i < end; ++i) body(i);
  }
}

}  // namespace leadline
