#include "geometry/cut.hpp"

namespace leadline {

void Cut::place_strands() {
  std::vector<Strand> by_line(order_.empty() ? 0 : std::ranges::max(order_) + 1);
  for (Strand strand = 1; strand < floor(); ++strand) by_line[line(strand)] = strand;
  by_level_.reserve(size() + 2);
  by_level_.push_back(floor());
  for (Index level = 0; level < size();) {
    const Strand strand = by_line[order_[level]];
    by_level_.insert(by_level_.end(), width(strand), strand);
    level += width(strand);
  }
  by_level_.push_back(ceiling());
}

void Cut::reverse_strands(Levels levels) {
  std::ranges::reverse(std::span(by_level_).subspan(levels.begin + 1, levels.size()));
  std::ranges::reverse(std::span(order_).subspan(levels.begin, levels.size()));
  for (Index level = levels.begin; level < levels.end; level += width(over(level))) {
    std::ranges::reverse(std::span(order_).subspan(level, width(over(level))));
  }
}

}  // namespace leadline
