// An index from words to the signatures whose titles have them. It is kept in memory, so that an
// upload pays nothing for it and an erased log leaves none of its words on disk.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/search/word_set.h"
#include "store/db/store.h"

namespace faultline {

struct Wording;

/// The first search reads every signature, and each later one only those that are new. Thread-safe.
class WordingIndex {
 public:
  /// A signature that may match. The caller must check that it is still stored, and does match.
  struct Candidate {
    double score = 0;
    RowId signature = 0;

    auto operator<=>(const Candidate&) const = default;
  };

  /// `store` must outlive the index.
  explicit WordingIndex(Store& store) : store_(store) {}

  /// Returns, in no order, the signatures that have `masked_text`, have all of the words or share
  /// enough of them. An empty `project` means every project. Throws Error at the deadline, but
  /// keeps what it has read by then.
  std::vector<Candidate> find(const WordSet& words, std::string_view masked_text,
                              const std::string& project, Deadline deadline);

 private:
  struct Entry {
    RowId signature = 0;
    RowId project = 0;
    WordCount title;
  };
  /// Indices into `entries_`, in increasing order.
  using Postings = std::vector<std::uint32_t>;

  void catch_up(Connection& database);
  void add(const Wording& wording);
  /// Returns the entries that have the word or, if `is_prefix`, any word that starts with it.
  Postings postings_of(const std::string& word, bool is_prefix) const;

  Store& store_;
  /// Guards all that follows.
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::map<std::string, Postings, std::less<>> by_word_;
  std::map<std::size_t, Postings> by_masked_text_;  // by the text's hash
  /// The checksum of the last signatures in `entries_`. Absent if their reading was interrupted.
  std::optional<std::uint64_t> checksum_;
};

}  // namespace faultline
