#include "store/admin/quotations.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_set>

#include "model/test_names.h"
#include "store/clusters/decisions.h"
#include "store/history/quarantines.h"
#include "store/runs/failures.h"
#include "store/runs/results.h"
#include "store/runs/runs.h"
#include "store/runs/tests.h"

namespace faultline {
namespace {

constexpr std::size_t words_per_phrase = 3;

/// Like `words_of`, but letters outside ASCII are part of words.
std::vector<std::string_view> words_in_any_script(std::string_view text) {
  const auto is_in_word = [](char c) {
    return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > 0x7F;
  };
  std::vector<std::string_view> words;
  while (true) {
    consume_while(text, [&](char c) { return !is_in_word(c); });
    if (text.empty()) return words;
    words.push_back(consume_while(text, is_in_word));
  }
}

bool looks_like_a_key(std::string_view word) {
  constexpr std::size_t min_bytes = 8;
  return word.size() >= min_bytes && std::ranges::any_of(word, is_digit);
}

/// The messages and test names of one run.
class RunWording {
 public:
  RunWording(Connection& database, RowId run)
      : database_(database),
        run_(run),
        project_(database.integer("SELECT project_id FROM runs WHERE id = ?", {run}).value()) {
    constexpr std::string_view messages_sql = R"(
      SELECT id, text FROM messages WHERE id IN (
        SELECT message_id FROM failures WHERE run_id = ?1
        UNION SELECT message_id FROM candidates WHERE run_id = ?1
        UNION SELECT message_id FROM replaced_messages WHERE run_id = ?1))";
    for (Rows row = database.query(messages_sql, {run}); row.next();) {
      messages_.insert(row.integer());
      add_phrases(row.bytes());
    }
    for (const StoredResult& result : load_results(database, run)) {
      tests_.insert(result.test);
      Rows row = database.query("SELECT name FROM tests WHERE id = ?", {result.test});
      if (row.next()) add_phrases(row.bytes());
    }
  }

  /// Returns `text` without the words that were copied from the run and that nothing else in the
  /// project has. Returns nothing if there are none.
  std::optional<std::string> without_own_words(std::string_view text, bool is_about_the_run) {
    constexpr std::size_t min_word_bytes = 4;
    const std::vector<std::string_view> words = words_in_any_script(text);
    std::string rewritten;
    std::size_t copied_bytes = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string_view word = words[i];
      if (word.size() < min_word_bytes || !words_.contains(word)) continue;
      const bool is_copied = is_about_the_run || looks_like_a_key(word) || is_in_phrase(words, i);
      if (!is_copied || is_used_elsewhere(word)) continue;
      const auto start = static_cast<std::size_t>(word.data() - text.data());
      rewritten += concat({text.substr(copied_bytes, start - copied_bytes), "[erased]"});
      copied_bytes = start + word.size();
    }
    if (copied_bytes == 0) return std::nullopt;
    return concat({rewritten, text.substr(copied_bytes)});
  }

  /// Whether the quarantine covers a test of the run, and no test of another run.
  bool has_every_test_of(const Quarantine& quarantine) {
    if (quarantine.in_any_module) return false;  // its name came from an issue
    const std::string key = test_key(quarantine.test);
    constexpr std::string_view sql =
        "SELECT id, key FROM tests WHERE project_id = ?1 AND key >= ?2 AND key < ?2 || ?3";
    bool covers_any = false;
    for (Rows row = database_.query(sql, {project_, key, past_parameters}); row.next();) {
      const RowId test = row.integer();
      if (!quarantine.covers_test(row.bytes())) continue;
      if (test_remains(test)) return false;
      covers_any = true;
    }
    return covers_any;
  }

 private:
  using Texts = std::unordered_set<std::string, TextHash, std::equal_to<>>;

  void add_phrases(std::string_view text) {
    const std::vector<std::string_view> words = words_in_any_script(text);
    for (const std::string_view word : words) words_.emplace(word);
    const std::size_t length = std::min(words.size(), words_per_phrase);
    for (std::size_t i = 0; i + length <= words.size(); ++i) {
      phrases_.insert(joined(std::span(words).subspan(i, length), " "));
    }
  }

