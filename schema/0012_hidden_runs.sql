-- A large run is stored and removed in many transactions. Meanwhile it is listed here, and readers
-- see none of it. There is one such job at a time, so all rows have the same reason.
CREATE TABLE hidden_runs (
  id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  reason TEXT NOT NULL,  -- storing, erased or expired
  -- The day whose counts include the run's remaining failures; null if those counts are to stay.
  day INTEGER,
  -- While storing: rows from these ids on may have been added for the run.
  first_new_message INTEGER,
  first_new_test INTEGER,
  -- When erased: the first remaining run of its try, whose parts take over its counts.
  first_remaining_part INTEGER,
  -- Whether the search index has yet to be rid of the names of removed tests.
  has_removed_tests INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The part of each cluster's size that is due to hidden runs. It has no effect without one.
CREATE TABLE hidden_sizes (
  cluster_id INTEGER PRIMARY KEY,
  failures INTEGER NOT NULL,
  inferred INTEGER NOT NULL,
  former_title TEXT  -- while storing: the cluster's title without them
) STRICT;

-- What a removal has still to do: messages to remove unless a run has them, and clusters whose
-- title came from a removed message.
CREATE TABLE messages_to_check (
  id INTEGER PRIMARY KEY
) STRICT;
CREATE TABLE clusters_to_retitle (
  id INTEGER PRIMARY KEY
) STRICT;

-- Removing a message looks for what points to it.
CREATE INDEX decisions_by_message ON decisions (message_id);
CREATE INDEX decisions_by_other_message ON decisions (other_message_id)
  WHERE other_message_id IS NOT NULL;
CREATE INDEX quarantines_by_message ON quarantines (message_id) WHERE message_id IS NOT NULL;

-- Known noise used to outlive the runs that it was learnt from.
DELETE FROM noise WHERE newest_run_id NOT IN (SELECT id FROM runs);
