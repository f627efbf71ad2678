// The commands that call the API: ingest, history and recluster.

#include <fmt/format.h>
#include <simdjson.h>

#include "cli/commands.h"
#include "cli/endpoint.h"
#include "cli/inputs.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

using Json = simdjson::dom::element;

/// Empty for null.
std::string_view text_at(Json json, const char* pointer) {
  std::string_view text;
  return json.at_pointer(pointer).get(text) == simdjson::SUCCESS ? text : "";
}

std::uint64_t count_at(Json json, const char* key) { return json[key].get_uint64(); }

std::string describe_stored_run(Json run, std::string_view verb) {
  std::string text = fmt::format("{}: {} as run {}, {}", fit(text_at(run, "/file"), 0), verb,
                                 count_at(run, "id"), text_at(run, "/outcome"));
  if (const std::uint64_t failures = count_at(run, "failure_count"); failures > 0) {
    text += ", " + counted(failures, "failure");
}
  if (const std::string_view cause = text_at(run, "/cause/message"); !cause.empty()) {
    text += "\n  " + fit(Message{std::string(cause)}.title(), 2);
}
  return text + '\n';
}

std::string describe_result(Json item) {
  const std::string_view outcome = text_at(item, "/outcome");
  Style style = outcome == "failed" ? Style::red : Style::green;
  if (outcome == "skipped") style = Style::faint;
  std::string facts = fmt::format("run {}", count_at(item, "run"));
  for (const std::string_view fact :
       {text_at(item, "/commit").substr(0, 10), text_at(item, "/branch"), text_at(item, "/job"),
        text_at(item, "/platform")}) {
    if (!fact.empty()) extend(facts, "  ", fact);
  }
  std::string text = fmt::format("{}  {}  {}\n", text_at(item, "/at"),
                                 styled(style, fmt::format("{:<7}", outcome)), fit(facts, 31));
  if (const std::string_view message = text_at(item, "/failure/message"); !message.empty()) {
    text += fmt::format("{:22}{}\n", "", fit(Message{std::string(message)}.title(), 22));
  }
  return text;
}

std::string describe_reclustering(Json status) {
  const bool is_dry = status["dry_run"].get_bool();
  return fmt::format(
      "{} in {}; {} sketched; backend {}\n{}: {} merged, {} created, {} moved, {} signed again, {} "
      "changed\n",
      counted(count_at(status, "signatures"), "signature"),
      counted(count_at(status, "clusters"), "cluster"),
      counted(count_at(status, "lines_sketched"), "log line"), text_at(status, "/backend"),
      is_dry ? "Dry run, nothing saved" : "Saved",
      counted(count_at(status, "clusters_merged"), "cluster"),
      with_commas(count_at(status, "clusters_created")),
      counted(count_at(status, "signatures_moved"), "signature"),
      counted(count_at(status, "messages_signed_again"), "message"),
      counted(count_at(status, "causes_changed"), "cause"));
}

}  // namespace

void run_ingest(const Options& options) {
  // Checked here too, so that a bad flag makes no database.
  RunFields fields;
  for (const auto& [name, value] : options.run_fields) fields.set(name, value);
  const std::vector<Input> inputs = find_inputs(options.logs);

  std::optional<Progress> progress(std::in_place);
  const auto endpoint = Endpoint::open(options, Store::Access::write, *progress);
  simdjson::dom::parser parser;
  for (const Input& input : inputs) {
    http::Parameters parameters = options.run_fields;
    parameters.emplace_back("file", input.path);
    progress->show("storing " + input.path);
    input.open([&](int descriptor) {
      const http::Response response =
          endpoint->call({"POST", http::make_target("/api/v1/runs", parameters), "", descriptor});
      progress.emplace();  // wipes its line
      if (options.json) return print(response.body);
      const Json answer = parser.parse(response.body);
      const std::string_view verb = response.status == 201 ? "stored" : "already stored";
      if (!answer["items"].is_array()) return print(describe_stored_run(answer, verb));
      for (const Json run : simdjson::dom::array(answer["items"])) {
        print(describe_stored_run(run, verb));
}
    });
  }
}

void run_history(const Options& options) {
  Progress progress;
  const std::string target =
      http::make_target("/api/v1/tests/history", {{"project", options.project},
                                                  {"name", options.test},
                                                  {"limit", std::to_string(options.limit)}});
  const http::Response response =
      Endpoint::open(options, Store::Access::read, progress)->call({"GET", target});
  if (options.json) return print(response.body);

  simdjson::dom::parser parser;
  const Json history = parser.parse(response.body);
  std::string text = styled(Style::bold, fit(text_at(history, "/name"), 0)) + '\n';
  for (const Json item : simdjson::dom::array(history["items"])) text += describe_result(item);
  if (!text_at(history, "/next").empty()) {
    text += styled(Style::faint, "There are older results; raise --limit to see them.") + '\n';
}
  print(text);
}

void run_recluster(const Options& options) {
  if (options.server.empty() && !std::filesystem::exists(database_of(options))) {
    throw Error(Error::Code::not_found, "there is no database at " + database_of(options));
  }
  const std::string path = "/api/v1/recluster";
  simdjson::dom::parser parser;
  http::Response response;
  Json status;
  {
    Progress progress;
    const auto endpoint = Endpoint::open(options, Store::Access::write, progress);
    response = endpoint->call(
        {"POST", http::make_target(path, {{"backend", options.backend},
                                          {"dry_run", options.dry_run ? "true" : ""}})});
    constexpr std::chrono::milliseconds longest_pause(250);
    for (std::chrono::milliseconds pause(2);; pause = std::min(pause + pause / 2, longest_pause)) {
      status = parser.parse(response.body);
      if (text_at(status, "/state") != "running") break;
      progress.show(text_at(status, "/detail"));
      std::this_thread::sleep_for(pause);
      response = endpoint->call({"GET", path});
    }
  }
  if (text_at(status, "/state") != "done") {
    throw Error(Error::Code::internal,
                concat({"re-clustering did not finish: ", text_at(status, "/detail")}));
}
  print(options.json ? response.body : describe_reclustering(status));
}

}  // namespace faultline::cli
