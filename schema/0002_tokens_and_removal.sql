-- Rows are never deleted: once there is one, the server needs a token for good.
CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  hash BLOB NOT NULL UNIQUE,  -- SHA-256 of the secret
  scopes TEXT NOT NULL,       -- separated by commas
  project TEXT NOT NULL,      -- empty for all; it need not exist yet
  pull_requests_only INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;

-- Removing a message or a cluster looks for what points to it.
CREATE INDEX failures_by_message ON failures (message_id);
CREATE INDEX candidates_by_message ON candidates (message_id);
CREATE INDEX clusters_by_founder ON clusters (founder_id);
CREATE INDEX clusters_by_merge ON clusters (merged_into) WHERE merged_into IS NOT NULL;
