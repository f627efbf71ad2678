#include "store/messages.h"

#include <fmt/core.h>

#include "store/digest.h"

namespace faultline {

Message read_message(Rows& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.text(), row.flag(), row.text()};
}

RowId intern_message(Connection& database, RowId project, const Message& message) {
  const std::string digest = Digest::of(
      fmt::format("{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}\x1f{}", project, message.text, message.gist,
                  message.location, message.site, message.parameters, message.cut));
  if (const auto id = database.integer("SELECT id FROM messages WHERE digest = ?", {digest})) {
    // An older parser kept no frames.
    if (!message.frames.empty()) {
      database.execute("UPDATE messages SET frames = ? WHERE id = ? AND frames = ''",
                       {message.frames, *id});
    }
    return *id;
  }
  return database.insert(
      R"(
      INSERT INTO messages (project_id, digest, title, text, gist, location, site, parameters, cut,
        frames)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
      {project, digest, message.title(), message.text, message.gist, message.location, message.site,
       message.parameters, message.cut, message.frames});
}

}  // namespace faultline
