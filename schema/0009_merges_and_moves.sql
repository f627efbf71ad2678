-- Decisions that do not count while their cluster is merged with `cluster_id`, whose own decisions
-- take precedence.
CREATE TABLE overridden_decisions (
  decision_id INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
  cluster_id INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
  PRIMARY KEY (decision_id, cluster_id)
) STRICT, WITHOUT ROWID;

-- Goes with last_reclustering: the failures that it moved between clusters, named by public ids.
CREATE TABLE last_moves (
  from_cluster INTEGER NOT NULL,
  to_cluster INTEGER NOT NULL,
  failures INTEGER NOT NULL
) STRICT;
