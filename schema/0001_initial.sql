-- Times are seconds since 1970. 64-bit hashes are stored as signed integers.

CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
) STRICT;

-- What runs are compared by: a job's name without its shard and runner, and its platform.
-- Runs that name no job share the empty key.
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  key TEXT NOT NULL,
  platform TEXT NOT NULL,
  UNIQUE (project_id, key, platform)
) STRICT;

-- A cache of the lines that a job's passing runs print, as of the run `newest_run_id`.
CREATE TABLE noise (
  job_id INTEGER PRIMARY KEY REFERENCES jobs,
  newest_run_id INTEGER NOT NULL,
  version INTEGER NOT NULL,
  sketches BLOB NOT NULL
) STRICT;

CREATE TABLE commits (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  sha TEXT NOT NULL,
  commit_time INTEGER,
  earliest_start INTEGER,
  first_arrival INTEGER NOT NULL,
  -- Running an old commit again never makes it the newest.
  trunk_order INTEGER AS (coalesce(commit_time, earliest_start, first_arrival)) STORED,
  UNIQUE (sha, project_id)
) STRICT;
CREATE INDEX commits_in_order ON commits (project_id, trunk_order);

-- One log.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL REFERENCES projects,
  identity TEXT NOT NULL UNIQUE,  -- a digest of the given fields and the text
  -- The first run with the same project, job, commit, platform and attempt; null if it is this one.
  part_of INTEGER,
  at INTEGER NOT NULL,  -- started_at, else received_at
  received_at INTEGER NOT NULL,
  file TEXT NOT NULL,
  job TEXT NOT NULL,
  job_id INTEGER NOT NULL REFERENCES jobs,
  commit_id INTEGER REFERENCES commits,
  branch TEXT NOT NULL,
  pr INTEGER,
  base TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  platform TEXT NOT NULL,
  started_at INTEGER,
  url TEXT NOT NULL,
  outcome TEXT NOT NULL,
  formats TEXT NOT NULL,  -- separated by spaces
  lines INTEGER NOT NULL,
  passed INTEGER,  -- these four are the runners' totals, or all null
  failed INTEGER,
  errors INTEGER,
  skipped INTEGER,
  unshown INTEGER NOT NULL,
  ends_early INTEGER NOT NULL,
  software TEXT,
  software_version TEXT,
  failed_command TEXT,
  failure_count INTEGER NOT NULL,
  cause INTEGER  -- an ordinal in failures
) STRICT;
CREATE INDEX runs_by_time ON runs (at);
CREATE INDEX runs_by_project ON runs (project_id, at);
CREATE INDEX runs_by_job ON runs (job_id, outcome, at);
CREATE INDEX runs_by_branch ON runs (job_id, branch) WHERE pr IS NULL;
CREATE INDEX runs_by_pr ON runs (pr, at) WHERE pr IS NOT NULL;
CREATE INDEX runs_by_commit ON runs (commit_id, job) WHERE commit_id IS NOT NULL;

CREATE TABLE run_labels (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  label TEXT NOT NULL,
  PRIMARY KEY (run_id, label)
) STRICT, WITHOUT ROWID;

-- The log's text, as independent zstd frames of whole lines.
CREATE TABLE log_frames (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  first_line INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (run_id, first_line)
) STRICT;

CREATE TABLE tests (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  name TEXT NOT NULL,
  key TEXT NOT NULL,   -- shared by its pytest, JUnit and unittest spellings
  leaf TEXT NOT NULL,  -- the key's last component, by which a shorter spelling is found
  UNIQUE (project_id, key)
) STRICT;
CREATE INDEX tests_by_leaf ON tests (leaf);
CREATE VIRTUAL TABLE test_search USING fts5 (key, content='', tokenize='trigram');

