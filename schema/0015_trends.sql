-- What the nightly job last found in each job's history on trunk.
CREATE TABLE trend_jobs (
  job_id INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  at INTEGER NOT NULL,
  commits INTEGER NOT NULL  -- how many it looked at
) STRICT;

-- The struct TrendChange in src/model/trend.h, and where the change came.
CREATE TABLE trend_changes (
  id INTEGER PRIMARY KEY,
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  test_id INTEGER REFERENCES tests ON DELETE CASCADE,  -- null for a change in the whole job
  -- It came after the commit of the first run, and no later than that of the second.
  before_run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  commits_in_range INTEGER NOT NULL,
  kind TEXT NOT NULL,
  is_rise INTEGER NOT NULL,
  is_gradual INTEGER NOT NULL,
  is_undone INTEGER NOT NULL,
  before_commits INTEGER NOT NULL,
  before_level INTEGER NOT NULL,
  before_is_bound INTEGER NOT NULL,
  before_inferred INTEGER NOT NULL,
  after_commits INTEGER NOT NULL,
  after_level INTEGER NOT NULL,
  after_is_bound INTEGER NOT NULL,
  after_inferred INTEGER NOT NULL,
  job_percent INTEGER
) STRICT;
CREATE INDEX trend_changes_by_job ON trend_changes (job_id);
CREATE INDEX trend_changes_by_test ON trend_changes (test_id);
CREATE INDEX trend_changes_by_before_run ON trend_changes (before_run_id);
CREATE INDEX trend_changes_by_run ON trend_changes (run_id);

-- Each job's slowest tests, as of its run `run_id`.
CREATE TABLE slowest_tests (
  job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
  test_id INTEGER NOT NULL REFERENCES tests ON DELETE CASCADE,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  median_ms INTEGER NOT NULL,
  commits INTEGER NOT NULL,
  PRIMARY KEY (job_id, test_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX slowest_tests_by_test ON slowest_tests (test_id);
CREATE INDEX slowest_tests_by_run ON slowest_tests (run_id);
