#include "support/sorting.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "support/index.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline {
namespace {

using Word = std::uint64_t;

constexpr std::size_t kFewWords = 48;
constexpr int kPasses = 3;

void insertion_sort(std::span<Word> words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const Word word = words[i];
    std::size_t hole = i;
    for (; hole > 0 && words[hole - 1] > word; --hole) words[hole] = words[hole - 1];
    words[hole] = word;
  }
}

// Orders by the bits [shift, shift + kPasses * width), stably, from `words` into `spare`.
void distribute(std::span<Word> words, Word* spare, int shift, int width) {
  const std::size_t digits = std::size_t{1} << width;
  const Word mask = digits - 1;
  std::vector<Index> starts(kPasses * digits);
  for (const Word word : words) {
    for (int pass = 0; pass < kPasses; ++pass) {
      ++starts[pass * digits + ((word >> (shift + pass * width)) & mask)];
    }
  }
  Word* from = words.data();
  Word* to = spare;
  for (int pass = 0; pass < kPasses; ++pass, shift += width) {
    Index* const start = &starts[pass * digits];
    std::exclusive_scan(start, start + digits, start, Index{0});
    interruptible_for(words.size(),
                      [=](std::size_t i) { to[start[(from[i] >> shift) & mask]++] = from[i]; });
    std::swap(from, to);
  }
}

// Sorts by just enough leading bits to tell nearly all words apart, then mends the rest.
void sort_with(std::span<Word> words, Word* spare) {
  const std::size_t size = words.size();
  if (size <= kFewWords) return insertion_sort(words);
  Word varying = 0;
  for (const Word word : words) varying |= word ^ words[0];
  // Twelve bits go to the sign and exponent of a float.
  const int width = std::min((static_cast<int>(std::bit_width(size)) + 16) / kPasses, 13);
  const int shift = std::max(static_cast<int>(std::bit_width(varying)) - kPasses * width, 0);
  distribute(words, spare, shift, width);
  std::copy_n(spare, size, words.begin());
  for (std::size_t i = 1; i < size; ++i) {
    if (words[i - 1] <= words[i]) continue;
    const Word lead = words[i] >> shift;
    std::size_t begin = i - 1;
    while (begin > 0 && words[begin - 1] >> shift == lead) --begin;
    while (i + 1 < size && words[i + 1] >> shift == lead) ++i;
    sort_with(words.subspan(begin, i + 1 - begin), spare);
  }
}

double select_in_place(std::vector<double> values, std::size_t rank) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace

void radix_sort(std::span<Word> words) {
  if (words.size() <= kFewWords) return insertion_sort(words);
  const auto spare = std::make_unique_for_overwrite<Word[]>(words.size());
  sort_with(words, spare.get());
}

// Floyd and Rivest (1975): a sample brackets the answer, and one pass keeps what lies between.
double nth_smallest(std::span<const double> values, std::size_t rank) {
  const std::size_t size = values.size();
  if (size < 600) return select_in_place({values.begin(), values.end()}, rank);

  const double root = std::cbrt(static_cast<double>(size));
  std::vector<double> sample(static_cast<std::size_t>(root * root));
  Random random(size);
  for (double& drawn : sample) drawn = values[random.below(size)];
  const auto last = static_cast<double>(sample.size() - 1);
  const double center = last * static_cast<double>(rank) / static_cast<double>(size);
  const auto at = [&](double position) {
    if (position < 0 || position > last) return std::copysign(HUGE_VAL, position);
    return nth_smallest(sample, static_cast<std::size_t>(position));
  };
  const double low = at(center - 1.5 * root);
  const double high = at(center + 1.5 * root);

  const auto between = std::make_unique_for_overwrite<double[]>(size);
  std::size_t below = 0;
  std::size_t kept = 0;
  for (const double value : values) {
    between[kept] = value;
    below += value < low;
    kept += static_cast<std::size_t>(value >= low) & static_cast<std::size_t>(value <= high);
  }
  if (rank < below || rank >= below + kept) {
    return select_in_place({values.begin(), values.end()}, rank);
  }
  if (low == high) return low;
  if (kept > size / 2) return select_in_place({between.get(), between.get() + kept}, rank - below);
  return nth_smallest({between.get(), kept}, rank - below);
}

}  // namespace leadline
