// How PyTorch's test harness matches a DISABLED issue to its tests and platforms. The rules are
// those of check_if_enable in torch/testing/_internal/common_utils.py.
#pragma once

#include <string_view>

namespace faultline {

/// What PyTorch appends to a test that it runs for each data type, such as `_cuda_float32`. A
/// device alone is no such suffix. RE2 and Python both read this expression.
inline constexpr std::string_view dtype_suffix_expression =
    "(?:_(?:cpu|cuda|hpu|lazy|mps|xla|xpu))?"
    "_(?:bool|uint8|int(?:8|16|32|64)|bfloat16|float(?:16|32|64)|complex(?:64|128))$";

std::string_view without_dtype_suffix(std::string_view method);

/// Whether an issue for `disabled`, which is "Class.method", covers the test with this dotted name.
/// The test's class may be longer, as `TestOpsCUDA` is than `TestOps`.
bool is_disabled_by(std::string_view test, std::string_view disabled);

/// Whether `name`, in lower case, is an operating system that an issue can name.
bool is_pytorch_system(std::string_view name);
/// Whether it is one of the other platforms, such as `rocm` or `asan`.
bool is_pytorch_configuration(std::string_view name);

}  // namespace faultline
