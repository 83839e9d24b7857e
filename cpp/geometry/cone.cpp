#include "geometry/cone.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "geometry/middle_cut.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

std::shared_ptr<const Ray> share(Ray ray) { return std::make_shared<const Ray>(std::move(ray)); }

}  // namespace

Cone Cone::upper_half(std::size_t width) {
  Cone cone;
  cone.dimension_ = 1;
  cone.cuts_ = 1;
  for (std::size_t j = 0; j < width; ++j) {
    IntegerVector axis(width);
    axis[j] = 1;
    const Ray ray(axis);
    if (j + 1 < width) {
      cone.lines_.push_back({share(ray), share(-ray)});
    } else {
      cone.corners_.push_back({share(ray), {}});
    }
  }
  return cone;
}

Ray Cone::interior() const {
  std::vector<Dyadic> sum(corners_[0].ray->size());
  for (const Corner& corner : corners_) {
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] = sum[j] + corner.ray->exact()[j];
  }
  return Ray(to_integers(sum));
}

std::vector<const Ray*> Cone::generators() const {
  std::vector<const Ray*> rays;
  rays.reserve(2 * lines_.size() + corners_.size());
  for (const auto& [forward, backward] : lines_) {
    rays.insert(rays.end(), {forward.get(), backward.get()});
  }
  for (const Corner& corner : corners_) rays.push_back(corner.ray.get());
  return rays;
}

void Cone::settle(const Forms& forms, std::span<SignBits> signs) const {
  forms.settle(generators(), signs);
}

Index Cone::middle_row(const Forms& forms, std::span<const Index> rows) const {
  constexpr std::size_t kMostCorners = 64;
  const std::size_t size = std::min(rows.size(), kRowsInWord);
  const auto sampled = [&](std::size_t i) { return rows[(2 * i + 1) * rows.size() / (2 * size)]; };
  const std::vector<const Ray*> rays = generators();
  std::vector<RowBits> above(std::min(rays.size(), kMostCorners));
  const auto value = [&](std::size_t corner, std::size_t i) {
    return forms.rough_value(sampled(i), *rays[corner * rays.size() / above.size()]);
  };
  for (std::size_t corner = 0; corner < above.size(); ++corner) {
    for (std::size_t i = 0; i < size; ++i) above[corner] |= RowBits{value(corner, i) > 0} << i;
  }
  return sampled(middle_cut(above, value));
}

std::array<Cone, 3> Cone::empty_parts(std::size_t side_dimension) const {
  std::array<Cone, 3> parts;
  for (Cone& part : parts) {
    part.dimension_ = side_dimension;
    part.cuts_ = cuts_ + 1;
  }
  --parts[1].dimension_;
  return parts;
}

// Every other generator slides along the line onto the cut, and each side gets half of the line.
std::array<Cone, 3> Cone::split_line(const Forms& forms, Index row, std::size_t line) const {
  const Ray& step = *lines_[line][0];
  std::array<Cone, 3> parts = empty_parts(dimension_ + 1);
  Cone& on_cut = parts[1];
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (i == line) continue;
    const Ray moved = forms.root(row, *lines_[i][0], step);
    on_cut.lines_.push_back({share(moved), share(-moved)});
  }
  for (const Corner& corner : corners_) {
    on_cut.corners_.push_back({share(forms.root(row, *corner.ray, step)), corner.cuts});
    on_cut.corners_.back().cuts.push_back(cuts_);
  }
  for (const SharedRay& half : lines_[line]) {
    Cone& side = parts[1 + forms.sign(row, *half)];
    side.lines_ = on_cut.lines_;
    side.corners_ = on_cut.corners_;
    side.corners_.push_back({half, identity_order(cuts_)});
  }
  return parts;
}

bool Cone::are_neighbours(const Corner& a, const Corner& b, std::vector<Index>& shared) const {
  shared.clear();
  std::ranges::set_intersection(a.cuts, b.cuts, std::back_inserter(shared));
  return shared.size() + 2 >= dimension_ && std::ranges::none_of(corners_, [&](const Corner& c) {
           return &c != &a && &c != &b && std::ranges::includes(c.cuts, shared);
         });
}

std::array<Cone, 3> Cone::split(const Forms& forms, Index row) const {
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    if (forms.sign(row, *lines_[line][0]) != 0) return split_line(forms, row, line);
  }
  std::array<Cone, 3> parts = empty_parts(dimension_);
  auto& [negative, on_cut, positive] = parts;
  std::vector<int> signs;
  for (const Corner& corner : corners_) {
    signs.push_back(forms.sign(row, *corner.ray));
    parts[1 + signs.back()].corners_.push_back(corner);
  }
  std::vector<Index> shared;
  for (std::size_t a = 0; a < corners_.size(); ++a) {
    if (signs[a] <= 0) continue;
    checkpoint();
    for (std::size_t b = 0; b < corners_.size(); ++b) {
      if (signs[b] >= 0 || !are_neighbours(corners_[a], corners_[b], shared)) continue;
      on_cut.corners_.push_back(
          {share(forms.root(row, *corners_[a].ray, *corners_[b].ray)), shared});
    }
  }
  for (Corner& corner : on_cut.corners_) {
    corner.cuts.push_back(cuts_);
    negative.corners_.push_back(corner);
    positive.corners_.push_back(corner);
  }
  for (Cone& part : parts) part.lines_ = lines_;
  return parts;
}

}  // namespace leadline
