// The messages table.
#pragma once

#include <string_view>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

/// What `read_message` reads, for a query that calls the table `m`.
constexpr std::string_view message_columns =
    "m.text, m.gist, m.location, m.site, m.parameters, m.cut,"
    " (SELECT frames FROM message_frames WHERE message_id = m.id)";
/// Joins failures `f` to the signature `s` and cluster `c` of the message that places them.
constexpr std::string_view cluster_of_failure = R"(
      LEFT JOIN messages b ON b.id = f.basis_id
      LEFT JOIN signatures s ON s.id = b.signature_id
      LEFT JOIN clusters c ON c.id = s.cluster_id )";

Message read_message(Rows& row);

/// Stores the message unless the project has it.
RowId intern_message(Connection& database, RowId project, const Message& message);

}  // namespace faultline
