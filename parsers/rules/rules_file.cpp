// Reads the catalogue and users' rules from TOML.

#include <simdjson.h>
#include <toml++/toml.h>

#include <fstream>
#include <sstream>

#include "base/embedded.h"
#include "base/text.h"
#include "faultline/error.h"
#include "faultline/rules.h"
#include "model/git_names.h"
#include "parsers/rules/rule_book.h"

namespace faultline {
namespace {

[[noreturn]] void refuse(const toml::source_region& where, std::string_view why) {
  throw Error(Error::Code::invalid, concat({where.path ? *where.path : "rules", ":",
                                            std::to_string(where.begin.line), ": ", why}));
}

/// One `[[table]]` of a rules file. Every accessor refuses a value of the wrong type.
class Entry {
 public:
  Entry(const toml::table& table, std::initializer_list<std::string_view> keys) : table_(table) {
    for (const auto& [key, value] : table) {
      if (!is_any_of(key.str(), keys)) refuse(key.source(), concat({"unknown key '", key, "'"}));
    }
  }

  template <typename Value>
  Value get(std::string_view key, Value fallback, std::string_view type) const {
    const toml::node* node = table_.get(key);
    if (node == nullptr) return fallback;
    const std::optional<Value> value = node->value_exact<Value>();
    if (!value) reject(key, concat({"must be ", type}));
    return *value;
  }

  std::string text(std::string_view key, std::string fallback = "") const {
    return get(key, std::move(fallback), "a string");
  }

  std::vector<std::string> texts(std::string_view key) const {
    std::vector<std::string> values;
    const toml::node* node = table_.get(key);
    if (node == nullptr) return values;
    if (!node->is_array()) reject(key, "must be a list of strings");
    for (const toml::node& item : *node->as_array()) {
      values.push_back(item.value_or(std::string()));
      if (values.back().empty()) reject(key, "must hold strings that are not empty");
    }
    return values;
  }

  std::shared_ptr<const Pattern> pattern() const {
    const std::string source = text("pattern");
    if (source.empty()) reject("pattern", "is missing");
    return std::make_shared<Pattern>(source);
  }

  void check(const Pattern& pattern, std::string_view key) const {
    if (!pattern.problem().empty()) reject(key, concat({"is not valid RE2: ", pattern.problem()}));
    if (pattern.matches("")) reject(key, "matches an empty line, and so every line");
  }

  [[noreturn]] void reject(std::string_view key, std::string_view why) const {
    const toml::node* node = table_.get(key);
    refuse(node != nullptr ? node->source() : table_.source(), concat({"'", key, "' ", why}));
  }

  std::string default_id() const { return "user:" + std::to_string(table_.source().begin.line); }

