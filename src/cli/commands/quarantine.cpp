#include <fmt/core.h>

#include "base/text.h"
#include "cli/api/requests.h"
#include "cli/args/local_dates.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "cli/inputs/inputs.h"

namespace faultline::cli {
namespace {

std::string describe_terms(const api::QuarantineTerms& terms) {
  const std::string platforms = joined(terms.platforms, ", ");
  return concat({terms.test, platforms.empty() ? "" : " on " + platforms, ": ", terms.reason});
}

std::string describe_quarantine(const api::Quarantine& quarantine) {
  constexpr std::size_t terms_column = 28;
  const bool is_released = !quarantine.released_at.empty();
  return fmt::format("{:>5}  {} {}  {}\n", quarantine.id, is_released ? "released" : "until",
                     local_date(is_released ? quarantine.released_at : quarantine.expires_at),
                     fit(describe_terms(quarantine.terms), terms_column));
}

std::string describe_quarantines(const api::Page<api::Quarantine>& quarantines) {
  std::string text;
  for (const api::Quarantine& quarantine : quarantines.items) {
    text += describe_quarantine(quarantine);
  }
  return text.empty() ? "None.\n" : text;
}

std::string describe_suggestions(const api::Suggestions& suggestions) {
  std::string text;
  for (const api::QuarantineTerms& terms : suggestions.to_quarantine) {
    text += fit("Quarantine " + describe_terms(terms), 0) + '\n';
  }
  for (const api::Quarantine& quarantine : suggestions.to_release) {
    text += fit(fmt::format("Release {}, {}", quarantine.id, describe_terms(quarantine.terms)), 0) +
            '\n';
  }
  return text.empty() ? "Nothing to quarantine or release.\n" : text;
}

std::string describe_drafts(const api::IssueDrafts& drafts) {
  std::string text;
  for (const auto& issue : drafts.issues) {
    extend(text, "\n---\n\n", concat({issue.title, "\n\n", issue.body}));
  }
  return text.empty() ? "No method of a test class is suggested for quarantine.\n" : text;
}

Flags expiry_flag(std::string& date) {
  return {{"--expires", "DATE", "Its last day, such as 2027-01-31 [in 30 days]", &date}};
}

struct QuarantineListOptions : ApiOptions {
  bool all = false;
};

Flags quarantine_list_flags(QuarantineListOptions& options) {
  return project_flags(options) +
         Flags{{"--all", "", "Expired and released ones too", &options.all}};
}

void run_quarantine_list(const QuarantineListOptions& options) {
  const std::string body =
      call_api(options, "GET", "/quarantines", {{"all", options.all ? "true" : ""}});
  print_answer(options, body, describe_quarantines);
}

struct QuarantineAddOptions : ApiOptions {
  std::string test;
  std::string reason;
  std::string platforms;
  std::string cluster;
  std::string link;
  std::string expires;
  std::string author = current_user();
};

Flags quarantine_add_flags(QuarantineAddOptions& options) {
  return project_flags(options) + expiry_flag(options.expires) + author_flag(options.author) +
         Flags{{"TEST_NAME", "", "Its name, or the end of it if that is unique", &options.test,
                Flag::Count::one},
               {"--reason", "TEXT", "Why", &options.reason, Flag::Count::one},
               {"--platform", "TEXT", "Only these, separated by commas", &options.platforms},
               {"--cluster", "ID", "Only its failures in this cluster", &options.cluster},
               {"--link", "URL", "The issue", &options.link}};
}

void run_quarantine_add(const QuarantineAddOptions& options) {
  const std::string body = call_api(options, "POST", "/quarantines",
                                    {{"expires", end_of_local_day(options.expires)},
                                     {"by", options.author},
                                     {"test", options.test},
                                     {"reason", options.reason},
                                     {"platform", options.platforms},
                                     {"cluster", options.cluster},
                                     {"link", options.link}});
  print_answer(options, body, describe_quarantine);
}

struct QuarantineReleaseOptions : ApiOptions {
  std::uint64_t quarantine = 0;
  std::string author = current_user();
};

Flags quarantine_release_flags(QuarantineReleaseOptions& options) {
  return project_flags(options) + author_flag(options.author) +
         id_argument("QUARANTINE", options.quarantine);
}

void run_quarantine_release(const QuarantineReleaseOptions& options) {
  const std::string body =
      call_api(options, "DELETE", fmt::format("/quarantines/{}", options.quarantine),
               {{"by", options.author}});
  print_answer(options, body, describe_quarantine);
}

void run_quarantine_suggest(const ApiOptions& options) {
  print_answer(options, call_api(options, "GET", "/quarantines/suggestions"), describe_suggestions);
}

void run_quarantine_draft(const ApiOptions& options) {
  print_answer(options, call_api(options, "GET", "/quarantines/suggestions"), describe_drafts);
}

struct QuarantineExportOptions : ApiOptions {
  std::string format;
  std::string platform;
};

Flags quarantine_export_flags(QuarantineExportOptions& options) {
  return project_flags(options) +
         Flags{
             {"FORMAT", "", "pytest, gtest or pytorch", &options.format, Flag::Count::one},
             {"--platform", "TEXT", "Also those quarantined only on this one", &options.platform}};
}

void run_quarantine_export(const QuarantineExportOptions& options) {
  print_data(call_api(options, "GET", "/quarantines/export",
                      {{"format", options.format}, {"platform", options.platform}}));
}

struct QuarantineImportOptions : ApiOptions {
  std::string file;
  std::string expires;
  std::string author = current_user();
};

Flags quarantine_import_flags(QuarantineImportOptions& options) {
  return project_flags(options) + expiry_flag(options.expires) + author_flag(options.author) +
         Flags{{"FILE", "", "- is standard input", &options.file, Flag::Count::one}};
}

void run_quarantine_import(const QuarantineImportOptions& options) {
  Input{options.file}.open([&](int descriptor) {
    const std::string body = post_creating_database(
        options, "/quarantines/import",
        {{"expires", end_of_local_day(options.expires)}, {"by", options.author}}, descriptor);
    print_answer(options, body, describe_quarantines);
  });
}

}  // namespace

void add_quarantine_commands(CommandList& commands) {
  commands.add_group({"quarantine", "Excuse or skip tests for a while", "suggest"});
  commands.add({"quarantine list", "List the active ones", "--all"}, quarantine_list_flags,
               run_quarantine_list);
  commands.add({"quarantine add", "Quarantine a test",
                "test_discount --platform linux --reason 'races with the cache'"},
               quarantine_add_flags, run_quarantine_add);
  commands.add({"quarantine release", "End a quarantine", "3"}, quarantine_release_flags,
               run_quarantine_release);
  commands.add({"quarantine suggest", "Suggest tests to quarantine and to release", "--db ci.db"},
               project_flags, run_quarantine_suggest);
  commands.add(
      {"quarantine draft", "Draft PyTorch's DISABLED issues for the suggested tests", "--db ci.db"},
      project_flags, run_quarantine_draft);
  commands.add({"quarantine export", "Print what makes a runner skip them",
                "pytest --platform linux > quarantined.py"},
               quarantine_export_flags, run_quarantine_export);
  commands.add(
      {"quarantine import", "Read PyTorch's DISABLED issues or file", "disabled-tests.json"},
      quarantine_import_flags, run_quarantine_import);
}

}  // namespace faultline::cli
