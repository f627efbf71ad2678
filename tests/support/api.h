// The API over a real database in a temporary folder, with no socket.
#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "service/service.h"
#include "tests/support/logs.h"

namespace faultline {

struct Answer {
  unsigned status = 0;
  std::string body;
  std::string location;
  boost::json::value json;

  /// The value at a JSON pointer: a string as it is, and anything else as JSON.
  std::string operator[](std::string_view pointer) const;
  /// The same for each item of a list.
  std::vector<std::string> each(std::string_view pointer, std::string_view list = "/items") const;
};

/// A pytest log with these results, each "name" for a pass or "name - message" for a failure.
std::string pytest_log(const std::vector<std::string>& results);

class ApiTest : public testing::Test {
 public:
  ApiTest(const ApiTest&) = delete;
  ApiTest& operator=(const ApiTest&) = delete;

 protected:
  ApiTest();
  ~ApiTest() override;

  /// Paths are below /api/v1.
  Answer call(const std::string& method, const std::string& path, std::string_view body = {});
  Answer get(const std::string& path) { return call("GET", path); }
  Answer post_log(std::string_view log, const std::string& fields = "") {
    return call("POST", "/runs?" + fields, log);
  }
  /// Waits for the job, and returns its report.
  Answer recluster(const std::string& options = "");
  void restart(std::string_view rules = "");

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path database() const { return folder_ / "test.db"; }
  Service& service() { return *service_; }

 private:
  std::filesystem::path folder_;
  std::unique_ptr<Service> service_;
};

}  // namespace faultline
