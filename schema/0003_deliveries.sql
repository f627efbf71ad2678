-- Work with other systems that must outlive a restart.
CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  payload TEXT NOT NULL,
  state TEXT NOT NULL,  -- pending, done or failed
  -- Goes up each time it is asked for again, so that work already under way does not settle it.
  generation INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  at INTEGER NOT NULL,  -- when it is due, or else when it was settled
  note TEXT NOT NULL,
  UNIQUE (kind, subject)
) STRICT;
CREATE INDEX deliveries_by_state ON deliveries (state, kind, at);
