#include <array>
#include <set>

#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "quarantine/skip_lists.h"
#include "service/history/suggestions.h"
#include "store/history/quarantines.h"
#include "store/runs/tests.h"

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
                {{"cluster", id_or_null(quarantine.cluster)},
                 {"link", or_null(quarantine.link)},
                 {"made", stamp_json(quarantine.made)},
                 {"expires_at", format_time(quarantine.expires_at)},
                 {"released", stamp_json(quarantine.released)}});
}

Time expiry_in(const Call& call) {
  const Time expiry =
      call.query.time("expires").value_or(now() + call.service.policy().quarantine_length);
  if (expiry <= now()) throw Error(Error::Code::invalid, "'expires' is in the past");
  return expiry;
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
  if (query.text("test").empty() || query.text("reason").empty()) {
    throw Error(Error::Code::invalid, "a quarantine needs a 'test' and a 'reason'");
  }
  const StoredTest test = resolve_test_or_family(*call.service.store().read(),
                                                 query.text("project"), query.text("test"));
  Quarantine quarantine{.project = test.project,
                        .test = test.name,
                        .platforms = parse_platforms(query.text("platform")),
                        .cluster = call.cluster_in("cluster"),
                        .reason = query.text("reason"),
                        .link = query.link("link"),
                        .made = call.stamp(),
                        .expires_at = expiry_in(call)};
  call.service.store().write(
      [&](Connection& database) { quarantine.id = insert_quarantine(database, quarantine); });
  return {.status = 201, .body = document(quarantine_json(quarantine))};
}

Response delete_quarantine(const Call& call) {
  const RowId id = call.row_id("quarantine");
  call.service.store().write(
      [&](Connection& database) { release_quarantine(database, id, call.stamp()); });
  return ok(document(quarantine_json(load_quarantine(*call.service.store().read(), id))));
}

/// Adds those that are not active already, so that it can be repeated.
Response post_import(const Call& call) {
  const std::vector<Quarantine> listed = parse_disabled_tests(call.document());
  std::vector<Quarantine> added;
  call.service.store().write([&](Connection& database) {
    added.clear();
    std::set<std::pair<std::string, std::vector<std::string>>> active;
    for (const Quarantine& known : list_quarantines(database, call.project(), now())) {
      active.emplace(known.test, known.platforms);
    }
    for (Quarantine quarantine : listed) {
      if (!active.emplace(quarantine.test, quarantine.platforms).second) continue;
      if (!is_web_link(quarantine.link)) quarantine.link.clear();
      quarantine.project = call.project();
      quarantine.made = call.stamp();
      quarantine.expires_at = expiry_in(call);
      quarantine.id = insert_quarantine(database, quarantine);
      added.push_back(std::move(quarantine));
    }
  });
  return {.status = added.empty() ? 200U : 201U,
          .body = document(page_json(Page<Quarantine>{added}, quarantine_json))};
}

Response get_export(const Call& call) {
  const std::string format = call.query.text("format");
  const std::string platform = call.query.text("platform");
  std::vector<Quarantine> skipped = list_quarantines(*call.read(), call.project(), now());
  // A test that is excused for one error must still run, to show any other.
  std::erase_if(skipped, [](const Quarantine& quarantine) { return quarantine.cluster != 0; });
  if (format == "pytorch") {
    object file;
    for (const auto& [name, test] : disabled_tests(skipped)) {
      file[name] = array{test.link, list_of(test.platforms)};
    }
    return ok(document(file));
  }
  if (!is_any_of(format, {"pytest", "gtest"})) {
    throw Error(Error::Code::invalid, "'format' must be pytest, gtest or pytorch");
  }
  std::erase_if(
      skipped, [&](const Quarantine& quarantine) { return !quarantine.covers_platform(platform); });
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
  return ok(document(
      {{"quarantine", list_of(flaky, flaky_json)},
       {"release",
        list_of(suggest_releases(*snapshot, call.project(), call.service.policy()), healed_json)},
       {"drafts", list_of(draft_issues(flaky), draft_json)}}));
}

}  // namespace

std::span<const Route> quarantine_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/quarantines", Need::read, "project all limit cursor", get_quarantines},
      {"POST", "/api/v1/quarantines", Need::admin,
       "project test platform cluster reason link expires by", post_quarantine},
      {"POST", "/api/v1/quarantines/import", Need::admin, "project expires by", post_import,
       Route::Body::document},
      {"GET", "/api/v1/quarantines/export", Need::read_or_ingest, "project format platform",
       get_export},
      {"GET", "/api/v1/quarantines/suggestions", Need::read, "project", get_suggestions},
      {"DELETE", "/api/v1/quarantines/{}", Need::admin, "project by", delete_quarantine},
  });
  return routes;
}

}  // namespace faultline::http
