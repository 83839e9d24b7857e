#include "support/dispatch.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <xsimd/config/xsimd_cpuid.hpp>

namespace leadline {
namespace {

Isa widest_supported() {
  const auto processor = xsimd::available_architectures();
  if (processor.avx512bw && processor.avx512dq) return Isa::avx512;
  return processor.fma3_avx2 ? Isa::avx2 : Isa::baseline;
}

Isa widest_allowed() {
  const char* const variable = std::getenv("LEADLINE_ISA");
  const std::string name = variable ? variable : "";
  if (name.empty()) return Isa::avx512;
  for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512}) {
    if (name == name_of(isa)) return isa;
  }
  throw std::invalid_argument("LEADLINE_ISA must be baseline, avx2 or avx512, not " + name);
}

}  // namespace

Isa active_isa() {
  static const Isa isa = std::min(widest_supported(), widest_allowed());
  return isa;
}

const char* name_of(Isa isa) {
  constexpr const char* kNames[] = {"baseline", "avx2", "avx512"};
  return kNames[static_cast<int>(isa)];
}

}  // namespace leadline
