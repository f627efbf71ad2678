#include <array>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/history/log_reading.h"
#include "store/runs/failures.h"
#include "store/runs/log_text.h"

namespace faultline::http {
namespace {

RowId run_of(const Call& call, Connection& database) {
  return load_heading(database, call.row_id("run")).id;
}

Response get_log(const Call& call) {
  const RowId run = run_of(call, *call.read());
  const std::int64_t first = call.query.positive("from").value_or(1);
  const std::int64_t last = call.query.positive("to").value_or(INT64_MAX);
  if (last < first) throw Error(Error::Code::invalid, "'to' must not be less than 'from'");
  // Each piece takes its own snapshot, so that a slow reader does not hold checkpoints back.
  return {.content_type = "text/plain; charset=utf-8",
          .stream = [&service = call.service, is_plain = call.query.flag("plain"), run,
                     text = LogText(run, first, last)]() mutable {
            const Store::Snapshot snapshot = service.read();
            if (!has_run(*snapshot, run)) {
              throw Error(Error::Code::gone, "run " + std::to_string(run) + " has been deleted");
            }
            const std::string_view lines = text.read(*snapshot);
            return is_plain ? without_escapes(lines) : std::string(lines);
          }};
}

Response get_outline(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const RowId run = run_of(call, *snapshot);
  const auto step_json = [](const LogStep& step) {
    return object{{"name", step.name}, {"line", step.line}};
  };
  const std::vector<LineNumber> failures = load_failure_lines(*snapshot, run);
  return ok(document({{"steps", list_of(call.service.steps_of(*snapshot, run), step_json)},
                      {"failures", array(failures.begin(), failures.end())}}));
}

Response get_matches(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const PageRequest request = call.query.page();
  const LineNumber first =
      request.after ? std::max<std::int64_t>(request.after->minor, 0) + LineNumber{1} : 1;
  PageBuilder<LineNumber> page(request);
  for (const LineNumber line : search_log(*snapshot, run_of(call, *snapshot),
                                          call.query.required("q"), first, request.limit + 1)) {
    page.offer(line, {0, static_cast<std::int64_t>(line)});
  }
  return ok(document(page_json(page.take(), std::identity{})));
}

}  // namespace

std::span<const Route> log_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/runs/{}/log", Permission::read, by_run_in_path, "project from to plain",
       get_log},
      {"GET", "/api/v1/runs/{}/outline", Permission::read, by_run_in_path, "project", get_outline},
      {"GET", "/api/v1/runs/{}/matches", Permission::read, by_run_in_path, "project q limit cursor",
       get_matches},
  });
  return routes;
}

}  // namespace faultline::http
