#include "service/search/wording_index.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "store/clusters/placement.h"
#include "store/clusters/wordings.h"

namespace faultline {
namespace {

/// SQLite gives the rows of the last signatures to others once those are erased. This many of the
/// last are checked for that.
constexpr std::size_t signatures_checked = 1000;

/// Calls `visit` with the word, and with each ending of it that starts a part: for
/// "HTTPReadTimeout" also "ReadTimeout" and "Timeout", and for "float16" also "16".
template <typename Visit>
void for_each_ending(std::string_view word, Visit visit) {
  constexpr std::size_t longest_divided = 64;
  visit(word);
  if (word.size() > longest_divided) return;
  for (std::size_t i = 1; i + 1 < word.size(); ++i) {
    const bool starts_name = is_upper(word[i]) && (!is_upper(word[i - 1]) || is_lower(word[i + 1]));
    const bool starts_last_number =
        !is_digit(word[i - 1]) && std::ranges::all_of(word.substr(i), is_digit);
    if (starts_name || starts_last_number) visit(word.substr(i));
  }
}

std::size_t hash_of_masked_text(std::string_view text) {
  return std::hash<std::string_view>{}(text);
}

}  // namespace

std::vector<WordingIndex::Candidate> WordingIndex::find(const WordSet& words,
                                                        std::string_view masked_text,
                                                        const std::string& project,
                                                        Deadline deadline) {
  const std::scoped_lock lock(mutex_);
  // The snapshot is taken under the lock, so that it is never older than the index.
  const Store::Snapshot snapshot = store_.read(deadline);
  catch_up(*snapshot);
  const std::vector<Project> projects = list_projects(*snapshot);
  const auto chosen = std::ranges::find(projects, project, &Project::name);
  if (!project.empty() && chosen == projects.end()) return {};

  struct Hits {
    std::uint16_t plain = 0;
    std::uint16_t with_digits = 0;
    bool has_masked_text = false;
  };
  std::vector<Hits> hits(entries_.size());
  Postings touched;
  const auto hits_of = [&](std::uint32_t index) -> Hits& {
    Hits& own = hits[index];
    if (own.plain == 0 && own.with_digits == 0 && !own.has_masked_text) touched.push_back(index);
    return own;
  };
  for (const std::string& word : words.words()) {
    const auto count = std::ranges::any_of(word, is_digit) ? &Hits::with_digits : &Hits::plain;
    for (const std::uint32_t index : postings_of(word, word == words.last_word())) {
      ++(hits_of(index).*count);
    }
  }
  if (const auto same = by_masked_text_.find(hash_of_masked_text(masked_text));
      same != by_masked_text_.end()) {
    for (const std::uint32_t index : same->second) hits_of(index).has_masked_text = true;
  }

  std::vector<Candidate> candidates;
  const WordCount wanted = words.count();
  for (const std::uint32_t index : touched) {
    const Entry& entry = entries_[index];
    if (!project.empty() && entry.project != chosen->id) continue;
    const WordCount shared{hits[index].plain, hits[index].with_digits};
    const bool is_close = hits[index].has_masked_text || shared.total() == wanted.total();
    if (!is_close && !shares_enough_words(shared, wanted, entry.title)) continue;
    candidates.push_back(
        {(is_close ? 1 : 0) + word_overlap(shared, wanted, entry.title), entry.signature});
  }
  return candidates;
}

void WordingIndex::catch_up(Connection& database) {
  const auto last = [&] { return entries_.empty() ? 0 : entries_.back().signature; };
  if (checksum_ && checksum_ != checksum_of_signatures(database, last(), signatures_checked)) {
    entries_.clear();
    by_word_.clear();
    by_masked_text_.clear();
  }
  const RowId known = last();
  for_each_wording(database, known, [&](const Wording& wording) {
    checksum_.reset();
    add(wording);
  });
  if (!checksum_ || known == 0) {
    checksum_ = checksum_of_signatures(database, last(), signatures_checked);
  }
}

void WordingIndex::add(const Wording& wording) {
  const auto index = static_cast<std::uint32_t>(entries_.size());
  entries_.push_back({wording.signature, wording.project, WordSet(wording.title).count()});
  by_masked_text_[hash_of_masked_text(wording.masked_text)].push_back(index);
  const auto add_word = [&](std::string_view word) {
    Postings& postings = by_word_[to_lower(word)];
    if (postings.empty() || postings.back() != index) postings.push_back(index);
  };
  for (const std::string_view word : search_words(wording.title)) for_each_ending(word, add_word);
  if (const std::string& title = wording.cluster.cluster.title; title != wording.title) {
    for (const std::string_view word : search_words(title)) for_each_ending(word, add_word);
  }
}

WordingIndex::Postings WordingIndex::postings_of(const std::string& word, bool is_prefix) const {
  Postings all;
  std::size_t words = 0;
  for (auto next = by_word_.lower_bound(word);
       next != by_word_.end() && (is_prefix ? next->first.starts_with(word) : next->first == word);
       ++next, ++words) {
    all.insert(all.end(), next->second.begin(), next->second.end());
  }
  if (words > 1) {
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
  }
  return all;
}

}  // namespace faultline
