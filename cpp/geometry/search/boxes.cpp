#include "geometry/search/boxes.hpp"

#include <array>
#include <cmath>
#include <memory>

#include "geometry/search/leaf.hpp"

namespace leadline::search {
namespace {

// The rows that a box looks at: all its undecided ones, and perhaps others.
struct Heritage {
  Rows rows;
  Index inside = 0;  // among those that were dropped
};

class BoxSearch {
 public:
  explicit BoxSearch(State& state)
      : state_(state),
        all_(state.frame.rows()),
        d_(all_.dimension),
        center_(d_),
        reach_(d_),
        // Each copy has at most 3/4 of the rows of the last, but for one at a leaf.
        stack_(d_, 5 * all_.size + 160 * RowStack::stride_for(kPadding)),
        scratch_(std::make_unique_for_overwrite<float[]>(2 * all_.stride)) {}

  void run() {
    struct Face {
      std::size_t axis;
      float side;
      Verdict verdict;
    };
    std::vector<Face> faces;
    for (std::size_t axis = 0; axis < d_; ++axis) {
      move_to_face(axis, 0);
      const auto verdicts = judge({all_}, axis, 1);
      faces.push_back({axis, -1, verdicts[0]});
      faces.push_back({axis, 1, verdicts[1]});
    }
    std::ranges::stable_sort(faces, {}, [](const Face& face) { return face.verdict.at_center; });
    for (const Face& face : faces) {
      move_to_face(face.axis, face.side);
      visit({all_}, face.verdict, 0, 0);
    }
  }

 private:
  Box box() const { return {center_.data(), reach_.data()}; }

  void move_to_face(std::size_t axis, float side) {
    std::ranges::fill(center_, 0.0F);
    std::ranges::fill(reach_, 1.0F);
    center_[axis] = side;
    reach_[axis] = 0;
  }

  // Of the boxes `step` below and above the current one. Their centres are offered to the record.
  std::array<Verdict, 2> judge(const Heritage& heritage, std::size_t axis, float step) {
    std::array<Verdict, 2> verdicts;
    const Index gap = state_.record.goal() - std::min(heritage.inside, state_.record.goal());
    dispatch([&]<Isa isa> {
      judge_pair<isa>(heritage.rows, box(), axis, step, gap, scratch_.get(), verdicts.data());
    });
    const float middle = center_[axis];
    for (std::size_t side = 0; side < 2; ++side) {
      Verdict& verdict = verdicts[side];
      verdict.inside += heritage.inside;
      verdict.at_center += heritage.inside;
      verdict.least += heritage.inside;
      if (verdict.at_center >= state_.record.weight()) continue;
      center_[axis] = side == 0 ? middle - step : middle + step;
      state_.record.offer(verdict.at_center, center_);
      center_[axis] = middle;
    }
    work_since_check_ += heritage.rows.size + kPadding;
    if (work_since_check_ > 1 << 15) {
      work_since_check_ = 0;
      state_.context.deadline.check();
    }
    return verdicts;
  }

  // `stalls` is the number of splits since a row was last decided.
  void visit(const Heritage& heritage, const Verdict& verdict, std::size_t depth,
             std::size_t stalls) {
    if (verdict.least >= state_.record.goal() || verdict.undecided + 1 < d_) return;
    const bool is_finest = depth == kFinestBits * (d_ - 1);
    // A lone vertex is better left to the centres, which soon fall into its lightest cone.
    const bool is_stalled = stalls == (verdict.undecided < d_ ? 3 * d_ : d_ - 1);
    if ((is_finest || is_stalled) && try_as_leaf(heritage, is_finest)) return;

    if (4 * padded(verdict.undecided) > 3 * padded(heritage.rows.size)) {
      return split(heritage, verdict.undecided, depth, stalls);
    }
    const Heritage narrowed = narrow(heritage);
    split(narrowed, verdict.undecided, depth, stalls);
    stack_.pop(narrowed.rows);
  }

  void split(const Heritage& heritage, Index undecided, std::size_t depth, std::size_t stalls) {
    const std::size_t axis = std::ranges::max_element(reach_) - reach_.begin();
    const float middle = center_[axis];
    const float step = reach_[axis] /= 2;
    const auto verdicts = judge(heritage, axis, step);
    const std::size_t first = verdicts[1].at_center < verdicts[0].at_center;
    for (const std::size_t side : {first, 1 - first}) {
      center_[axis] = side == 0 ? middle - step : middle + step;
      visit(heritage, verdicts[side], depth + 1,
            verdicts[side].undecided < undecided ? 0 : stalls + 1);
    }
    center_[axis] = middle;
    reach_[axis] = 2 * step;
  }

  Heritage narrow(const Heritage& heritage) {
    Rows kept = stack_.push(heritage.rows.size);
    const Index inside =
        dispatch([&]<Isa isa> { return keep_undecided<isa>(heritage.rows, box(), kept); });
    return {kept, heritage.inside + inside};
  }

  bool try_as_leaf(const Heritage& heritage, bool is_finest) {
    const Heritage leaf = narrow(heritage);
    const bool is_leaf = is_finest || is_nearly_flat(leaf.rows);
    if (is_leaf && leaf.inside < state_.record.goal())
      solve_leaf(state_, box(), leaf.rows, leaf.inside);
    stack_.pop(leaf.rows);
    return is_leaf;
  }

  State& state_;
  const Rows& all_;
  std::size_t d_;
  std::vector<float> center_;
  std::vector<float> reach_;
  RowStack stack_;
  std::unique_ptr<float[]> scratch_;
  std::size_t work_since_check_ = 0;
};

}  // namespace

void search_boxes(State& state) { BoxSearch(state).run(); }

}  // namespace leadline::search
