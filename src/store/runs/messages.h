// The messages table. A project stores each distinct message once, and its failures refer to it.
#pragma once

#include <string>
#include <string_view>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

/// The columns that `read_message` reads, for a query that calls the messages table `m`.
constexpr std::string_view message_columns =
    "m.text, m.gist, m.location, m.site, m.parameters, m.cut,"
    " (SELECT frames FROM message_frames WHERE message_id = m.id)";
/// Joins the failures `f` to their signature `s` and cluster `c`, which are NULL for an unclustered
/// failure. The join goes through the failure's basis: the message that decides its cluster. That
/// is its own message, or another failure's if its own is cut short or missing.
constexpr std::string_view cluster_of_failure = R"(
      LEFT JOIN messages b ON b.id = f.basis_id
      LEFT JOIN signatures s ON s.id = b.signature_id
      LEFT JOIN clusters c ON c.id = s.cluster_id )";

Message read_message(Rows& row);

/// Returns the message's row, and inserts it if the project lacks it.
RowId intern_message(Connection& database, RowId project, const Message& message);

/// Returns the digest by which a project's message is found.
std::string message_digest(RowId project, const Message& message);
/// Inserts a message that has no signature yet, without its frames, and returns its row.
RowId insert_message(Connection& database, RowId project, const Message& message,
                     std::string_view digest);
/// Stores the message's frames, unless it has none or the row has some already.
void write_frames(Connection& database, RowId row, const Message& message);
/// Returns the id that the next new message will get.
RowId next_message_id(Connection& database);

}  // namespace faultline
