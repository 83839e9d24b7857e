// Chooses among the builds of a vector kernel at run time.
//
// A kernel is declared as `template <Isa> void kernel(...)`, defined in a *.simd.cpp file as
// `template <> void kernel<kIsa>(...)`, and called as
// `dispatch([&]<Isa isa> { kernel<isa>(...); })`.
#pragma once

namespace leadline {

enum class Isa { baseline, avx2, avx512 };

// The widest set that this processor runs, or a narrower one named by the variable LEADLINE_ISA.
Isa active_isa();

const char* name_of(Isa isa);

template <class Call>
decltype(auto) dispatch(Call&& call) {
#ifdef LEADLINE_WIDE_ISAS
  const Isa isa = active_isa();
  if (isa == Isa::avx512) return call.template operator()<Isa::avx512>();
  if (isa == Isa::avx2) return call.template operator()<Isa::avx2>();
#endif
  return call.template operator()<Isa::baseline>();
}

}  // namespace leadline
