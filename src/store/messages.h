// The messages table.
#pragma once

#include <string_view>

#include "faultline/report.h"
#include "store/connection.h"

namespace faultline {

/// What `read_message` reads, for a query that calls the table `m`.
constexpr std::string_view message_columns =
    "m.text, m.gist, m.location, m.site, m.parameters, m.cut";
Message read_message(Rows& row);

/// Stores the message unless the project has it.
RowId intern_message(Connection& database, RowId project, const Message& message);

}  // namespace faultline
