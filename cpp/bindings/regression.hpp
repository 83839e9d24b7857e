#pragma once

#include <tuple>
#include <utility>

#include "bindings/bindings.hpp"
#include "regression/linear_fit.hpp"

namespace leadline::bindings {

// The (intercept, slopes, support) that leadline.regression.fit takes.
inline auto as_tuple(LinearFit fit) {
  return std::tuple(std::move(fit.intercept), std::move(fit.slopes), std::move(fit.support));
}

}  // namespace leadline::bindings
