#include <fmt/format.h>

#include "cli/api/requests.h"
#include "cli/inputs/inputs.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string describe_subject(Json quarantine) {
  std::string platforms;
  for (const std::string_view platform : list_at(quarantine, "platforms")) {
    extend(platforms, ", ", platform);
  }
  return concat({text_at(quarantine, "/test"), platforms.empty() ? "" : " on " + platforms, ": ",
                 text_at(quarantine, "/reason")});
}

std::string describe_quarantine(Json quarantine) {
  const std::string_view released = text_at(quarantine, "/released/at");
  const std::string_view end =
      before(released.empty() ? text_at(quarantine, "/expires_at") : released, "T");
  return fmt::format("{:>5}  {} {}  {}\n", count_at(quarantine, "id"),
                     released.empty() ? "until" : "released", end,
                     fit(describe_subject(quarantine), 28));
}

std::string describe_quarantines(Json list) {
  std::string text;
  for (const Json quarantine : list_at(list, "items")) text += describe_quarantine(quarantine);
  return text.empty() ? "None.\n" : text;
}

std::string describe_suggestions(Json suggestions) {
  std::string text;
  for (const Json flaky : list_at(suggestions, "quarantine")) {
    text += fit("Quarantine " + describe_subject(flaky), 0) + '\n';
  }
  for (const Json healed : list_at(suggestions, "release")) {
    text +=
        fit(fmt::format("Release {}, {}", count_at(healed, "id"), describe_subject(healed)), 0) +
        '\n';
  }
  return text.empty() ? "Nothing to quarantine or release.\n" : text;
}

std::string describe_drafts(Json suggestions) {
  std::string text;
  for (const Json draft : list_at(suggestions, "drafts")) {
    extend(text, "\n---\n\n", concat({text_at(draft, "/title"), "\n\n", text_at(draft, "/body")}));
  }
  return text.empty() ? "No method of a test class is suggested for quarantine.\n" : text;
}

}  // namespace

void run_quarantine_list(const Options& options) {
  show(options, ask(options, "GET", "/quarantines", {{"all", options.all ? "true" : ""}}),
       describe_quarantines);
}

void run_quarantine_add(const Options& options) {
  show(options, ask(options, "POST", "/quarantines", options.parameters), describe_quarantine);
}

void run_quarantine_release(const Options& options) {
  show(options,
       ask(options, "DELETE", "/quarantines/" + std::to_string(options.number), options.parameters),
       describe_quarantine);
}

void run_quarantine_suggest(const Options& options) {
  show(options, ask(options, "GET", "/quarantines/suggestions", {}), describe_suggestions);
}

void run_quarantine_draft(const Options& options) {
  show(options, ask(options, "GET", "/quarantines/suggestions", {}), describe_drafts);
}

void run_quarantine_export(const Options& options) {
  print(ask(options, "GET", "/quarantines/export", options.parameters));
}

void run_quarantine_import(const Options& options) {
  Input{options.subject}.open([&](int descriptor) {
    show(options, ask(options, "POST", "/quarantines/import", options.parameters, descriptor),
         describe_quarantines);
  });
}

}  // namespace faultline::cli
