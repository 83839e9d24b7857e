// For *.simd.cpp files alone, which are compiled once for each instruction set.
//
// The linker keeps one copy of an inline function, which might be the AVX-512 one. So these files
// keep their helpers in an unnamed namespace, mark kernels LEADLINE_KERNEL so that all they call
// is inlined, and work on pointers: no containers, allocation or exceptions.
#pragma once

#include <xsimd/xsimd.hpp>

#include "support/dispatch.hpp"

#ifndef LEADLINE_ISA
#define LEADLINE_ISA baseline
#endif

#define LEADLINE_KERNEL [[gnu::flatten]]

namespace leadline {

constexpr Isa kIsa = Isa::LEADLINE_ISA;

template <class T>
using Batch = xsimd::batch<T>;

}  // namespace leadline
