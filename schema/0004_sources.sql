-- The files that a backfill has stored, so that the next one need not parse them.
CREATE TABLE sources (
  key TEXT NOT NULL,  -- the backfill's own digest of a file's path, size, time and run fields
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (key, run_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX sources_by_run ON sources (run_id);
