#include <array>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/long_lists.h"
#include "http/server/route.h"
#include "model/test_names.h"
#include "quarantine/skip_lists.h"
#include "service/history/skipped_tests.h"
#include "service/history/suggestions.h"
#include "store/history/quarantines.h"

namespace faultline::http {
namespace {

object subject_json(const Quarantine& quarantine) {
  return {{"project", quarantine.project},
          {"test", quarantine.test},
          {"platforms", list_of(quarantine.platforms)},
          {"reason", quarantine.reason}};
}

object quarantine_json(const Quarantine& quarantine) {
  return merged(merged({{"id", quarantine.id}}, subject_json(quarantine)),
                {{"family", test_family(quarantine.test)},
                 {"cluster", id_or_null(quarantine.cluster)},
                 {"link", or_null(quarantine.link)},
                 {"made", stamp_json(quarantine.made)},
                 {"expires_at", format_time(quarantine.expires_at)},
                 {"released", stamp_json(quarantine.released)}});
}

/// The parameter `expires`. A date with no time is the last day, in UTC, that is covered.
std::optional<Time> expiry_in(const Query& query) {
  const std::optional<Time> time = query.time("expires");
  const bool is_date = time && before(format_time(*time), "T") == query.text("expires");
  return is_date ? *time + std::chrono::days(1) - std::chrono::seconds(1) : time;
}

Response get_quarantines(const Call& call) {
  const auto active_at = call.query.flag("all") ? std::nullopt : std::optional(now());
  const Page<Quarantine> page =
      page_by_key(list_quarantines(*call.read(), call.query.text("project"), active_at),
                  call.query.page(whole_list), &Quarantine::id);
  return ok(document(page_json(page, quarantine_json)));
}

Response post_quarantine(const Call& call) {
  const Query& query = call.query;
  if (query.text("test").empty() || trim_space(query.text("reason")).empty()) {
    throw Error(Error::Code::invalid, "a quarantine needs a 'test' and a 'reason'");
  }
  const Quarantine quarantine =
      call.service.quarantine({.project = query.text("project"),
                               .test = query.text("test"),
                               .platforms = parse_platforms(query.text("platform")),
                               .cluster = call.cluster_in("cluster"),
                               .reason = query.text("reason"),
                               .link = query.link("link"),
                               .made = call.stamp(),
                               .expires_at = expiry_in(query)});
  return {.status = 201, .body = document(quarantine_json(quarantine))};
}

Response delete_quarantine(const Call& call) {
  const Quarantine released = call.service.release(call.row_id("quarantine"), call.stamp());
  return ok(document(quarantine_json(released)));
}

Response post_import(const Call& call) {
  const std::vector<Quarantine> added =
      call.service.import_quarantines({.listed = parse_disabled_tests(call.document()),
                                       .project = call.project(),
                                       .made = call.stamp(),
                                       .expires_at = expiry_in(call.query)});
  return {.status = added.empty() ? 200U : 201U,
          .body = document(page_json(Page<Quarantine>{added}, quarantine_json))};
}

Response get_export(const Call& call) {
  const std::string format = call.query.text("format");
  if (!is_any_of(format, {"pytest", "gtest", "pytorch"})) {
    throw Error(Error::Code::invalid, "'format' must be pytest, gtest or pytorch");
  }
  // PyTorch's file names each test's platforms itself.
  const auto platform =
      format == "pytorch" ? std::nullopt : std::optional(call.query.text("platform"));
  const std::vector<Quarantine> skipped =
      list_skipped_tests(*call.read(), call.project(), platform);
  if (format == "pytorch") {
    object file;
    for (const auto& [name, test] : disabled_tests(skipped)) {
      file[name] = array{test.link, list_of(test.platforms)};
    }
    return ok(document(file));
  }
  return {.content_type = "text/plain; charset=utf-8",
          .body = format == "pytest" ? pytest_plugin(skipped) : gtest_filter(skipped)};
}

Response get_suggestions(const Call& call) {
  const Store::Snapshot snapshot = call.read();
  const auto flaky = suggest_quarantines(*snapshot, call.project(), call.service.policy());
  const auto flaky_json = [](const Suggestion& suggestion) {
    return merged(subject_json(suggestion.quarantine),
                  {{"cluster", id_or_null(suggestion.cluster)}, {"cause", suggestion.cause}});
  };
  const auto healed_json = [](const Suggestion& suggestion) {
    return quarantine_json(suggestion.quarantine);
  };
  const auto draft_json = [](const IssueDraft& draft) {
    return object{{"title", draft.title}, {"body", draft.body}};
  };
  const auto healed = suggest_releases(*snapshot, call.project(), call.service.policy());
  const auto drafts = draft_issues(flaky);
  Pager pager(call.query.page(whole_list));
  object json{{"quarantine", list_of(pager.page_of(flaky), flaky_json)},
              {"release", list_of(pager.page_of(healed), healed_json)},
              {"drafts", list_of(pager.page_of(drafts), draft_json)}};
  json["counts"] = {
      {"quarantine", flaky.size()}, {"release", healed.size()}, {"drafts", drafts.size()}};
  json["next"] = or_null(pager.next());
  return ok(document(json));
}

}  // namespace

std::span<const Route> quarantine_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/quarantines", Permission::read, by_project, "project all limit cursor",
       get_quarantines},
      {"POST", "/api/v1/quarantines", Permission::admin, by_project,
       "project test platform cluster reason link expires by", post_quarantine},
      {"POST", "/api/v1/quarantines/import", Permission::admin, by_project, "project expires by",
       post_import, Route::Body::document},
      {"GET", "/api/v1/quarantines/export", Permission::read_or_ingest, by_project,
       "project format platform", get_export},
      {"GET", "/api/v1/quarantines/suggestions", Permission::read, by_project,
       "project limit cursor", get_suggestions},
      {"DELETE", "/api/v1/quarantines/{}", Permission::admin, by_quarantine_in_path, "project by",
       delete_quarantine},
  });
  return routes;
}

}  // namespace faultline::http
