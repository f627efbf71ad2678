#include "model/commit_diff.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace faultline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

FileDiff read_patch(std::string_view patch, std::string_view line_end = "") {
  PatchReader reader("file");
  for (const std::string_view line : split(patch, "\n")) reader.read(concat({line, line_end}));
  return std::move(reader).finish();
}

TEST(PatchReader, NumbersEditsInTheNewFileAndNamesWhatHoldsThem) {
  constexpr std::string_view patch = R"(--- a/cart.py
+++ b/cart.py
@@ -10,9 +10,9 @@ class Cart:
     def total(
         self,
     ):
-        return 1
+        tax = 1
+        return tax

     def untouched(self):
         pass
-    limit = 3
\ No newline at end of file
@@ -40,2 +39,0 @@ def helper():
-    a()
-    b()
)";
  for (const std::string_view line_end : {"", "\r"}) {
    const FileDiff diff = read_patch(patch, line_end);
    EXPECT_THAT(diff.edits,
                ElementsAre(LineEdit{13, 2, 1}, LineEdit{18, 0, 1}, LineEdit{40, 0, 2}));
    EXPECT_THAT(diff.definitions, ElementsAre("Cart", "Cart.total", "helper"));
  }
}

TEST(PatchReader, KnowsTheDefinitionsOfCommonLanguages) {
  const auto holder = [](std::string_view line) {
    return read_patch(concat({"@@ -1 +1,2 @@\n ", line, "\n+        x"})).definitions;
  };
  for (const std::string_view line :
       {"async def total(self):", "func (c *Cart) total() int {", "pub(crate) fn total() {",
        "export async function total(a) {", "const total = (a) => {", "  total(a, b) {",
        "int Cart::total(int a) const {", "static char *total(int a,", "  def self.total",
        "    public List<Item> total(int a) throws Oops {"}) {
    EXPECT_THAT(holder(line), ElementsAre("total")) << line;
  }
  for (const std::string_view line : {"  if (total(a)) {", "  while(a) {", "total(a)",
                                      "int total(int a);", "  The function total adds."}) {
    EXPECT_THAT(holder(line), IsEmpty()) << line;
  }
}

}  // namespace
}  // namespace faultline
