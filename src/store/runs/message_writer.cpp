#include "store/runs/message_writer.h"

#include <algorithm>
#include <deque>

#include "store/db/row_batch.h"
#include "store/runs/messages.h"

namespace faultline {
namespace {

/// A signature can join one that has more of its text or of its site only if that one is placed no
/// later. Sorting by this puts the more complete ones first.
std::pair<bool, std::ptrdiff_t> incompleteness_of(const Signature& signature) {
  if (signature.cut) return {true, -std::ssize(signature.text)};
  return {false, signature.site.empty() ? 1 : -std::ranges::count(signature.site, '\n')};
}

}  // namespace

void MessageWriter::write(std::span<const Failure> failures,
                          std::span<const Signature> signatures) {
  groups_.reserve(signatures.size());
  steps_.for_each_range(signatures.size(), [&](std::size_t begin, std::size_t end) {
    for (const Signature& signature : signatures.subspan(begin, end - begin)) {
      groups_.emplace(signature.id, Group{&signature});
    }
  });
  entries_.reserve(failures.size());  // so that the views of their digests stay valid
  entry_of_digest_.reserve(failures.size());
  uses_.reserve(failures.size());
  steps_.for_each_range(failures.size(), [&](std::size_t begin, std::size_t end) {
    for (const Failure& failure : failures.subspan(begin, end - begin)) add_failure(failure);
  });

  if (used_groups_.size() > steps_.rows()) {
    std::ranges::stable_sort(
        used_groups_, {}, [](const Group* group) { return incompleteness_of(*group->signature); });
  }
  steps_.for_each_range(used_groups_.size(), [&](std::size_t begin, std::size_t end) {
    write_signatures(std::span(used_groups_).subspan(begin, end - begin));
  });
  steps_.for_each_range(entries_.size(), [&](std::size_t begin, std::size_t end) {
    write_messages(std::span(entries_).subspan(begin, end - begin));
  });
}

std::optional<MessageWriter::Row> MessageWriter::basis_of(std::size_t failure) const {
  const Use& use = uses_[failure];
  if (use.group == nullptr) return std::nullopt;
  return entries_[use.is_own_basis ? use.message : use.group->first_entry.value()].row;
}

void MessageWriter::add_failure(const Failure& failure) {
  entries_.push_back({&failure.message, message_digest(project_.id, failure.message)});
  const auto [found, is_new] =
      entry_of_digest_.emplace(entries_.back().digest, entries_.size() - 1);
  if (!is_new) entries_.pop_back();
  const std::size_t index = found->second;
  Entry& entry = entries_[index];
  // Frames are no part of the digest, so a later failure may be the first to have them.
  if (entry.message->frames.empty()) entry.message = &failure.message;

  Group* group = failure.signature == 0 ? nullptr : &groups_.at(failure.signature);
  const bool is_own_basis =
      group != nullptr && (!failure.inferred || (failure.message.cut && group->signature->cut));
  uses_.push_back({index, group, is_own_basis});
  if (!is_own_basis) return;
  if (!group->first_entry) group->first_entry = index;
  if (entry.group != nullptr) return;
  entry.group = group;
  if (group->entries.empty()) used_groups_.push_back(group);
  group->entries.push_back(index);
}

void MessageWriter::write_signatures(std::span<Group* const> groups) {
  std::vector<Group*> unknown;
  std::vector<Signature> signatures;
  std::vector<Entry*> founders;
  std::vector<RowId> founder_ids;
  for (Group* group : groups) {
    if (Rows row = database_.query(
            "SELECT id, cluster_id FROM signatures WHERE project_id = ? AND hash = ?",
            {project_.id, group->signature->id});
        row.next()) {
      group->row = {row.integer(), row.integer()};
    } else if (Entry* founder = store_founder(*group)) {
      unknown.push_back(group);
      signatures.push_back(*group->signature);
      founders.push_back(founder);
      founder_ids.push_back(founder->row.id);
    }
  }
  const std::vector<SignatureRow> rows =
      place_signatures(database_, project_, signatures, founder_ids, signing_.placer);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    unknown[i]->row = rows[i];
    link(*founders[i]);
    // Another upload may join a new cluster before this run is complete, so it needs a title now.
    const Title& title = titles_.at(rows[i].cluster);
    database_.execute("UPDATE clusters SET title = ?, title_is_cut = ? WHERE id = ? AND title = ''",
                      {title.text, title.is_cut, rows[i].cluster});
  }
}

/// Stores and returns the group's first message that has no signature yet. Returns null if all have
/// one, which they got under other rules; the group's signature is then not needed.
MessageWriter::Entry* MessageWriter::store_founder(const Group& group) {
  for (const std::size_t index : group.entries) {
    Entry& entry = entries_[index];
    if (!find(entry)) {
      entry.row.id = insert_message(database_, project_.id, *entry.message, entry.digest);
    }
    if (entry.row.cluster == 0) return &entry;
  }
  return nullptr;
}

void MessageWriter::write_messages(std::span<Entry> entries) {
  RowId next = next_message_id(database_);
  RowBatch batch(database_, "messages");
  std::deque<std::string> titles;
  for (Entry& entry : entries) {
    if (entry.row.id != 0 || find(entry)) {
      if (entry.group != nullptr && entry.row.cluster == 0) link(entry);
      continue;
    }
    const Message& message = *entry.message;
    const std::string& title = titles.emplace_back(message.title());
    entry.row.id = next++;
    std::optional<RowId> signature;
    std::optional<std::uint64_t> signing;
    if (entry.group != nullptr) {
      signature = entry.group->row.id;
      signing = signing_.digest;
      entry.row.cluster = entry.group->row.cluster;
      offer_title(entry, title);
    }
    batch.add({{"id", entry.row.id},
               {"project_id", project_.id},
               {"digest", entry.digest},
               {"signature_id", signature},
               {"signing", signing},
               {"title", title},
               {"text", message.text},
               {"gist", message.gist},
               {"location", message.location},
               {"site", message.site},
               {"parameters", message.parameters},
               {"cut", message.cut}});
  }
  batch.flush();
  for (const Entry& entry : entries) write_frames(database_, entry.row.id, *entry.message);
}

/// Sets the entry's row and returns true, if its message is stored.
bool MessageWriter::find(Entry& entry) {
  constexpr std::string_view sql = R"(
      SELECT id, (SELECT cluster_id FROM signatures WHERE id = m.signature_id)
      FROM messages m WHERE digest = ?)";
  Rows row = database_.query(sql, {entry.digest});
  if (!row.next()) return false;
  entry.row = {row.integer(), row.integer()};
  return true;
}

void MessageWriter::link(Entry& entry) {
  database_.execute("UPDATE messages SET signature_id = ?, signing = ? WHERE id = ?",
                    {entry.group->row.id, signing_.digest, entry.row.id});
  entry.row.cluster = entry.group->row.cluster;
  offer_title(entry, std::string(entry.message->title()));
}

void MessageWriter::offer_title(const Entry& entry, const std::string& title) {
  Title offered{entry.message->cut, title};
  const auto [least, is_first] = titles_.try_emplace(entry.row.cluster, offered);
  if (!is_first && offered < least->second) least->second = std::move(offered);
}

}  // namespace faultline
