-- Where the steps of a run's log begin. A run that an older release stored gets its row when its
-- outline is first asked for.
CREATE TABLE outlines (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  parser_version INTEGER NOT NULL,
  steps TEXT NOT NULL  -- for each step, a line with its line number, a space and its name
) STRICT;
