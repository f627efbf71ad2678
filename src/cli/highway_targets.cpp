// Highway 1.0 measures the processor's timer as its shared library is loaded, which takes longer
// than reading a small log. Its dispatch needs only two functions from that library. The program
// has its own, so the linker leaves the library out. The tests, which force each kernel, keep it.

#include <hwy/highway.h>

#if HWY_ARCH_X86_64 && HWY_MAJOR == 1 && HWY_MINOR == 0

hwy::ChosenTarget& hwy::GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

std::int64_t hwy::SupportedTargets() {
  std::int64_t targets = HWY_ENABLED_BASELINE;
  if (__builtin_cpu_supports("ssse3")) targets |= HWY_SSSE3;
  // Each further target needs these two, and one of the levels that the x86-64 ABI defines.
  if (__builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul")) {
    if (__builtin_cpu_supports("x86-64-v2")) targets |= HWY_SSE4;
    if (__builtin_cpu_supports("x86-64-v3")) targets |= HWY_AVX2;
    if (__builtin_cpu_supports("x86-64-v4")) targets |= HWY_AVX3;
  }
  GetChosenTarget().Update(targets);
  return targets;
}

#endif
