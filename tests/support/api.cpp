#include "tests/support/api.h"

#include <spdlog/spdlog.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cstdlib>
#include <thread>

#include "base/file.h"
#include "base/text.h"
#include "http/server/api.h"

namespace faultline {
namespace {

std::string as_text(const boost::json::value& value) {
  return value.is_string() ? std::string(value.get_string()) : boost::json::serialize(value);
}

}  // namespace

std::string Answer::operator[](std::string_view pointer) const {
  return as_text(json.at_pointer(pointer));
}

std::vector<std::string> Answer::each(std::string_view pointer, std::string_view list) const {
  std::vector<std::string> values;
  for (const auto& item : json.at_pointer(list).as_array()) {
    values.push_back(as_text(item.at_pointer(pointer)));
  }
  return values;
}

std::string pytest_log(const std::vector<std::string>& results) {
  std::string progress;
  std::string summary;
  std::size_t failed = 0;
  for (const std::string& result : results) {
    const bool fails = contains(result, " - ");
    progress +=
        concat({"tests/test_shop.py::", before(result, " - "), fails ? " FAILED\n" : " PASSED\n"});
    if (fails) summary += concat({"FAILED tests/test_shop.py::", result, "\n"});
    failed += fails ? 1 : 0;
  }
  return concat({"========== test session starts ==========\n", progress,
                 "======== short test summary info ========\n", summary,
                 "====== ", std::to_string(failed), " failed, ",
                 std::to_string(results.size() - failed), " passed in 0.10s ======\n"});
}

ApiTest::ApiTest() {
  spdlog::set_level(spdlog::level::off);
  std::string name = std::filesystem::temp_directory_path() / "faultline-test-XXXXXX";
  folder_ = ::mkdtemp(name.data());
  restart();
}

ApiTest::~ApiTest() {
  service_.reset();
  std::filesystem::remove_all(folder_);
}

void ApiTest::restart(std::string_view rules) {
  service_.reset();
  service_ = std::make_unique<Service>(database(), Store::Access::write,
                                       rules.empty() ? Rules() : Rules::parse(rules, "test.toml"));
}

Answer ApiTest::call(const std::string& method, const std::string& path, std::string_view body) {
  const File file = File::temporary(folder_);
  file.write_at(0, body);
  const http::Response response = http::handle(
      *service_, {method, "/api/v1" + path, "", body.empty() ? -1 : file.descriptor()});
  Answer answer{.status = response.status, .body = response.body};
  for (std::string piece; response.stream && !(piece = response.stream()).empty();) {
    answer.body += piece;
  }
  if (response.content_type.ends_with("json")) answer.json = boost::json::parse(answer.body);
  for (const auto& [name, value] : response.headers) {
    if (name == "Location") answer.location = value;
  }
  return answer;
}

Answer ApiTest::recluster(const std::string& options) {
  Answer answer = call("POST", "/recluster?" + options);
  while (answer["/state"] == "running") {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    answer = get("/recluster");
  }
  EXPECT_EQ(answer["/state"], "done") << answer.body;
  return answer;
}

}  // namespace faultline
