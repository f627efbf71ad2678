#include "store/runs/messages.h"

#include <fmt/core.h>

#include "store/db/digest.h"

namespace faultline {

Message read_message(Rows& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.text(), row.flag(), row.text()};
}

RowId intern_message(Connection& database, RowId project, const Message& message) {
  const std::string digest = Digest::of(
      fmt::format("{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}", project, message.text, message.gist,
                  message.location, message.site, message.parameters, message.cut));
  std::optional<RowId> id = database.integer("SELECT id FROM messages WHERE digest = ?", {digest});
  if (!id) {
    id = database.insert_row("messages", {{"project_id", project},
                                          {"digest", digest},
                                          {"title", message.title()},
                                          {"text", message.text},
                                          {"gist", message.gist},
                                          {"location", message.location},
                                          {"site", message.site},
                                          {"parameters", message.parameters},
                                          {"cut", message.cut}});
  }
  if (!message.frames.empty()) {
    database.execute("INSERT OR IGNORE INTO message_frames VALUES (?, ?)", {*id, message.frames});
  }
  return *id;
}

}  // namespace faultline
