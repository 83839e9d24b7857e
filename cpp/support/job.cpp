#include "support/job.hpp"

#include <algorithm>
#include <exception>
#include <future>
#include <utility>
#include <vector>

namespace leadline {
namespace {

constexpr std::chrono::milliseconds kPollInterval{50};

// Unwinds a thread after another one of its team has failed.
struct Abandoned {};

class Team;

thread_local Job* current_job = nullptr;  // on the thread that made it, and no other
thread_local Team* current_team = nullptr;

// The threads of one parallel_for. They start and end with it, so that fork finds none.
class Team {
 public:
  bool has_failed() const { return has_failed_.load(std::memory_order_relaxed); }

  void run(std::size_t size, const std::function<void()>& work) {
    std::vector<std::future<void>> others;
    as_member([&] {
      while (others.size() + 1 < size) {
        others.push_back(std::async(std::launch::async, [&] { as_member(work); }));
      }
      work();
      for (const auto& other : others) {
        while (other.wait_for(kPollInterval) == std::future_status::timeout) checkpoint();
      }
    });
    others.clear();  // joins
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void as_member(const std::function<void()>& work) {
    Team* const enclosing = std::exchange(current_team, this);
    try {
      work();
    } catch (...) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
    current_team = enclosing;
  }

  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

Job::Job(JobOptions options)
    : options_(std::move(options)),
      enclosing_(std::exchange(current_job, this)),
      next_poll_(std::chrono::steady_clock::now() + kPollInterval) {}

Job::~Job() { current_job = enclosing_; }

void checkpoint() {
  if (current_team && current_team->has_failed()) throw Abandoned{};
  Job* const job = current_job;
  if (!job || !job->options_.poll) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < job->next_poll_) return;
  job->next_poll_ = now + kPollInterval;
  job->options_.poll(std::min(job->share_done_.load(), 1.0));
}

int available_workers() {
  return current_job && !current_team ? std::max(current_job->options_.workers, 1) : 1;
}

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& body) {
  grain = std::max<std::size_t>(grain, 1);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t begin; (begin = next.fetch_add(grain)) < count;) {
      checkpoint();
      body(begin, std::min(begin + grain, count));
    }
  };
  const auto threads = std::min<std::size_t>(available_workers(), (count + grain - 1) / grain);
  if (threads > 1) {
    Team().run(threads, work);
  } else {
    work();
  }
}

Progress::Progress(double total) : total_(total) {
  if (!current_job || current_team || current_job->is_measured_) return;
  job_ = current_job;
  job_->is_measured_ = true;
  job_->share_done_ = 0;
}

Progress::~Progress() {
  if (job_) job_->is_measured_ = false;
}

void Progress::advance(double amount) {
  if (job_ && total_ > 0) job_->share_done_ += amount / total_;
  checkpoint();
}

}  // namespace leadline
