// Halfspace depth regions in the plane, by cutting planes.
//
// An outline starts as a parallelogram of levels around the region, and the directions as four
// arcs. In each arc one corner of the outline is lowest. If that corner has enough rows under it
// throughout, the arc can cut nothing, and is done. If not, the arc is split where the corner has
// the fewest, and the level there cuts the outline. Each part keeps only the rows near its levels,
// about half, so a region of m edges takes about O(n log m) time, and O(n) memory.
//
// Invariant: the outline holds the region, and every cut is an exact level.
// Ties: floats only prove an arc done, or choose its split. Each split is at a new direction of two
// rows, where signs are exact, so an arc that floats cannot settle is settled by its parts.
#pragma once

#include <optional>
#include <vector>

#include "depth/regions/arc.hpp"

namespace leadline::regions {

// Finds regions for some counts. The first arcs serve all of those, and are kept for later calls.
class RegionSearch {
 public:
  // Borrows the cloud. Requires counts from 1 to its size.
  RegionSearch(const Cloud& cloud, Counts counts);

  Counts counts() const { return counts_; }

  Polygon region(Index count);

  // Whether the levels found so far leave room for the region. It looks at no other row.
  bool may_exist(Index count) const { return !outline_at(count).is_empty(); }

  // Whether later calls will still gain from the cuts of the next one.
  bool is_learning() const { return counts_.size() > 1 && arcs_.size() < most_arcs_; }

 private:
  Outline outline_at(Index count) const;

  const Cloud& cloud_;
  Counts counts_;
  std::size_t most_arcs_;
  BufferPool pool_;
  std::vector<Arc> arcs_;                                 // those tested longest ago stand first
  std::vector<std::shared_ptr<const Direction>> levels_;  // the parallelogram's stand first
};

}  // namespace leadline::regions
