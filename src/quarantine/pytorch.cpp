#include "quarantine/pytorch.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <functional>
#include <set>

#include "base/markdown.h"
#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "model/pytorch_names.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {
namespace {

constexpr std::string_view list_heading = "disable the following tests:";

bool is_pytorch_platform(std::string_view name) {
  return is_pytorch_system(name) || is_pytorch_configuration(name);
}

/// Those of PyTorch's platforms that the quarantine covers: an empty list if it covers all, and
/// nullopt if it covers none.
std::optional<std::vector<std::string>> pytorch_platforms(const Quarantine& quarantine) {
  std::set<std::string> known;
  for (const std::string& platform : quarantine.platforms) {
    const auto words = words_of(platform);
    // Of "linux-rocm" the narrower word is the last.
    const auto last = std::ranges::find_if(words.rbegin(), words.rend(), is_pytorch_platform);
    if (last != words.rend()) known.emplace(*last);
  }
  if (known.empty() && !quarantine.platforms.empty()) return std::nullopt;
  return std::vector(known.begin(), known.end());
}

class DisabledReader {
 public:
  void read_issue(std::string_view title, std::string_view body, std::string_view link) {
    title = trim(title);
    if (to_lower(consume_until(title, " ")) != "disabled") return;
    const std::string lower = to_lower(body);
    if (!to_lower(title).starts_with("multiple")) {
      static const Pattern platforms(R"((?m)^[ \t]*platforms:([^\r\n]*))");
      const auto found = platforms.find(lower);
      return add(title, found ? (*found)[1] : "", link);
    }
    const std::string_view list = body.substr(std::min(lower.find(list_heading), body.size()));
    for (std::string_view line : split(before(after(list, "```"), "```"), "\n")) {
      consume_suffix(line, "\r");
      add(before(line, ":"), after(line, ":"), link);
    }
  }

  void read_json(simdjson::dom::element json) {
    if (json.is_array()) {
      for (const simdjson::dom::element issue : simdjson::dom::array(json)) read_json_issue(issue);
    } else if (json["title"].is_string()) {
      read_json_issue(json);
    } else {
      for (const auto [name, entry] : simdjson::dom::object(json)) read_file_entry(name, entry);
    }
  }

  std::vector<Quarantine> take() { return std::move(found_); }

 private:
  static std::string_view text_in(simdjson::dom::element json, const char* key) {
    std::string_view text;
    return json[key].get(text) == simdjson::SUCCESS ? text : "";
  }

  void read_json_issue(simdjson::dom::element issue) {
    if (to_lower(text_in(issue, "state")) == "closed") return;
    const std::string_view page = text_in(issue, "html_url");
    read_issue(text_in(issue, "title"), text_in(issue, "body"),
               page.empty() ? text_in(issue, "url") : page);
  }

  /// `[url, [platforms]]`, perhaps after the issue's number.
  void read_file_entry(std::string_view name, simdjson::dom::array entry) {
    std::vector<std::string_view> platforms;
    for (const std::string_view platform : simdjson::dom::array(entry.at(entry.size() - 1))) {
      platforms.push_back(platform);
    }
    add(name, joined(platforms, ","), entry.at(entry.size() - 2));
  }

  void add(std::string_view name, std::string_view platforms, std::string_view link) {
    static const Pattern method(R"(^(\S+) +\((?:\w+\.)*?(\w+)(?:\.test[\w-]*)?\)$)");
    const auto found = method.find(trim(name));
    if (!found) return;
    // PyTorch ignores a platform that it does not know, so one alone leaves the list empty: all.
    std::vector<std::string> known = parse_platforms(platforms);
    std::erase_if(known, std::not_fn(is_pytorch_platform));
    found_.push_back({.test = concat({(*found)[2], ".", (*found)[1]}),
                      .in_any_module = true,
                      .platforms = std::move(known),
                      .reason = "disabled by an issue",
                      .link = std::string(link)});
  }

  std::vector<Quarantine> found_;
};

}  // namespace

std::optional<std::string> pytorch_name(std::string_view test) {
  static const Pattern method(R"((?:^|\.)([A-Z_]\w*)\.(test[\w-]*)$)");
  const std::string key = test_key(test);
  const auto found = method.find(key);
  if (!found) return std::nullopt;
  return concat({(*found)[2], " (__main__.", (*found)[1], ")"});
}

std::vector<Quarantine> parse_disabled_tests(std::string_view text) {
  consume(text, "\xEF\xBB\xBF");
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n#"), text.size()));
  DisabledReader reader;
  if (starts_with_any(text, {"{", "["})) {
    try {
      simdjson::dom::parser parser;
      reader.read_json(parser.parse(simdjson::padded_string(text)));
    } catch (const simdjson::simdjson_error& error) {
      throw Error(Error::Code::invalid,
                  concat({"this is neither a list of issues nor a file of disabled tests: ",
                          error.what()}));
    }
  } else if (simdjson::validate_utf8(text)) {
    const std::string issues = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
    // Several drafts are printed with a rule between them.
    for (std::string_view rest = issues; !rest.empty();) {
      const std::string_view issue = before(rest, "\n---\n\nDISABLED ");
      reader.read_issue(before(issue, "\n"), after(issue, "\n"), "");
      rest = after(rest.substr(issue.size()), "\n\n");
    }
  }
  std::vector<Quarantine> found = reader.take();
  if (found.empty()) {
    throw Error(
        Error::Code::invalid,
        "it disables no test; an issue is UTF-8 text whose first line is: DISABLED test_x (__main__.TestY)");
  }
  return found;
}

std::map<std::string, DisabledTest> disabled_tests(std::span<const Quarantine> quarantines) {
  std::map<std::string, DisabledTest> tests;
  for (const Quarantine& quarantine : quarantines) {
    const auto name = pytorch_name(quarantine.test);
    const auto platforms = pytorch_platforms(quarantine);
    if (!name || !platforms) continue;
    std::vector<std::string>& merged =
        tests.try_emplace(*name, DisabledTest{quarantine.link, *platforms}).first->second.platforms;
    const bool covers_all = merged.empty() || platforms->empty();
    merged = parse_platforms(covers_all ? "" : joined(merged, ",") + "," + joined(*platforms, ","));
  }
  return tests;
}

std::vector<IssueDraft> draft_issues(std::span<const Quarantine> tests, std::string_view cause) {
  constexpr std::size_t many = 3;
  constexpr std::size_t max_list_bytes = max_comment_bytes - 2000;
  const auto disabled = disabled_tests(tests);
  const std::string why =
      fmt::format("Seen to both fail and pass on one commit, with {}.\n", code_span(cause));
  std::vector<IssueDraft> drafts;
  std::vector<std::string> lists{""};
  for (const auto& [name, test] : disabled) {
    const std::string platforms = joined(test.platforms, ", ");
    drafts.push_back({"DISABLED " + name,
                      platforms.empty() ? why : concat({"Platforms: ", platforms, "\n\n", why})});
    if (lists.back().size() > max_list_bytes) lists.emplace_back();
    lists.back() += concat({name, platforms.empty() ? "" : ": ", platforms, "\n"});
  }
  if (disabled.size() < many) return drafts;
  drafts.clear();
  for (const std::string& list : lists) {
    drafts.push_back(
        {fmt::format("DISABLED MULTIPLE {} tests with one cause", std::ranges::count(list, '\n')),
         concat({list_heading, "\n```\n", list, "```\n\n", why})});
  }
  return drafts;
}

}  // namespace faultline
