-- The globs of each check and each glob anchor, so that a path can be asked what covers it.
CREATE TABLE scopes (
  kind TEXT NOT NULL CHECK (kind IN ('claim', 'record')),
  id TEXT NOT NULL,
  source TEXT NOT NULL CHECK (source IN ('anchor', 'check')),
  paths TEXT NOT NULL, -- a JSON list; empty for a check that cannot be read
  exceptions TEXT NOT NULL, -- a JSON list
  is_live INTEGER NOT NULL,
  PRIMARY KEY (id, kind, source, paths, exceptions)
) WITHOUT ROWID;
