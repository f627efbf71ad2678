-- How each run's log was last read. A run with no row was read by parser version 1.
CREATE TABLE readings (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  parser_version INTEGER NOT NULL,
  given_outcome TEXT NOT NULL  -- by the upload, or unknown
) STRICT;

-- A scope holds for the run's failures from `first_ordinal` up to the next row's.
CREATE TABLE scopes (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  first_ordinal INTEGER NOT NULL,
  scope TEXT NOT NULL,
  PRIMARY KEY (run_id, first_ordinal)
) STRICT, WITHOUT ROWID;

-- These two hold the structs of the same names in include/faultline/report.h.
CREATE TABLE early_stops (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  scope TEXT NOT NULL,
  line INTEGER NOT NULL,
  failure_line INTEGER NOT NULL,
  planned INTEGER NOT NULL,
  not_run INTEGER NOT NULL,
  PRIMARY KEY (run_id, ordinal)
) STRICT, WITHOUT ROWID;

CREATE TABLE unlisted_errors (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  line INTEGER NOT NULL,
  text TEXT NOT NULL,
  confidence TEXT NOT NULL,
  test TEXT NOT NULL,
  times INTEGER NOT NULL,
  PRIMARY KEY (run_id, ordinal)
) STRICT, WITHOUT ROWID;

-- Messages that an earlier reading of the run had and the latest has not. They still belong to the
-- run, so that deleting it erases them, until the nightly job has removed them.
CREATE TABLE replaced_messages (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  message_id INTEGER NOT NULL REFERENCES messages,
  -- The message that the same failure has now, if it is still there.
  successor_id INTEGER REFERENCES messages ON DELETE SET NULL,
  PRIMARY KEY (run_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX replaced_by_message ON replaced_messages (message_id);
CREATE INDEX replaced_by_successor ON replaced_messages (successor_id);

-- Goes with last_reclustering. There is at most one row.
CREATE TABLE last_rereading (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  runs_read_again INTEGER NOT NULL
) STRICT;

-- This cache may have been learnt from pull requests.
DELETE FROM noise;
