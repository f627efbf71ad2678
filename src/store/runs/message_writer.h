#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/db/steps.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Stores the messages of one run's failures, and puts those that are new into clusters.
class MessageWriter {
 public:
  /// A stored message. `cluster` is 0 if it has no signature.
  struct Row {
    RowId id = 0;
    RowId cluster = 0;
  };

  /// A candidate for a cluster's title. The least one stands for the cluster, so that the order of
  /// arrival does not show.
  struct Title {
    bool is_cut = false;
    std::string text;

    friend auto operator<=>(const Title&, const Title&) = default;
  };

  /// The arguments must outlive the writer.
  MessageWriter(Steps& steps, const Project& project, const Signing& signing)
      : steps_(steps), database_(steps.database()), project_(project), signing_(signing) {}

  /// Call this once, before the functions below. The arguments must outlive the writer.
  void write(std::span<const Failure> failures, std::span<const Signature> signatures);

  RowId message_of(std::size_t failure) const { return entries_[uses_[failure].message].row.id; }
  /// Returns the message that decides the failure's cluster: its own, or another failure's if its
  /// own is cut short or missing. Returns nothing if the failure is unclustered.
  std::optional<Row> basis_of(std::size_t failure) const;
  /// For each cluster that gained messages, the least of their titles.
  const std::map<RowId, Title>& titles() const { return titles_; }

 private:
  struct Group;

  /// One distinct message.
  struct Entry {
    const Message* message;
    std::string digest;
    /// Null unless the message is the basis of some failure.
    const Group* group = nullptr;
    Row row;
  };

  /// One signature, with the indices of its entries.
  struct Group {
    const Signature* signature;
    std::vector<std::size_t> entries;
    /// The basis of the failures that have none of their own.
    std::optional<std::size_t> first_entry;
    SignatureRow row;
  };

  /// What one failure refers to.
  struct Use {
    std::size_t message;
    /// Null if the failure is unclustered.
    const Group* group;
    bool is_own_basis;
  };

  void add_failure(const Failure& failure);
  void write_signatures(std::span<Group* const> groups);
  Entry* store_founder(const Group& group);
  void write_messages(std::span<Entry> entries);
  bool find(Entry& entry);
  void link(Entry& entry);
  void offer_title(const Entry& entry, const std::string& title);

  Steps& steps_;
  Connection& database_;
  const Project& project_;
  const Signing& signing_;
  std::vector<Entry> entries_;
  /// The keys are views of the entries' digests.
  std::unordered_map<std::string_view, std::size_t> entry_of_digest_;
  std::unordered_map<std::uint64_t, Group> groups_;
  /// The groups that have entries, in the order of their first failures.
  std::vector<Group*> used_groups_;
  std::vector<Use> uses_;
  std::map<RowId, Title> titles_;
};

}  // namespace faultline