  /// Whether `words[index]` is part of three words in a row, or a whole shorter text, of the run.
  bool is_in_phrase(std::span<const std::string_view> words, std::size_t index) const {
    for (std::size_t length = 1; length <= words_per_phrase; ++length) {
      const std::size_t first = index - std::min(index, length - 1);
      for (std::size_t i = first; i <= index && i + length <= words.size(); ++i) {
        if (phrases_.contains(joined(words.subspan(i, length), " "))) return true;
      }
    }
    return false;
  }

  bool is_used_elsewhere(std::string_view word) {
    const auto [entry, is_new] = used_elsewhere_.try_emplace(std::string(word));
    if (is_new) entry->second = is_in_remaining_message(word) || is_in_remaining_test(word);
    return entry->second;
  }

  bool is_in_remaining_message(std::string_view word) {
    constexpr std::string_view sql =
        "SELECT id FROM messages WHERE project_id = ? AND instr(text, ?)";
    for (Rows row = database_.query(sql, {project_, word}); row.next();) {
      if (message_remains(row.integer())) return true;
    }
    return false;
  }

  bool is_in_remaining_test(std::string_view word) {
    constexpr std::string_view sql = "SELECT id FROM tests WHERE project_id = ? AND instr(name, ?)";
    for (Rows row = database_.query(sql, {project_, word}); row.next();) {
      if (test_remains(row.integer())) return true;
    }
    return false;
  }

  bool message_remains(RowId message) {
    constexpr std::string_view sql = R"(
      SELECT 1 FROM failures WHERE message_id = ?1 AND run_id != ?2
      UNION ALL SELECT 1 FROM candidates WHERE message_id = ?1 AND run_id != ?2
      UNION ALL SELECT 1 FROM replaced_messages WHERE message_id = ?1 AND run_id != ?2)";
    return !messages_.contains(message) || database_.integer(sql, {message, run_}).has_value();
  }

  bool test_remains(RowId test) {
    if (!tests_.contains(test)) return true;
    constexpr std::string_view sql =
        "SELECT passed, failed, skipped, NULL FROM results WHERE block = ? AND run_id != ?";
    const RowId block = test / tests_per_block;
    for (Rows row = database_.query(sql, {block, run_}); row.next();) {
      if (std::ranges::count(read_block(row, block), test, &StoredResult::test) > 0) return true;
    }
    return false;
  }

  Connection& database_;
  RowId run_;
  RowId project_;
  std::set<RowId> messages_;
  std::set<RowId> tests_;
  Texts words_;
  /// Every three words in a row, and every shorter text, with single spaces between the words.
  Texts phrases_;
  std::map<std::string, bool> used_elsewhere_;
};

}  // namespace

Quotations find_quotations(Connection& database, RowId run) {
  const std::string project = load_heading(database, run).fields.project;
  const std::vector<Quarantine> quarantines = list_quarantines(database, project, std::nullopt);
  std::vector<Decision> decisions = list_decisions(database, project, 0, {.limit = npos}).items;
  std::erase_if(decisions, [](const Decision& decision) {
    return decision.action != Decision::Action::title && decision.action != Decision::Action::note;
  });
  if (quarantines.empty() && decisions.empty()) return {};

  std::set<std::uint64_t> clusters;
  for_each_clustered_failure(
      database, run, [&](const FailureOutline& failure) { clusters.insert(failure.cluster); });
  RunWording wording(database, run);
  Quotations found;
  for (const Decision& decision : decisions) {
    if (auto text =
            wording.without_own_words(decision.value, clusters.contains(decision.cluster))) {
      found.decision_values.push_back({decision.id, *std::move(text)});
    }
  }
  for (const Quarantine& quarantine : quarantines) {
    if (wording.has_every_test_of(quarantine)) {
      found.quarantines_to_delete.push_back(quarantine.id);
    } else if (auto text = wording.without_own_words(quarantine.reason,
                                                     clusters.contains(quarantine.cluster))) {
      found.quarantine_reasons.push_back({quarantine.id, *std::move(text)});
    }
  }
  return found;
}

void erase_quotations(Connection& database, const Quotations& quotations) {
  for (const auto& [row, text] : quotations.decision_values) {
    database.update_row("decisions", row, {{"value", text}});
  }
  for (const auto& [row, text] : quotations.quarantine_reasons) {
    database.update_row("quarantines", row, {{"reason", text}});
  }
  for (const RowId row : quotations.quarantines_to_delete) {
    database.execute("DELETE FROM quarantines WHERE id = ?", {row});
  }
}

}  // namespace faultline
