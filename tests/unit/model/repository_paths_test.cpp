#include "model/repository_paths.h"

#include <gmock/gmock.h>

namespace faultline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const RepositoryFiles& monorepo() {
  static const RepositoryFiles files(
      {"setup.py", "conftest.py", "shop/setup.py", "main.c", "src/shop/__init__.py",
       "src/shop/cart.py", "src/shop/requests/utils.py", "src/shop/minicart.py",
       "tests/test_cart.py", "api/tests/test_cart.py", "api/tests/test_orders.py",
       "api/conftest.py", "web/lib/index.js", "web/cart.test.ts", "tools/Coding.py",
       "jvm/src/test/java/com/shop/CartTest.java"});
  return files;
}

TEST(RepositoryPaths, ReadsThePathOfALocation) {
  EXPECT_EQ(path_in_location(R"(C:\shop\cart.py:12)"), R"(C:\shop\cart.py)");
  EXPECT_EQ(path_in_location(R"(C:\shop\cart.py)"), R"(C:\shop\cart.py)");
  EXPECT_EQ(normalised_path(R"(C:\shop\build\..\.\cart.py)"), "/shop/cart.py");
  EXPECT_EQ(normalised_path("file:///D:/a/cart.js"), "/a/cart.js");
  EXPECT_EQ(normalised_path("../../src//cart.cc"), "src/cart.cc");
}

TEST(RepositoryPaths, FindsAFileHoweverItsPathIsPrinted) {
  for (const char* path :
       {"src/shop/cart.py", "./src/shop/cart.py", "../shop/cart.py", "cart.py",
        R"(src\shop\cart.py)", "/srv/ci/job-7/src/shop/cart.py", "checkout/src/shop/cart.py",
        R"(D:\a\shop\shop\src\shop\cart.py)", "/home/runner/work/shop/shop/main/src/shop/cart.py",
        "/x/.tox/py312/lib/python3.12/site-packages/shop/cart.py"}) {
    EXPECT_THAT(monorepo().find(path), ElementsAre("src/shop/cart.py")) << path;
  }
  EXPECT_THAT(monorepo().find("/srv/ci/main.c"), ElementsAre("main.c"));
}

TEST(RepositoryPaths, GivesEveryFileThatARelativePathMayBe) {
  EXPECT_THAT(monorepo().find("tests/test_cart.py"),
              UnorderedElementsAre("tests/test_cart.py", "api/tests/test_cart.py"));
  EXPECT_THAT(monorepo().find("tests/test_orders.py"), ElementsAre("api/tests/test_orders.py"));
  EXPECT_THAT(monorepo().find("/ci/api/tests/test_cart.py"), ElementsAre("api/tests/test_cart.py"));
}

TEST(RepositoryPaths, DoesNotTakeTheWorkspaceForAFolderOfTheRepository) {
  EXPECT_THAT(monorepo().find("/home/runner/work/shop/shop/setup.py"), ElementsAre("setup.py"));
  EXPECT_EQ(path_in_workspace("/home/vsts/work/1/s/a/b.cs"), "a/b.cs");
  EXPECT_EQ(path_in_workspace("/home/runner/work/_temp/x/step.sh"), std::nullopt);
}

TEST(RepositoryPaths, FindsNoFileOfALibraryOrOfAnUnknownFolder) {
  for (const char* path :
       {"", "/", "/usr/lib/python3.12/tests/test_cart.py", "/ci/node_modules/web/lib/index.js",
        "/venv/lib/python3.12/site-packages/requests/utils.py", "/ci/new/conftest.py",
        "/home/runner/work/shop/shop/build/main.c", "other/cart.py", "art.py"}) {
    EXPECT_THAT(monorepo().find(path), IsEmpty()) << path;
  }
}

TEST(RepositoryPaths, DoesNotTakeALibrarysFileForItsNamesake) {
  const RepositoryFiles files({"setup.py", "src/lib.rs", "src/os.cc", "vendor/zip/src/zip.c"});
  for (const char* path :
       {"/tmp/pip-install-x1/numpy_2f/setup.py", R"(C:\hostedtoolcache\windows\Python\setup.py)",
        "/root/.cargo/git/checkouts/zip-1f/2e/src/lib.rs", "/root/.conan2/p/fmt1/s/src/os.cc",
        "/nix/store/1f-fmt/src/os.cc", "/ci/third_party/fmt/src/os.cc", "vendor/fmt/src/os.cc"}) {
    EXPECT_THAT(files.find(path), IsEmpty()) << path;
  }
  EXPECT_THAT(files.find("/ci/vendor/zip/src/zip.c"), ElementsAre("vendor/zip/src/zip.c"));
  EXPECT_THAT(files.find("/home/runner/work/vendor/vendor/src/os.cc"), ElementsAre("src/os.cc"));
}

TEST(RepositoryPaths, FindsATestByItsName) {
  for (const char* name : {"tests/test_orders.py::TestTotal::test_sum[a.b]",
                           "tests.test_orders.TestTotal.test_sum[a.b]", "test_orders.test_sum"}) {
    EXPECT_THAT(monorepo().find_test(name), ElementsAre("api/tests/test_orders.py")) << name;
  }
  for (const char* name :
       {"com.shop.CartTest#total", "com.shop.CartTest$Empty.total()", "CartTest.total"}) {
    EXPECT_THAT(monorepo().find_test(name), ElementsAre("jvm/src/test/java/com/shop/CartTest.java"))
        << name;
  }
  EXPECT_THAT(monorepo().find_test("cart.test.ts > sums"), ElementsAre("web/cart.test.ts"));
  for (const char* name : {"", "Coding.Varint", "test_orders", "cart::tests::sums"}) {
    EXPECT_THAT(monorepo().find_test(name), IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace faultline
