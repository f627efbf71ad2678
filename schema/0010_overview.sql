-- The messages that occurred in a period, among which are those of its new clusters.
CREATE INDEX daily_counts_by_day ON daily_counts (day);

-- The state of trunk: a job's runs at one commit, and the commits at which it last failed.
CREATE INDEX branch_runs_by_commit ON runs (job_id, commit_id)
  WHERE pr IS NULL AND commit_id IS NOT NULL;
CREATE INDEX failed_branch_runs ON runs (job_id, branch, at)
  WHERE pr IS NULL AND commit_id IS NOT NULL AND outcome = 'failed';

-- The latest failures that match one of the overview's filters.
CREATE INDEX failing_runs_by_job ON runs (job, at) WHERE failure_count > 0;
CREATE INDEX failing_runs_by_branch ON runs (branch, at) WHERE failure_count > 0;
CREATE INDEX failing_runs_by_platform ON runs (platform, at) WHERE failure_count > 0;

-- A pasted message is looked up as it stands, before its words are.
CREATE INDEX messages_by_title ON messages (title);
