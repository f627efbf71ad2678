// Which cluster keeps a title, note, link, assignee or resolution when clusters are merged or
// split.
#pragma once

#include "store/clusters/regrouping.h"
#include "store/db/connection.h"

namespace faultline {

/// Overrides the decisions that must not speak for the clusters which `changes` is about to merge.
/// A merged cluster is resolved only if all its parts were. Where several parts have a title, note,
/// link or assignee, an unresolved part's is kept, then that of the part which a person merged the
/// other into, and then the largest part's.
void override_merged_decisions(Connection& database, const Regrouping& changes);

/// Makes overridden decisions count again once their clusters are apart. Call it after regrouping.
void restore_parted_decisions(Connection& database);

/// Prepares to split the signature of `message` off the cluster, so that the cluster's id and
/// decisions stay with the part that has more failures. Returns a message of the part that is not
/// split off.
RowId prepare_split(Connection& database, RowId cluster, RowId message);

}  // namespace faultline
