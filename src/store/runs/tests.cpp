#include "store/runs/tests.h"

#include <fmt/format.h>
#include <set>

#include "base/pattern.h"
#include "faultline/error.h"
#include "model/test_names.h"

namespace faultline {
namespace {

constexpr std::string_view select_tests = "SELECT t.id, p.name, t.name, t.key FROM ";
constexpr std::string_view tests_with_projects =
    "tests t CROSS JOIN projects p ON p.id = t.project_id";

StoredTest read_test(Rows& row) { return {row.integer(), row.text(), row.text()}; }

/// Spells part of a test's name as it would appear in a test's key.
std::string key_fragment(std::string_view part) {
  const std::string_view head = before(part, "[");
  std::string_view path = head;
  consume_suffix(path, ".py");
  return replace_all(replace_all(replace_all(path, ".py::", "."), "::", "."), "/", ".")
      .append(part.substr(head.size()));
}

/// Returns the part of a test's name in what was typed or pasted. A line that mentions a Python
/// file stands for the file or the test that it names, and "TestPay:" for the class.
std::string name_in_query(std::string_view query) {
  static const Pattern python_name(R"(([^\s'"(]+\.py)\b(::[^\s'"\[]*(?:\[.*?\]\]*)?)?)");
  query = trim_space(query);
  // What is inside brackets is a parameter, even if it is a file's name.
  const auto match = contains(before(query, "["), ".py") ? python_name.find(query) : std::nullopt;
  if (!match) {
    if (!query.ends_with("::")) consume_suffix(query, ":");
    return std::string(query);
  }
  const std::string with_slashes = replace_all((*match)[1], "\\", "/");
  std::string_view path = with_slashes;
  // An absolute path starts with the checkout's folder, which is no part of a test's name.
  if (path.starts_with('/') || contains(path, ":/")) path = file_name_of(path);
  consume(path, "./");
  return concat({path, (*match)[2]});
}

std::string as_phrase(std::string_view text) {
  return concat({"\"", replace_all(text, "\"", "\"\""), "\""});
}

bool ends_with_components(std::string_view key, std::string_view tail) {
  return consume_suffix(key, tail) &&
         (key.ends_with('.') || key.ends_with(':') || key.ends_with('/'));
}

enum class Naming : std::uint8_t { whole, without_parameters };

/// Returns the tests with this name or, if there are none, the tests whose name ends with it.
std::vector<StoredTest> tests_named(Connection& database, const std::string& project,
                                    std::string_view name, Naming naming) {
  const std::string key = test_key(trim(name));
  const std::string fragment = key_fragment(trim(name));
  Conditions conditions;
  if (naming == Naming::whole) {
    conditions.add("t.leaf = ?", {test_leaf(key)});
  } else {
    conditions.add("t.leaf > ? AND t.leaf < ? || ?",
                   {test_leaf(key), test_leaf(key), past_parameters});
  }
  conditions.add_if("p.name = ?", project);
  std::set<std::pair<std::string, std::string>> seen;
  std::vector<StoredTest> exact;
  std::vector<StoredTest> longer;
  for (Rows rows = conditions.query(database, concat({select_tests, tests_with_projects}), "");
       rows.next();) {
    StoredTest test = read_test(rows);
    std::string_view stored = rows.bytes();
    if (naming == Naming::without_parameters) {
      stored = test_family(stored);
      test.name = std::string(test_family(test.name));
    }
    if (!seen.emplace(test.project, stored).second) continue;
    if (stored == key) exact.push_back(test);
    if (ends_with_components(stored, key) || ends_with_components(stored, fragment)) {
      longer.push_back(test);
    }
  }
  return exact.empty() ? longer : exact;
}

/// Returns the one test in `found`. Otherwise throws Error, with the names that may have been
/// meant.
StoredTest require_single_test(std::vector<StoredTest> found, Connection& database,
                               const std::string& project, std::string_view name) {
  if (found.size() == 1) return found.front();

  constexpr std::size_t max_listed = 5;
  const bool is_ambiguous = !found.empty();
  if (!is_ambiguous) {
    found = search_tests(database, project, trim(name), {.limit = max_listed}).items;
  }
  std::string listed;
  for (const StoredTest& test : std::span(found).first(std::min(found.size(), max_listed))) {
    extend(listed, ", ",
           project.empty() ? fmt::format("{} (project {})", test.name, test.project) : test.name);
  }
  if (is_ambiguous) {
    throw Error(Error::Code::conflict,
                fmt::format("{} tests are named '{}': {}", found.size(), name, listed));
  }
  throw Error(Error::Code::not_found,
              fmt::format("no test is named '{}'{}{}", name,
                          listed.empty() ? "" : "; these hold it: ", listed));
}

}  // namespace

Page<StoredTest> search_tests(Connection& database, const std::string& project,
                              std::string_view part, const PageRequest& request) {
  // The search index holds trigrams.
  constexpr std::ptrdiff_t shortest_indexed_text = 3;
  const std::string fragment = key_fragment(name_in_query(part));
  const bool is_indexed =
      std::ssize(fragment) - std::ranges::count_if(fragment, is_utf8_continuation) >=
      shortest_indexed_text;
  const std::string phrases = as_phrase(part) + " OR " + as_phrase(fragment);
  const RowId after_id = request.after ? request.after->minor : 0;

  Conditions conditions;
  conditions.add_if("p.name = ?", project);
  std::string from = concat({select_tests, tests_with_projects});
  if (is_indexed) {
    from = concat({select_tests, "test_search CROSS JOIN ", tests_with_projects});
    conditions.add("test_search MATCH ? AND test_search.rowid > ? AND t.id = test_search.rowid",
                   {phrases, after_id});
  } else {
    conditions.add("instr(lower(t.name), lower(?)) AND t.id > ?", {part, after_id});
  }
  PageBuilder<StoredTest> page(request);
  for (Rows rows = conditions.query(database, from,
                                    is_indexed ? "ORDER BY test_search.rowid" : "ORDER BY t.id");
       rows.next();) {
    const StoredTest test = read_test(rows);
    if (!page.offer(test, {0, test.id})) break;
  }
  return page.take();
}

StoredTest resolve_test(Connection& database, const std::string& project, std::string_view name) {
  return require_single_test(tests_named(database, project, name, Naming::whole), database, project,
                             name);
}

StoredTest resolve_test_or_family(Connection& database, const std::string& project,
                                  std::string_view name) {
  std::vector<StoredTest> found = tests_named(database, project, name, Naming::whole);
  if (found.empty()) found = tests_named(database, project, name, Naming::without_parameters);
  return require_single_test(std::move(found), database, project, name);
}

std::vector<RankedTest> rank_tests(Connection& database, const RunFilter& filter,
                                   std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT t.id, p.name, t.name, count(DISTINCT r.id) AS broken, count(x.run_id)
      FROM runs r
      CROSS JOIN failures f ON f.run_id = r.id
      CROSS JOIN tests t ON t.id = f.test_id
      CROSS JOIN projects p ON p.id = t.project_id
      LEFT JOIN flakes x ON x.run_id = f.run_id AND x.ordinal = f.ordinal)";
  Conditions conditions = filter.conditions();
  // `limit` is not for this condition: it binds to the LIMIT that follows it in the query.
  conditions.add("r.outcome = 'failed' AND f.counted AND NOT f.flaky AND NOT f.tolerated", {limit});
  std::vector<RankedTest> tests;
  for (Rows row = conditions.query(database, sql,
                                   "GROUP BY t.id ORDER BY broken DESC, t.name, t.id LIMIT ?");
       row.next();) {
    tests.push_back({read_test(row), row.unsigned_integer(), row.unsigned_integer()});
  }
  return tests;
}

}  // namespace faultline