-- The results in one run of the 256 tests whose ids share `block` = id / 256. The sets are bitmaps
-- without their trailing zero bytes. A test's history is one range of this table.
CREATE TABLE results (
  block INTEGER NOT NULL,
  at INTEGER NOT NULL,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  passed BLOB NOT NULL,
  failed BLOB NOT NULL,
  skipped BLOB NOT NULL,
  -- For each passed test in order, a varint of its milliseconds plus one, or 0; empty if all are 0.
  durations BLOB NOT NULL,
  PRIMARY KEY (block, at, run_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX results_by_run ON results (run_id);

CREATE TABLE clusters (
  id INTEGER PRIMARY KEY,  -- the older, the lower
  project_id INTEGER NOT NULL REFERENCES projects,
  public_id INTEGER NOT NULL UNIQUE,
  -- The id stays with whatever signature this message has.
  founder_id INTEGER NOT NULL,
  representative INTEGER NOT NULL,  -- a signature's hash
  merged_into INTEGER REFERENCES clusters,
  -- Derived from the cluster's messages and their daily counts.
  title TEXT NOT NULL DEFAULT '',
  title_is_cut INTEGER NOT NULL DEFAULT 1,
  failures INTEGER NOT NULL DEFAULT 0,
  inferred INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX clusters_by_size ON clusters (failures, public_id);
CREATE INDEX clusters_by_project ON clusters (project_id, failures, public_id);

CREATE TABLE signatures (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL,
  site TEXT NOT NULL,
  needs_site INTEGER NOT NULL,
  cut INTEGER NOT NULL,
  cluster_id INTEGER NOT NULL REFERENCES clusters,
  UNIQUE (project_id, hash)
) STRICT;
CREATE INDEX signatures_by_cluster ON signatures (cluster_id);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  project_id INTEGER NOT NULL REFERENCES projects,
  digest TEXT NOT NULL UNIQUE,  -- of the project and the six fields below
  signature_id INTEGER REFERENCES signatures,  -- null until a failure is placed by it
  signing INTEGER,  -- the algorithm's version and the user's rules that it was signed with
  title TEXT NOT NULL,
  text TEXT NOT NULL,
  gist TEXT NOT NULL,
  location TEXT NOT NULL,
  site TEXT NOT NULL,
  parameters TEXT NOT NULL,
  cut INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_signature ON messages (signature_id, signing);

CREATE TABLE failures (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  test_id INTEGER REFERENCES tests,
  test TEXT NOT NULL,  -- as this log spells it
  message_id INTEGER NOT NULL REFERENCES messages,
  -- The message that places it: its own, or one that it borrows. Null if it is unclustered.
  basis_id INTEGER REFERENCES messages,
  inferred INTEGER NOT NULL,
  counted INTEGER NOT NULL,  -- 0 if another part of the job has this test's failure
  kind TEXT NOT NULL,
  line INTEGER NOT NULL,
  step TEXT NOT NULL,
  rerun TEXT NOT NULL,
  hint TEXT NOT NULL,
  duration_ms INTEGER,
  confidence TEXT NOT NULL,
  flaky INTEGER NOT NULL,
  tolerated INTEGER NOT NULL,
  PRIMARY KEY (run_id, ordinal)
) STRICT, WITHOUT ROWID;
CREATE INDEX failures_by_test ON failures (test_id, run_id) WHERE test_id IS NOT NULL;
CREATE INDEX failures_by_basis ON failures (basis_id, run_id) WHERE basis_id IS NOT NULL;

CREATE TABLE daily_counts (
  message_id INTEGER NOT NULL REFERENCES messages,
  day INTEGER NOT NULL,  -- since 1970, in UTC
  failures INTEGER NOT NULL,
  inferred INTEGER NOT NULL,
  PRIMARY KEY (message_id, day)
) STRICT, WITHOUT ROWID;

-- A failed run's best causes outside tests, so that it can be ranked again without parsing.
CREATE TABLE candidates (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  message_id INTEGER NOT NULL REFERENCES messages,
  kind TEXT NOT NULL,
  line INTEGER NOT NULL,
  step TEXT NOT NULL,
  hint TEXT NOT NULL,
  confidence TEXT NOT NULL,
  score INTEGER NOT NULL,  -- before known noise is taken into account
  is_noise INTEGER NOT NULL,
  rule TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (run_id, ordinal)
) STRICT, WITHOUT ROWID;

-- Failures that also passed, in the same job at the same commit. Derived from the tables above.
CREATE TABLE flakes (
  run_id INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  test_id INTEGER NOT NULL,  -- 0 outside any test
  at INTEGER NOT NULL,
  passed_run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  PRIMARY KEY (run_id, ordinal),
  FOREIGN KEY (run_id, ordinal) REFERENCES failures ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX flakes_by_test ON flakes (test_id, at);
CREATE INDEX flakes_by_time ON flakes (at);
CREATE INDEX flakes_by_pass ON flakes (passed_run_id);

-- People's decisions point to example messages, so that they outlive any clustering.
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL REFERENCES projects,
  action TEXT NOT NULL,
  value TEXT NOT NULL,
  message_id INTEGER NOT NULL REFERENCES messages,
  other_message_id INTEGER REFERENCES messages,  -- what a merge joins it to
  author TEXT NOT NULL,
  at INTEGER NOT NULL,
  undone_by TEXT,
  undone_at INTEGER
) STRICT;

CREATE TABLE quarantines (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL REFERENCES projects,
  test TEXT NOT NULL,
  in_any_module INTEGER NOT NULL,
  platforms TEXT NOT NULL,  -- separated by commas; empty for all
  message_id INTEGER REFERENCES messages,  -- of the one cluster that it covers
  reason TEXT NOT NULL,
  link TEXT NOT NULL,
  author TEXT NOT NULL,
  at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  released_by TEXT,
  released_at INTEGER
) STRICT;
