-- The last one that finished and was saved. There is at most one row.
CREATE TABLE last_reclustering (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,
  backend TEXT NOT NULL,
  signatures INTEGER NOT NULL,
  clusters INTEGER NOT NULL,
  messages_signed_again INTEGER NOT NULL,
  signatures_moved INTEGER NOT NULL,
  clusters_merged INTEGER NOT NULL,
  clusters_created INTEGER NOT NULL,
  lines_sketched INTEGER NOT NULL,
  causes_changed INTEGER NOT NULL
) STRICT;
