// The links from messages to signatures to clusters, and the counts that follow from them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "normalise/signature.h"
#include "store/db/connection.h"

namespace faultline {

struct Project {
  RowId id = 0;
  std::string name;
};

Project intern_project(Connection& database, const std::string& name);
std::vector<Project> list_projects(Connection& database);

/// What `read_signature` reads, for a query that calls the table `s`.
constexpr std::string_view signature_columns = "s.hash, s.text, s.site, s.needs_site, s.cut";
Signature read_signature(Rows& row);

/// The signatures that represent the project's clusters.
std::vector<Signature> load_representatives(Connection& database, RowId project);

std::optional<RowId> find_signature(Connection& database, RowId project, std::uint64_t hash);
std::optional<RowId> cluster_of_signature(Connection& database, RowId project, std::uint64_t hash);
RowId insert_signature(Connection& database, RowId project, const Signature& signature,
                       RowId cluster);

/// Makes a cluster with a new public id. In the default project that is the representative's hash
/// where it can be, which is also the id that `faultline triage` shows.
RowId insert_cluster(Connection& database, const Project& project, std::uint64_t representative,
                     RowId founder);

/// Given signatures that are new to the project, returns the representative of each: its own id,
/// another of them, or a stored representative's.
using Placer = std::function<std::vector<std::uint64_t>(Connection&, RowId project,
                                                        std::span<const Signature>)>;

struct SignedMessage {
  RowId message = 0;
  Signature signature;
};

/// Links messages that have no signature yet, and places the signatures that are new.
void place_messages(Connection& database, const Project& project,
                    std::span<const SignedMessage> messages, std::uint64_t signing,
                    const Placer& placer);

/// Adds to the counts of a placed message and its cluster. The numbers may be negative.
void count_failures(Connection& database, RowId message, Time at, std::int64_t failures,
                    std::int64_t inferred);

/// Works a cluster's counts and title out again from its messages.
void refresh_cluster(Connection& database, RowId cluster);

}  // namespace faultline
