// The exact fewest rows in a halfplane through one query, over one arc of tilts.
//
// Points are put in buckets by the tilt at which they pass the query. Running totals give the
// count at each edge, and a lower bound inside each bucket. Only buckets that might hold a new
// minimum are put in radial order. O(n) time, plus that of those few.
// Ties: a point that passes exactly at an edge belongs to the bucket before it.
#pragma once

#include <cstdint>
#include <vector>

#include "depth/planar/frame.hpp"
#include "depth/planar/kernels.hpp"
#include "geometry/radial_order.hpp"

namespace leadline::planar {

// What all searches in one face share.
struct Scene {
  const Plane& sites;
  std::span<const Index> weights;
  Index rows;
  const Frame& frame;
  Face face;
  const Queries& queries;
  const FacePoints& mapped_queries;
  int arcs;
};

// The sites that may pass some queries within some arc. Every other site stays on one side.
struct Candidates {
  FacePoints points;
  std::vector<Index> weights;
  std::vector<Index> sites;
  Index below = 0;  // the weight of the others that stay below

  PointsView view() const { return {points.a.data(), points.b.data(), points.size()}; }
};

// Holds the buffers that one thread reuses.
class ArcSearch {
 public:
  explicit ArcSearch(const Scene& scene) : scene_(scene) {}

  // The least of `count` and the counts at tilts in [from, to], which must be walls between arcs.
  Index lowest_count(const Candidates& candidates, Index query, double from, double to,
                     Index count);

 private:
  void fill_slots(const Candidates& candidates, Index query, Buckets buckets);
  Index exact_slot(Index site, Index query, Buckets buckets) const;
  void gather_open_buckets(const Candidates& candidates);
  void sweep_open_buckets(const Candidates& candidates, Index query);
  Index bound_inside(Index bucket) const;
  void note_halfplanes(Index below);

  const Scene& scene_;
  Index count_ = 0;       // the lowest so far
  Index coincident_ = 0;  // rows at the query
  std::vector<Label> slots_;
  std::vector<Index> slot_weights_;
  std::vector<Index> below_at_edge_;
  std::vector<Index> positions_;
  std::vector<std::uint64_t> open_;  // bucket and position of each candidate in an open bucket
  std::vector<Index> bucket_sites_;
};

}  // namespace leadline::planar
