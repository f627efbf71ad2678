#include "model/try_id.h"

#include "base/pattern.h"
#include "base/text.h"
#include "model/run_labels.h"

namespace faultline {

std::optional<BuildNumber> BuildNumber::in_url(std::string_view url) {
  if (url.empty()) return std::nullopt;
  static const Pattern github_or_gitlab(R"(^(.*/actions/runs/|.*/-/jobs/)(\d+))");
  static const Pattern jenkins(R"(^(.*/job/[^/]+/(?:[^/]+=[^/]+/)?)(\d+)(?:/|$))");
  static const Pattern other(R"(^(.*[/=])(\d+)/?$)");
  for (const Pattern* pattern : {&github_or_gitlab, &jenkins, &other}) {
    const auto found = pattern->find(url);
    if (const auto number = found ? to_number((*found)[2]) : std::nullopt) {
      return BuildNumber{std::string((*found)[1]), *number, pattern != &other};
    }
  }
  return std::nullopt;
}

TryId TryId::of(const RunFields& fields) {
  if (fields.job.empty()) return {.attempt = fields.attempt};
  // A fragment names one of a build's parallel jobs, as on Buildkite.
  const std::string_view url = before(fields.url, "#");
  TryId id{std::string(url), BuildNumber::in_url(url), fields.attempt, fields.started_at};
  static const Pattern jenkins_axis(R"(/job/[^/]+/(?:\d+/)?([^/?]+(?:=|%3D)[^/?]+)(?:/|$))");
  if (const auto found = jenkins_axis.find(url)) id.axis = (*found)[1];
  for (const std::string& label : fields.labels) {
    if (label.starts_with(separate_label_prefix)) extend(id.axis, " ", label);
  }
  // What follows the number names a page of the build, such as a job, an attempt or the console.
  if (id.number && id.number->grows_with_time) {
    id.build = id.number->prefix + std::to_string(id.number->number);
  }
  return id;
}

bool TryId::is_same_try(const TryId& other) const {
  return build == other.build && axis == other.axis && attempt == other.attempt &&
         (!build.empty() || started_at == other.started_at);
}

bool TryId::has_lower_number_than(const TryId& other) const {
  return number && other.number && number->prefix == other.number->prefix &&
         number->number < other.number->number;
}

std::optional<std::strong_ordering> TryId::compare_in_time(const TryId& other) const {
  if (!build.empty() && build == other.build) return attempt <=> other.attempt;
  if (started_at && other.started_at && started_at != other.started_at) {
    return *started_at <=> *other.started_at;
  }
  // An unknown system may also number the jobs of a matrix, but those share their attempt.
  if (number && other.number && number->prefix == other.number->prefix &&
      (number->grows_with_time || attempt != other.attempt)) {
    return number->number <=> other.number->number;
  }
  return std::nullopt;
}

}  // namespace faultline
