-- A project's CODEOWNERS. A new one gets a new id, by which caches know that theirs is stale.
CREATE TABLE code_owners (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL UNIQUE REFERENCES projects,
  author TEXT NOT NULL,
  at INTEGER NOT NULL,
  is_fetched INTEGER NOT NULL,  -- from GitHub, rather than uploaded
  owners TEXT NOT NULL,  -- all that the text names, separated by spaces
  text TEXT NOT NULL,
  paths TEXT NOT NULL  -- of the repository's files, one a line; empty if they are not known
) STRICT;
