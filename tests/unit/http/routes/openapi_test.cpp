#include "base/embedded.h"
#include "http/server/route.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(OpenApi, DescribesEveryRouteButFiles) {
  const std::string_view spec =
      std::ranges::find(web_files(), "openapi.yaml", &EmbeddedFile::name)->content;
  for (const http::Route& route : http::all_routes()) {
    if (route.parameters == http::any_parameters) continue;
    const std::string path = concat({"\n  ", replace_all(route.path, "{}", "{id}"), ":"});
    EXPECT_THAT(before(after(spec, path), "\n  /"),
                HasSubstr("\n    " + to_lower(route.method) + ":"))
        << route.path;
  }
}

TEST(Routes, SayHowEachIdIsKeptToItsProject) {
  using Check = http::Isolation::Check;
  for (const http::Route& route : http::all_routes()) {
    if (route.isolation.check == Check::refuse) continue;
    EXPECT_EQ(contains(route.path, "{}"), route.isolation.check != Check::no_id_in_path)
        << route.path;
    for (const std::string_view name : split(route.parameters, " ")) {
      if (!is_any_of(name, {"run", "old", "new"})) continue;
      EXPECT_THAT(split(route.isolation.run_parameters, " "), Contains(name)) << route.path;
    }
  }
}

}  // namespace
}  // namespace faultline
