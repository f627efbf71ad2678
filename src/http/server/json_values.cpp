#include "http/server/json_values.h"

namespace faultline::http {

object fields_json(const RunHeading& run) {
  const RunFields& fields = run.fields;
  return {{"project", fields.project},
          {"job", or_null(fields.job)},
          {"commit", or_null(fields.commit)},
          {"branch", or_null(fields.branch)},
          {"pr", or_null(fields.pr)},
          {"base", or_null(fields.base)},
          {"attempt", fields.attempt},
          {"platform", or_null(fields.platform)},
          {"started_at", or_null(fields.started_at)},
          {"commit_time", or_null(fields.commit_time)},
          {"received_at", format_time(run.received_at)},
          {"url", or_null(fields.url)},
          {"labels", list_of(fields.labels)}};
}

}  // namespace faultline::http
