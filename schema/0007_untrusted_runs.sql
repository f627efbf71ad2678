-- The runs that came with a pull-request token. They are no evidence for other changes.
CREATE TABLE untrusted_runs (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE
) STRICT;
