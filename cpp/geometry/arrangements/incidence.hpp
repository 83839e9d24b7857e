#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leadline::arrangements {

// A vertex, an edge or a face. Signed, as NumPy's users expect.
using Id = std::int32_t;

// A list of ids for each item, end to end.
struct Incidence {
  std::vector<Id> offsets{0};
  std::vector<Id> indices;

  std::size_t size() const { return offsets.size() - 1; }

  std::span<const Id> operator[](std::size_t item) const {
    return {indices.data() + offsets[item], indices.data() + offsets[item + 1]};
  }

  // Ends the list that is being appended to `indices`.
  void close() { offsets.push_back(static_cast<Id>(indices.size())); }
};

}  // namespace leadline::arrangements
