-- Message::frames, for the messages that have any. They are no part of a message's digest.
CREATE TABLE message_frames (
  message_id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
  frames TEXT NOT NULL
) STRICT;

-- The version of the signatures that the clusters were last made from. There is one row.
CREATE TABLE signature_version (
  version INTEGER NOT NULL
) STRICT;
INSERT INTO signature_version VALUES (1);

-- What the nightly job found in trunk's history. Clusters that share a reason and a link are
-- probably one bug.
CREATE TABLE history_links (
  cluster_id INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
  reason TEXT NOT NULL,
  link INTEGER NOT NULL,
  PRIMARY KEY (cluster_id, reason)
) STRICT, WITHOUT ROWID;
