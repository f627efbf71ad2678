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

/// Returns the project with this name, and inserts it if it is new.
Project intern_project(Connection& database, const std::string& name);
std::vector<Project> list_projects(Connection& database);

/// The columns that `read_signature` reads, for a query that calls the signatures table `s`.
constexpr std::string_view signature_columns = "s.hash, s.text, s.site, s.needs_site, s.cut";
Signature read_signature(Rows& row);

/// Returns the representative of each of the project's clusters: the signature that new signatures
/// are compared with.
std::vector<Signature> load_representatives(Connection& database, RowId project);

std::optional<RowId> find_signature(Connection& database, RowId project, std::uint64_t hash);
std::optional<RowId> cluster_of_signature(Connection& database, RowId project, std::uint64_t hash);
RowId insert_signature(Connection& database, RowId project, const Signature& signature,
                       RowId cluster);

/// Inserts a cluster with a new public id, and returns its row. In the default project the id is
/// the representative's hash if that is free, which is also the id that `faultline triage` shows.
/// `founder` is the cluster's founding message.
RowId insert_cluster(Connection& database, const Project& project, std::uint64_t representative,
                     RowId founder);

/// Chooses clusters for signatures that are new to the project. For each, it returns the id of a
/// representative: the signature's own if it starts a cluster, or else that of another new
/// signature or of a stored representative.
using Placer = std::function<std::vector<std::uint64_t>(Connection&, RowId project,
                                                        std::span<const Signature>)>;

/// The rows of a stored signature and of its cluster.
struct SignatureRow {
  RowId id = 0;
  RowId cluster = 0;
};

/// Stores signatures that are new to the project, each with a message that founds its cluster if it
/// starts one. Returns their rows in the same order. The caller must link the messages to them.
std::vector<SignatureRow> place_signatures(Connection& database, const Project& project,
                                           std::span<const Signature> signatures,
                                           std::span<const RowId> founders, const Placer& placer);

/// Returns the day that `daily_counts` keeps a time under.
std::int64_t day_number(Time at);

/// Adds to the count of a message on the day of `at`, and to the size of its cluster. `inferred` is
/// how many of the failures were placed by a cut or missing message. Negative numbers subtract.
void count_failures(Connection& database, RowId message, Time at, std::int64_t failures,
                    std::int64_t inferred);

/// Recomputes a cluster's counts and title from its messages.
void refresh_cluster(Connection& database, RowId cluster);

}  // namespace faultline
