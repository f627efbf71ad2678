#include "model/source_files.h"

#include "base/text.h"

namespace faultline {

bool is_test_file(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return starts_with_any(name, {"test_", "test-", "test.", "tests.", "conftest."}) ||
         (name.starts_with("Test") && name.size() > 4 && is_upper(name[4])) ||
         contains_any(name, {"_test.", "_tests.", "_unittest.", "_spec.", ".test.", ".spec.",
                             "Test.", "Tests.", "TestCase.", "Spec."}) ||
         starts_with_any(path, {"test/", "tests/"}) ||
         contains_any(path, {"/tests/", "/__tests__/", "\\tests\\"});
}

}  // namespace faultline
