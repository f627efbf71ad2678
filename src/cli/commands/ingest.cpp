// The commands that call the API: ingest and recluster.

#include <fmt/format.h>

#include "cli/api/endpoint.h"
#include "cli/api/requests.h"
#include "cli/args/ci_environment.h"
#include "cli/inputs/inputs.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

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

std::string describe_reclustering(Json status) {
  const bool is_dry = status["dry_run"].get_bool();
  const std::int64_t runs = number_at(status, "/runs_read_again").value_or(0);
  const std::string rereading =
      runs == 0 ? ""
                : fmt::format("{} from an older parser {} again\n", counted(runs, "run"),
                              is_dry ? "would be read" : "read");
  return rereading +
         fmt::format(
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

void store_logs(const Options& options, const std::function<void(const http::Response&)>& take) {
  const http::Parameters given =
      options.ignores_ci ? options.parameters : with_fields_of_ci(options.parameters);
  // Checked here too, so that a bad flag makes no database.
  RunFields fields;
  for (const auto& [name, value] : given) fields.set(name, value);
  const std::vector<Input> inputs = find_inputs(options.logs);

  std::optional<Progress> progress(std::in_place);
  const auto endpoint = Endpoint::open(options, Store::Access::write, *progress);
  for (const Input& input : inputs) {
    http::Parameters parameters = given;
    parameters.insert(parameters.end(), {{"project", options.project}, {"file", input.path}});
    progress->show("storing " + input.path);
    input.open([&](int descriptor) {
      const http::Response response =
          endpoint->call({"POST", http::make_target("/api/v1/runs", parameters), "", descriptor});
      progress.emplace();  // wipes its line
      take(response);
    });
  }
}

std::vector<Json> runs_in(Json answer) {
  return answer["items"].is_array() ? items_at(answer, "/items") : std::vector{answer};
}

void run_ingest(const Options& options) {
  simdjson::dom::parser parser;
  store_logs(options, [&](const http::Response& response) {
    if (options.json) return print(response.body);
    for (const Json run : runs_in(parser.parse(response.body))) {
      print(describe_stored_run(run, response.status == 201 ? "stored" : "already stored"));
    }
  });
}

void run_recluster(const Options& options) {
  require_database(options);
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
