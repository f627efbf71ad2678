#include "github/check_run.h"

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <ranges>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline::github {

std::string CheckRun::to_json() const {
  constexpr std::size_t max_annotations = 50;
  constexpr std::size_t max_title_bytes = 255;
  constexpr std::size_t max_summary_bytes = 65'535;
  boost::json::array marks;
  for (const Annotation& annotation : annotations | std::views::take(max_annotations)) {
    marks.push_back(boost::json::object{{"path", annotation.place.path},
                                        {"start_line", annotation.place.line},
                                        {"end_line", annotation.place.line},
                                        {"annotation_level", "failure"},
                                        {"title", clip(annotation.title, max_title_bytes)},
                                        {"message", annotation.message}});
  }
  const boost::json::object output{{"title", clip(title, max_title_bytes)},
                                   {"summary", clip(summary, max_summary_bytes)},
                                   {"annotations", marks}};
  boost::json::object json{{"name", name},
                           {"head_sha", commit},
                           {"status", state == State::in_progress ? "in_progress" : "completed"},
                           {"output", output}};
  if (state != State::in_progress) {
    json["conclusion"] = state == State::success ? "success" : "failure";
  }
  return boost::json::serialize(json);
}

std::optional<CheckRun::Place> place_in_repository(std::string_view location,
                                                   std::string_view repository) {
  static const Pattern file_and_line(R"(^(.+?)[:(]([1-9]\d{0,8})\b)");
  static const Pattern outside(R"(^/|^[A-Za-z]:|^\.\./|^<)");
  const std::string slashed = replace_all(location, "\\", "/");
  const auto found = file_and_line.find(slashed);
  if (!found) return std::nullopt;

  // Every kind of runner checks OWNER/REPO out in a folder whose path ends in /REPO/REPO.
  const std::string_view name = after(repository, "/");
  const std::string workspace = concat({"/", name, "/", name, "/"});
  std::string_view path = (*found)[1];
  if (outside.matches(path)) path = after(path, workspace);
  consume(path, "./");
  if (path.empty()) return std::nullopt;
  return CheckRun::Place{std::string(path), to_number<std::int64_t>((*found)[2]).value_or(1)};
}

}  // namespace faultline::github
