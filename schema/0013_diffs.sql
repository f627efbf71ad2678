-- What a commit changed since its first parent or, for a pull request, since its base.
CREATE TABLE diffs (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  -- The head of the range that it came with. It is kept as long as that commit has a run.
  head_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
  is_pull_request INTEGER NOT NULL,
  sha TEXT NOT NULL,
  parent TEXT NOT NULL,
  author TEXT NOT NULL,
  subject TEXT NOT NULL
) STRICT;
CREATE INDEX diffs_by_sha ON diffs (project_id, is_pull_request, sha);
CREATE INDEX diffs_by_head ON diffs (head_id);

CREATE TABLE diff_files (
  diff_id INTEGER NOT NULL REFERENCES diffs ON DELETE CASCADE,
  path TEXT NOT NULL,
  definitions TEXT NOT NULL,  -- one per line
  edits TEXT NOT NULL,        -- "line added removed", one per line
  PRIMARY KEY (diff_id, path)
) STRICT, WITHOUT ROWID;
