#include <fmt/core.h>
#include <filesystem>

#include "base/text.h"
#include "cli/api/owner_answers.h"
#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "cli/inputs/checkout_owners.h"
#include "cli/inputs/inputs.h"
#include "faultline/error.h"
#include "report/json_values.h"
#include "report/ownership_text.h"

namespace faultline::cli {
namespace {

struct OwnersUploadOptions : ApiOptions {
  std::string source = ".";
  std::string author = current_user();
};

Flags owners_upload_flags(OwnersUploadOptions& options) {
  return project_flags(options) + author_flag(options.author) +
         Flags{{"SOURCE", "", "A git checkout [.], or a CODEOWNERS file alone; - is standard input",
                &options.source}};
}

struct OwnersShowOptions : ApiOptions {
  /// With neither a path nor a test, the command describes the stored CODEOWNERS.
  std::string path;
  std::string test;
};

Flags owners_show_flags(OwnersShowOptions& options) {
  return project_flags(options) +
         Flags{{"--test", "NAME", "Show the owners of this test", &options.test},
               {"PATH", "", "Show the owners of this file, as a log names it", &options.path}};
}

struct OwnedListOptions : ApiOptions {
  /// Empty to list what anyone or nobody owns.
  std::string owner;
  std::uint64_t limit = default_list_limit;
};

Flags owned_list_flags(OwnedListOptions& options) {
  return project_flags(options) + limit_flag(options.limit) +
         Flags{{"OWNER", "", "Only this owner's, or with 'none' those that have no owner",
                &options.owner}};
}

std::string describe_code_owners(const api::Owners& stored) {
  std::string text = fmt::format(
      "{}: {} and {}, from {} on {}\n", stored.project, counted(stored.rule_count, "rule"),
      counted(stored.file_count, "file"), stored.made_by, date_part(stored.made_at));
  for (const std::string& owner : stored.owners) text += indented_line(2, owner);
  const auto warn = [&](std::string_view line) { text += styled(Style::yellow, line) + '\n'; };
  for (const auto& [line, reason] : stored.skipped) {
    warn(fmt::format("Line {} is skipped: {}.", line, reason));
  }
  if (stored.skipped_count > stored.skipped.size()) {
    warn(concat({"So are ", with_commas(stored.skipped_count - stored.skipped.size()), " more."}));
  }
  if (stored.file_count == 0) {
    warn("With no list of files, few paths get owners. Upload a git checkout to send one.");
  }
  return text;
}

std::string describe_removed_owners(const api::Owners& removed) {
  return concat({"Removed the CODEOWNERS of ", removed.project, ".\n"});
}

std::string describe_lookup(const Ownership& ownership) {
  return ownership.owners.empty() ? concat({"No owner. ", ownership.evidence, "\n"})
                                  : describe_owners(ownership) + '\n';
}

std::string describe_owned_items(const api::Page<api::OwnedItem>& page) {
  constexpr std::size_t name_column = 25;
  std::string text;
  for (const api::OwnedItem& item : page.items) {
    text += fmt::format("{:>5}  {:<16}  {}\n", with_commas(item.count), item.id,
                        fit(item.name, name_column));
    if (!item.ownership.owners.empty()) {
      text += indented_line(name_column, describe_owners(item.ownership));
    }
  }
  if (page.has_more) text += styled(Style::faint, "Raise --limit to see more.") + '\n';
  return text.empty() ? "There are none.\n" : text;
}

/// Unlike problems, flaky tests are listed for one project, even if none is named.
std::string describe_owned_flaky_tests(const api::Page<api::OwnedItem>& page) {
  return page.items.empty() ? "There are none in this project. Name another with --project.\n"
                            : describe_owned_items(page);
}

void run_owners_upload(const OwnersUploadOptions& options) {
  const auto send = [&](int body) {
    print_answer(options,
                 post_creating_database(options, "/owners", {{"by", options.author}}, body),
                 describe_code_owners);
  };
  if (!std::filesystem::is_directory(options.source)) {
    Input{options.source}.open(send);
    return;
  }
  const std::optional<OwnerFiles> files = read_checkout_owners(options.source);
  if (!files) {
    throw Error(Error::Code::not_found,
                concat({"'", options.source, "' is not in a git checkout that has one of ",
                        joined(code_owners_locations, ", ")}));
  }
  const File body = File::temporary(std::filesystem::temp_directory_path());
  body.write_at(0,
                document({{"codeowners", files->code_owners}, {"files", list_of(files->paths)}}));
  send(body.descriptor());
}

void run_owners_show(const OwnersShowOptions& options) {
  if (options.path.empty() && options.test.empty()) {
    return print_answer(options, call_api(options, "GET", "/owners"), describe_code_owners);
  }
  const Parameters subject{{"path", options.path}, {"test", options.test}};
  print_answer(options, call_api(options, "GET", "/owners/lookup", subject), describe_lookup);
}

std::string get_owned_items(const OwnedListOptions& options, std::string_view path) {
  const Parameters filter{{"owner", options.owner}, {"limit", std::to_string(options.limit)}};
  return call_api(options, "GET", path, filter);
}

void run_owners_broken(const OwnedListOptions& options) {
  print_answer(options, get_owned_items(options, "/overview/problems"), describe_owned_items);
}

void run_owners_flaky(const OwnedListOptions& options) {
  print_answer(options, get_owned_items(options, "/tests/flaky"), describe_owned_flaky_tests);
}

void run_owners_remove(const ApiOptions& options) {
  print_answer(options, call_api(options, "DELETE", "/owners"), describe_removed_owners);
}

}  // namespace

void add_owners_commands(CommandList& commands) {
  commands.add_group({"owners", "Say who owns problems and tests, by CODEOWNERS", "upload"});
  commands.add({"owners upload", "Store a checkout's CODEOWNERS and its list of files",
                "--db ci.db --project shop ~/src/shop"},
               owners_upload_flags, run_owners_upload);
  commands.add({"owners show", "Show the stored CODEOWNERS, or who owns a file or a test",
                "--db ci.db shop/prices.py"},
               owners_show_flags, run_owners_show);
  commands.add({"owners broken", "List the problems on trunk, with their owners", "@shop/cart"},
               owned_list_flags, run_owners_broken);
  commands.add({"owners flaky", "List the flaky tests, with their owners", "@shop/cart"},
               owned_list_flags, run_owners_flaky);
  commands.add({"owners remove", "Remove the stored CODEOWNERS", "--db ci.db"}, project_flags,
               run_owners_remove);
}

}  // namespace faultline::cli
