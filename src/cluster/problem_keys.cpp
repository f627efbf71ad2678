#include "cluster/problem_keys.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "cluster/first_difference.h"
#include "model/source_files.h"
#include "model/test_names.h"
#include "normalise/rewriting.h"
#include "normalise/vocabulary.h"

namespace faultline {
namespace {

std::string_view file_of(const Message& message) { return before(message.location, ":"); }

/// The class, suite or file that a failure's test belongs to. Empty if nothing shows it.
std::string_view suite_of(const Failure& failure) {
  const std::string_view test = test_family(failure.test);
  const std::string_view file = file_of(failure.message);
  // A Go test is named after its package, which holds many files.
  if (file.ends_with("_test.go")) return file;
  for (const std::string_view separator : {"::", " › ", " > ", "#"}) {
    if (contains(test, separator)) return test.substr(0, test.rfind(separator));
  }
  if (contains(test, ".") && !contains(test, " ")) return test.substr(0, test.rfind('.'));
  return is_test_file(file) ? file : "";
}

/// The lower-case words of a line outside quotations, which stay when its names and values change.
std::vector<std::string_view> plain_words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!line.empty()) {
    const std::size_t quote = std::string_view("'\"`<").find(line.front());
    const std::size_t close = quote == npos ? npos : line.find("'\"`>"[quote], 1);
    if (close != npos) line.remove_prefix(close);
    std::string_view word = consume_until(line, " ");
    word = word.substr(0, word.find_last_not_of(".,:;") + 1);
    if (!word.empty() && std::ranges::all_of(word, is_lower)) words.push_back(word);
  }
  return words;
}

/// The name that a message says is missing, as in "has no attribute 'glaze'"; or empty.
std::string_view missing_name_in(std::string_view line) {
  for (const std::string_view lead :
       {"no attribute '", "module named '", "import name '", "keyword argument '"}) {
    if (contains(line, lead)) return before(after(line, lead), "'");
  }
  return {};
}

/// Makes the keys of one cluster.
class KeyMaker {
 public:
  explicit KeyMaker(const ClusterSummary& cluster)
      : cluster_(cluster),
        failure_(cluster.example),
        line_(before(failure_.message.gist_or_headline(), "\n")),
        type_(exception_type_of(line_)) {
    // A cluster that is spread over many suites would join them all.
    for (const auto& [suite, failures] : cluster.suites) {
      if (failures * 2 > cluster.failures) suite_ = suite;
    }
  }

  std::vector<ProblemKey> make() && {
    const bool says_nothing = failure_.confidence == Confidence::low || states_exit_status(line_);
    if (failure_.kind == Kind::crash || failure_.kind == Kind::timeout) {
      add_crash_keys();
    } else if (is_wrong_value()) {
      add_wrong_value_keys();
    } else if (!says_nothing) {
      add_error_keys();
    }
    for (const std::string& test : cluster_.tests) add({"cases of ", test});
    return std::move(keys_);
  }

 private:
  void add(std::initializer_list<std::string_view> reason, std::string_view detail = {}) {
    keys_.emplace_back(concat(reason), detail);
  }

  /// Whether the test's own check failed, and nothing was thrown.
  bool is_wrong_value() const {
    if (failure_.test.empty() || failure_.kind != Kind::test) return false;
    const std::string_view headline = failure_.message.headline();
    if (is_assertion(headline) || is_assertion(line_)) return true;
    return type_.empty() && is_test_file(file_of(failure_.message)) &&
           !contains_any(headline, {"xception", "panic", "rror:"});
  }

  void add_crash_keys() {
    const std::string_view what = failure_.kind == Kind::crash ? "crashes" : "timeouts";
    const std::string_view where = failure_.test.empty() ? failure_.scope : suite_;
    if (!where.empty()) add({what, " in ", where});
  }

  void add_wrong_value_keys() {
    constexpr std::size_t distinctive_bytes = 40;
    if (!suite_.empty()) add({"wrong values in ", suite_});
    if (const auto difference = first_difference_in(failure_.message)) {
      add({"values that first differ as ", *difference});
    }
    std::string text = failure_.message.text;
    rewrite_varying_parts(text);
    if (text.size() > distinctive_bytes && !failure_.message.cut) {
      add({"the same check fails"}, text);
    }
  }

  void add_error_keys() {
    constexpr std::size_t words_compared = 6;
    constexpr std::ptrdiff_t telling_words_needed = 2;
    std::vector<std::string_view> words = plain_words_of(line_.substr(type_.size()));
    const bool is_telling =
        std::ranges::count_if(words, std::not_fn(is_commonplace)) >= telling_words_needed;
    words.resize(std::min(words.size(), words_compared));
    if (is_telling) {
      add({"the same error with other names or values"}, concat({type_, joined(words, " ")}));
    }
    if (const std::string_view name = missing_name_in(line_); !name.empty()) {
      add({"the same missing name, ", name});
    }
    const std::string_view file = file_of(failure_.message);
    if ((failure_.kind == Kind::build || failure_.kind == Kind::lint) && !file.empty()) {
      add({"errors in ", file}, name_of(failure_.kind));
    }
    if (cluster_.is_raised_outside_tests()) {
      add_place_keys(concat({type_, words.empty() ? "" : words.front()}));
    } else if (!file.empty() && !suite_.empty()) {
      // The test itself tripped over a value.
      add({"wrong values in ", suite_});
    }
  }

  /// One function may raise or pass on the errors of many bugs, so either their `wording` or
  /// their test file must agree too.
  void add_place_keys(std::string_view wording) {
    const std::vector<std::string_view> frames = split(failure_.message.frames, "\n");
    const bool has_function = !frames.empty() && contains(trim(frames.front()), " ");
    const std::string_view place = has_function ? frames.front() : failure_.message.location;
    add({"errors raised in ", place}, wording);
    if (!suite_.empty() && !frames.empty()) add({"errors raised in ", place}, before(suite_, "::"));
    if (frames.size() > 1 && !is_test_file(before(frames[1], " "))) {
      add({"errors raised in ", frames[1]}, wording);
      keys_.back().is_secondary = true;
    }
  }

  const ClusterSummary& cluster_;
  const Failure& failure_;
  std::string_view line_;   // the first that identifies the error
  std::string_view type_;   // of the exception, or empty
  std::string_view suite_;  // that of most of its failures, or empty
  std::vector<ProblemKey> keys_;
};

}  // namespace

ProblemKey::ProblemKey(std::string why, std::string_view detail)
    : reason(std::move(why)), hash(TextHash{}(concat({reason, "\n", detail}))) {}

void ClusterSummary::add(const Failure& failure) {
  constexpr std::size_t max_tests = 16;
  const auto rank = [](const Failure& each) {
    return std::tie(each.inferred, each.message.cut, each.message.text, each.message.location,
                    each.line);
  };
  if (failures == 0 || rank(failure) < rank(example)) example = failure;
  ++failures;
  if (failure.test.empty()) return;
  if (const std::string_view suite = suite_of(failure); !suite.empty()) {
    ++suites[std::string(suite)];
  }
  const std::string_view family = test_family(failure.test);
  if (tests.size() == max_tests && family >= *tests.rbegin()) return;
  tests.emplace(family);
  if (tests.size() > max_tests) tests.erase(std::prev(tests.end()));
}

bool ClusterSummary::is_raised_outside_tests() const {
  const std::string_view file = file_of(example.message);
  return !file.empty() && !is_test_file(file);
}

std::vector<ProblemKey> keys_of(const ClusterSummary& cluster) { return KeyMaker(cluster).make(); }

}  // namespace faultline
