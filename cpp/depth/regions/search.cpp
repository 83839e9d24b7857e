#include "depth/regions/search.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <utility>

#include "depth/regions/level_walk.hpp"
#include "support/job.hpp"

namespace leadline::regions {
namespace {

constexpr Index kRowsForThreads = 10'000;

// The cutting of one region, which threads may share.
class Cutter {
 public:
  Cutter(const Cloud& cloud, BufferPool& pool, Outline outline, Index count)
      : cloud_(cloud), pool_(pool), outline_(std::move(outline)), count_(count) {}

  const Outline& outline() const { return outline_; }

  // The two parts of the arc, or none if it is done.
  std::vector<Arc> step(const Arc& arc, Counts kept) {
    std::unique_lock lock(mutex_);
    if (outline_.is_empty()) return {};
    const Corner corner = outline_.corner_after(arc.from->at(count_));
    lock.unlock();
    std::vector<Arc> parts = test_or_split(cloud_, arc, corner, count_, kept, pool_);
    lock.lock();
    if (!parts.empty()) outline_.cut(parts[0].to->at(count_));
    return parts;
  }

  // Depth first, so that few rows are held at a time.
  void finish(const Arc& arc) {
    std::vector<Arc> pending = walk_or_step(arc);
    while (!pending.empty()) {
      std::vector<Arc> parts = walk_or_step(pending.back());
      pending.pop_back();
      std::ranges::move(parts, std::back_inserter(pending));
    }
  }

 private:
  std::vector<Arc> walk_or_step(const Arc& arc) {
    if (arc.rows.size() > kRowsToWalk) return step(arc, {count_, count_});
    const std::vector<Edge> edges = walk_level(cloud_.points(), arc, count_);
    const std::scoped_lock lock(mutex_);
    for (const Edge& edge : edges) outline_.cut(edge);
    return {};
  }

  const Cloud& cloud_;
  BufferPool& pool_;
  Outline outline_;
  Index count_;
  std::mutex mutex_;
};

}  // namespace

// Every kept arc holds at least a row for each count, which limits their number.
RegionSearch::RegionSearch(const Cloud& cloud, Counts counts)
    : cloud_(cloud),
      counts_(counts),
      most_arcs_(std::clamp<std::size_t>(std::size_t{4} * cloud.size() / counts.size(), 24, 512)),
      pool_(cloud.size()),
      arcs_(quarter_arcs(cloud, counts, pool_)) {
  for (const Arc& arc : arcs_) levels_.push_back(arc.from);
}

Outline RegionSearch::outline_at(Index count) const {
  const auto side = [&](int i) { return levels_[i]->at(count).halfplane; };
  Outline outline(cloud_.points(), {side(0), side(1), side(2), side(3)});
  for (std::size_t i = 4; i < levels_.size(); ++i) outline.cut(levels_[i]->at(count));
  return outline;
}

Polygon RegionSearch::region(Index count) {
  Cutter cutter(cloud_, pool_, outline_at(count), count);
  const std::size_t workers = cloud_.size() < kRowsForThreads ? 1 : available_workers();
  // The arcs form a queue, whose first `pending` have yet to pass.
  for (std::size_t pending = arcs_.size(); pending > 0 && !cutter.outline().is_empty();) {
    // Threads need a few arcs each.
    const bool keeps_parts = is_learning() || arcs_.size() < 8 * (workers - 1);
    const std::size_t batch = keeps_parts ? std::min(workers, pending) : pending;
    std::vector<std::vector<Arc>> parts(batch);
    parallel_for(batch, workers == 1 ? batch : 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (keeps_parts) {
          parts[i] = cutter.step(arcs_[i], counts_);
        } else {
          cutter.finish(arcs_[i]);
        }
      }
    });
    checkpoint();
    for (std::vector<Arc>& halves : parts) {
      std::ranges::rotate(arcs_, arcs_.begin() + 1);
      --pending;
      if (halves.empty()) continue;
      levels_.push_back(halves[0].to);
      arcs_.pop_back();
      arcs_.insert(arcs_.begin() + static_cast<std::ptrdiff_t>(pending),
                   std::move_iterator(halves.begin()), std::move_iterator(halves.end()));
      pending += 2;
    }
  }
  return cutter.outline().polygon();
}

}  // namespace leadline::regions