 private:
  const toml::table& table_;
};

Strength read_strength(const Entry& entry) {
  const std::string name = entry.text("strength", "fatal");
  if (name == "fatal") return Strength::fatal;
  if (name == "error") return Strength::error;
  if (name == "vague") return Strength::vague;
  if (name == "tally") return Strength::output;
  if (name != "status") entry.reject("strength", "must be fatal, error, vague, tally or status");
  return Strength::status;
}

Kind read_kind(const Entry& entry) {
  const std::optional<Kind> kind = kind_named(entry.text("kind", "other"));
  if (!kind) {
    entry.reject("kind",
                 "must be test, crash, timeout, build, lint, dependency, infrastructure or other");
  }
  return *kind;
}

Harmless read_harmless(const Entry& entry) {
  const std::string name = entry.text("because", "aside");
  if (name == "phrase") return Harmless::phrase;
  if (name == "warning") return Harmless::warning;
  if (name != "aside") entry.reject("because", "must be aside, warning or phrase");
  return Harmless::aside;
}

/// The catalogue is checked by a test instead, so that start-up compiles no pattern.
enum class Author : std::uint8_t { catalogue, user };

void check_examples(const Rule& rule, const Entry& entry) {
  entry.check(*rule.pattern, "pattern");
  for (const std::string& line : rule.matches) {
    if (!rule.pattern->matches(line)) entry.reject("matches", "has a line that does not: " + line);
    const auto occurs = [&](const auto& part) { return contains(to_lower(line), to_lower(part)); };
    if (!rule.literals.empty() && std::ranges::none_of(rule.literals, occurs)) {
      entry.reject("literals", "has nothing that occurs in: " + line);
    }
  }
  for (const std::string& line : rule.rejects) {
    if (rule.pattern->matches(line)) entry.reject("rejects", "has a line that matches: " + line);
  }
}

Rule read_rule(const toml::table& table, Rule::Effect effect, Author author) {
  const Entry entry(
      table, {"id", "pattern", "literals", "kind", "strength", "each", "details", "after_tests",
              "heading", "symptom", "because", "hint", "matches", "rejects"});
  const auto details = entry.get<std::int64_t>("details", 0, "a whole number");
  if (details < 0 || details >= std::int64_t{Message::max_lines}) {
    entry.reject("details", "must be from 0 to 19");
  }
  Rule rule{.id = entry.text("id", entry.default_id()),
            .effect = effect,
            .pattern = entry.pattern(),
            .literals = entry.texts("literals"),
            .kind = read_kind(entry),
            .strength = read_strength(entry),
            .stands_alone = entry.get("each", false, "true or false"),
            .after_tests = entry.get("after_tests", false, "true or false"),
            .is_heading = entry.get("heading", false, "true or false"),
            .is_symptom = entry.get("symptom", false, "true or false"),
            .harmless = effect == Rule::Effect::harmless ? read_harmless(entry) : Harmless::no,
            .details = static_cast<int>(details),
            .hint = entry.text("hint"),
            .matches = entry.texts("matches"),
            .rejects = entry.texts("rejects")};
  if (rule.is_heading && rule.details == 0) entry.reject("heading", "needs 'details' of 1 or more");
  if (author == Author::user) check_examples(rule, entry);
  return rule;
}

void read_custom(std::string_view name, const toml::table& table, CustomRules& custom) {
  const Entry entry(table, {"pattern", "name"});
  const auto pattern = entry.pattern();
  entry.check(*pattern, "pattern");
  if (name == "mask") {
    custom.masks.push_back(pattern);
  } else if (name == "separate") {
    custom.separations.push_back(pattern);
  } else {
    if (entry.text("name").empty()) entry.reject("name", "is missing");
    custom.groups.push_back({entry.text("name"), pattern});
  }
}

SecretRule read_secret_rule(const toml::table& table) {
  const Entry entry(table, {"pattern", "literals", "matches", "rejects"});
  Rule rule{.pattern = entry.pattern(),
            .literals = entry.texts("literals"),
            .matches = entry.texts("matches"),
            .rejects = entry.texts("rejects")};
  check_examples(rule, entry);
  return {std::move(rule.pattern), std::move(rule.literals)};
}

void read_policy(const toml::table& table, Policy& policy) {
  const Entry entry(table, {"trunk", "job_variants", "search_commits", "flake_days",
                            "quarantine_days", "flakes_to_quarantine", "passes_to_release",
                            "release_days", "excuse_not_run", "excuse_outages", "wait_hours"});
  const auto count = [&](std::string_view key, std::int64_t fallback) {
    const auto value = entry.get(key, fallback, "a whole number");
    if (value < 1 || value > 10'000) entry.reject(key, "must be from 1 to 10000");
    return value;
  };
  const auto days = [&](std::string_view key, std::chrono::days fallback) {
    return std::chrono::days(count(key, fallback.count()));
  };
  if (table.contains("trunk")) {
    policy.trunk = entry.texts("trunk");
    // Runs that version 0.2.0 stored may have kept the `origin/` that new ones lose.
    for (const std::string& branch : entry.texts("trunk")) {
      if (clean_branch(branch) != branch) policy.trunk.push_back(clean_branch(branch));
    }
  }
  for (const std::string& source : entry.texts("job_variants")) {
    entry.check(*policy.job_variants.emplace_back(std::make_shared<Pattern>(source)),
                "job_variants");
  }
  policy.search_commits = count("search_commits", policy.search_commits);
  policy.flake_window = days("flake_days", policy.flake_window);
  policy.quarantine_length = days("quarantine_days", policy.quarantine_length);
  policy.flakes_to_quarantine = count("flakes_to_quarantine", policy.flakes_to_quarantine);
  policy.passes_to_release = count("passes_to_release", policy.passes_to_release);
  policy.release_window = days("release_days", policy.release_window);
  const auto wait = entry.get("wait_hours", policy.wait_for_jobs.count(), "a whole number");
  if (wait < 0 || wait > 10'000) entry.reject("wait_hours", "must be from 0 to 10000");
  policy.wait_for_jobs = std::chrono::hours(wait);
  policy.excuse_not_run = entry.get("excuse_not_run", policy.excuse_not_run, "true or false");
  policy.excuse_outages = entry.get("excuse_outages", policy.excuse_outages, "true or false");
}

toml::table parse_toml(EmbeddedFile file) {
  try {
    return toml::parse(file.content, file.name);
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
}

/// One `[[table]]` of the catalogue. Its values are strings, lists of them, flags and numbers.
toml::table table_from_json(simdjson::dom::object object) {
  toml::table table;
  for (const auto [key, value] : object) {
    if (value.is_array()) {
      toml::array texts;
      for (const std::string_view text : value.get_array()) texts.push_back(text);
      table.insert(key, std::move(texts));
    } else if (value.is_string()) {
      table.insert(key, std::string_view(value));
    } else if (value.is_bool()) {
      table.insert(key, bool(value));
    } else {
      table.insert(key, std::int64_t(value));
    }
  }
  return table;
}

/// The document of a catalogue file, which the build has converted to JSON.
toml::table parse_converted(EmbeddedFile file, simdjson::dom::parser& parser) {
  toml::table document;
  const simdjson::dom::object json = parser.parse(file.content.data(), file.content.size());
  for (const auto [name, objects] : json) {
    toml::array tables;
    for (const simdjson::dom::object object : objects.get_array()) {
      tables.push_back(table_from_json(object));
    }
    document.insert(name, std::move(tables));
  }
  return document;
}

void read_document(const toml::table& document, Author author, std::vector<Rule>& rules,
                   CustomRules& custom, std::vector<SecretRule>& secret_rules) {
  for (const auto& [key, value] : document) {
    if (is_any_of(key.str(), {"verdicts", "options"})) {  // the command line reads the latter
      if (!value.is_table()) refuse(key.source(), concat({"write it as [", key, "]"}));
      if (key == "verdicts") read_policy(*value.as_table(), custom.policy);
      continue;
    }
    if (!is_any_of(key.str(), {"ignore", "harmless", "recovery", "cause", "mask", "group",
                               "separate", "secret"})) {
      refuse(
          key.source(),
          concat(
              {"unknown table '", key,
               "'; use cause, ignore, harmless, recovery, mask, group, separate, secret, verdicts or options"}));
    }
    if (!value.is_array_of_tables()) refuse(key.source(), concat({"write it as [[", key, "]]"}));
  }
  const auto each_table = [&](std::string_view name, const auto& read) {
    if (const toml::array* tables = document[name].as_array()) {
      for (const toml::node& node : *tables) read(*node.as_table());
    }
  };
  using enum Rule::Effect;
  for (const auto& kind : {std::pair("ignore", ignore),
                           {"harmless", harmless},
                           {"recovery", recovery},
                           {"cause", clue}}) {
    each_table(kind.first,
               [&](const auto& table) { rules.push_back(read_rule(table, kind.second, author)); });
  }
  for (const std::string_view name : {"mask", "group", "separate"}) {
    each_table(name, [&](const auto& table) { read_custom(name, table, custom); });
  }
  each_table("secret", [&](const auto& table) { secret_rules.push_back(read_secret_rule(table)); });
}

std::shared_ptr<const RuleBook> compile_rules(EmbeddedFile users_file) {
  std::vector<Rule> rules;
  CustomRules custom;
  std::vector<SecretRule> secret_rules;
  read_document(parse_toml(users_file), Author::user, rules, custom, secret_rules);
  simdjson::dom::parser parser;
  for (const EmbeddedFile file : catalogue_files()) {
    read_document(parse_converted(file, parser), Author::catalogue, rules, custom, secret_rules);
  }
  return std::make_shared<RuleBook>(std::move(rules), std::move(custom), std::move(secret_rules));
}

}  // namespace

Rules::Rules() {
  // It is never destroyed, which would only delay the program's exit.
  static const auto* const built_in = new auto(compile_rules({"", ""}));
  book_ = *built_in;
}

Rules Rules::parse(std::string_view toml, std::string_view file) {
  return Rules(compile_rules({file, toml}));
}

Rules Rules::load(const std::filesystem::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream || !std::filesystem::is_regular_file(file)) {
    throw Error(Error::Code::not_found, "cannot read the rules in " + file.string());
  }
  std::ostringstream content;
  content << stream.rdbuf();
  return parse(content.str(), file.string());
}

}  // namespace faultline
