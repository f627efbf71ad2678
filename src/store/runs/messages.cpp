#include "store/runs/messages.h"

#include <fmt/core.h>

#include "store/db/digest.h"

namespace faultline {

Message read_message(Rows& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.text(), row.flag(), row.text()};
}

RowId intern_message(Connection& database, RowId project, const Message& message) {
  const std::string digest = message_digest(project, message);
  std::optional<RowId> id = database.integer("SELECT id FROM messages WHERE digest = ?", {digest});
  if (!id) id = insert_message(database, project, message, digest);
  write_frames(database, *id, message);
  return *id;
}

std::string message_digest(RowId project, const Message& message) {
  return Digest::of(fmt::format("{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}", project, message.text,
                                message.gist, message.location, message.site, message.parameters,
                                message.cut));
}

RowId insert_message(Connection& database, RowId project, const Message& message,
                     std::string_view digest) {
  return database.insert_row("messages", {{"project_id", project},
                                          {"digest", digest},
                                          {"title", message.title()},
                                          {"text", message.text},
                                          {"gist", message.gist},
                                          {"location", message.location},
                                          {"site", message.site},
                                          {"parameters", message.parameters},
                                          {"cut", message.cut}});
}

void write_frames(Connection& database, RowId row, const Message& message) {
  if (message.frames.empty()) return;
  database.execute("INSERT OR IGNORE INTO message_frames VALUES (?, ?)", {row, message.frames});
}

RowId next_message_id(Connection& database) {
  return database.integer("SELECT max(id) FROM messages").value_or(0) + 1;
}

}  // namespace faultline
