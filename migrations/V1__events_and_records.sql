-- Primary tables. REPLACE fires no delete trigger, so each has a guard before insert, and no key but the
-- one that the guard checks: store_identity has no rowid, and that of events is its seq.

CREATE TABLE store_identity (
  singleton INTEGER PRIMARY KEY CHECK (singleton = 1),
  store_generation TEXT NOT NULL CHECK (length(store_generation) = 32)
) WITHOUT ROWID;

CREATE TRIGGER store_identity_no_replace BEFORE INSERT ON store_identity
WHEN EXISTS (SELECT 1 FROM store_identity)
BEGIN SELECT RAISE(ABORT, 'the store identity is minted once'); END;

CREATE TRIGGER store_identity_no_update BEFORE UPDATE ON store_identity
BEGIN SELECT RAISE(ABORT, 'the store identity is minted once'); END;

CREATE TRIGGER store_identity_no_delete BEFORE DELETE ON store_identity
BEGIN SELECT RAISE(ABORT, 'the store identity is minted once'); END;

CREATE TABLE events (
  seq INTEGER PRIMARY KEY CHECK (seq > 0), -- the order of arrival in this file; it never reaches the text
  id TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  operation TEXT NOT NULL,
  concept_id TEXT NOT NULL,
  target TEXT,
  store TEXT,
  sha256 TEXT NOT NULL,
  line TEXT NOT NULL -- byte for byte as it stood in the log
);

CREATE INDEX events_by_id ON events (id);

-- Always empty. SQLite allows no blob writes, which fire no trigger, to a table with an index on an expression.
CREATE INDEX events_no_blob_writes ON events (-seq) WHERE seq < 0;

CREATE TRIGGER events_no_replace BEFORE INSERT ON events
WHEN EXISTS (SELECT 1 FROM events WHERE seq = NEW.seq)
BEGIN SELECT RAISE(FAIL, 'events are append-only'); END;

CREATE TRIGGER events_no_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

CREATE TRIGGER events_no_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

-- The CHECKs below use OR, because for IN SQLite builds a table each time that a statement runs.

-- Local tables: what this checkout's text held when it was last taken in.

CREATE TABLE local_state (
  singleton INTEGER PRIMARY KEY CHECK (singleton = 1),
  derivation INTEGER NOT NULL, -- which rules made the derived tables
  files_digest INTEGER NOT NULL -- the XOR of every signature in log_files and record_files
);

CREATE TABLE log_files (
  source INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  signature INTEGER NOT NULL
);

CREATE TABLE held (
  seq INTEGER NOT NULL,
  source INTEGER NOT NULL,
  fingerprint INTEGER NOT NULL,
  PRIMARY KEY (seq, source)
) WITHOUT ROWID;

CREATE INDEX held_by_source ON held (source, seq, fingerprint);

CREATE TABLE other_lines (
  source INTEGER NOT NULL,
  number INTEGER NOT NULL,
  text TEXT NOT NULL,
  fault TEXT, -- null for another tool's entry, which has the columns below
  at TEXT,
  actor TEXT,
  operation TEXT,
  concept_id TEXT,
  target TEXT,
  PRIMARY KEY (source, number)
);

CREATE INDEX other_lines_at_fault ON other_lines (source, number) WHERE fault IS NOT NULL;

CREATE TABLE record_files (
  concept_id TEXT PRIMARY KEY,
  signature INTEGER NOT NULL,
  state TEXT NOT NULL CHECK (
    state = 'clean' OR state = 'working' OR state = 'stale' OR state = 'conflicted'
    OR state = 'unreadable'
  ),
  recheck INTEGER NOT NULL, -- its record has changed, or it was too fresh for its signature to be trusted
  fault TEXT,
  fault_line INTEGER,
  fields TEXT -- the working copy
) WITHOUT ROWID;

CREATE INDEX record_files_to_recheck ON record_files (recheck) WHERE recheck;

CREATE INDEX record_files_unclean ON record_files (state) WHERE state <> 'clean';

-- Derived tables: a function of the held events and the working copies.

CREATE TABLE visible (
  seq INTEGER PRIMARY KEY,
  is_unknown INTEGER NOT NULL, -- it has a key or an operation of a later release
  has_twin INTEGER NOT NULL -- a different line with the same id is held too
);

CREATE INDEX visible_remarkable ON visible (is_unknown, has_twin) WHERE is_unknown OR has_twin;

CREATE TABLE entities (
  row INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  subsystem_id TEXT,
  heads TEXT,
  sides TEXT, -- null unless contested
  fields TEXT, -- null until a visible event creates it
  UNIQUE (kind, id)
);

CREATE INDEX entities_by_subsystem ON entities (kind, subsystem_id, id) WHERE subsystem_id IS NOT NULL;

CREATE INDEX entities_contested ON entities (kind, id) WHERE sides IS NOT NULL;

CREATE TABLE touches (
  entity INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  PRIMARY KEY (entity, seq)
) WITHOUT ROWID;

CREATE TABLE records (
  concept_id TEXT PRIMARY KEY,
  type TEXT NOT NULL,
  title TEXT,
  description TEXT,
  status TEXT NOT NULL CHECK (
    status = 'draft' OR status = 'proposed' OR status = 'accepted' OR status = 'open'
    OR status = 'resolved' OR status = 'rejected' OR status = 'superseded'
  ),
  standing TEXT NOT NULL CHECK (
    standing = 'current' OR standing = 'open' OR standing = 'unsettled' OR standing = 'rejected'
    OR standing = 'superseded'
  ),
  stale_after TEXT,
  generated_at TEXT,
  generated_by TEXT,
  verifications INTEGER NOT NULL,
  tokens INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE record_refs (
  concept_id TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (
    kind = 'supersedes' OR kind = 'superseded-by' OR kind = 'anchor' OR kind = 'source'
    OR kind = 'link' OR kind = 'tag'
  ),
  target TEXT NOT NULL,
  symbol TEXT NOT NULL, -- an anchor's symbol, or empty
  PRIMARY KEY (concept_id, kind, target, symbol)
) WITHOUT ROWID;

CREATE INDEX record_refs_by_target ON record_refs (kind, target);

CREATE VIRTUAL TABLE search_index USING fts5 (title, summary, body, facets, tokenize = 'porter ascii');

-- Every word that was ever indexed. Under its row, search_grams has its stem and its fragments.
CREATE TABLE search_words (row INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE);

CREATE VIRTUAL TABLE search_grams USING fts5 (
  grams, content = '', detail = none, columnsize = 0, tokenize = 'porter ascii'
);

-- Required views.

CREATE VIEW records_current AS
SELECT r.concept_id, r.type, r.title, r.status, r.standing, r.description, r.stale_after,
  r.generated_at, r.generated_by, r.verifications, r.tokens,
  (SELECT s.target FROM record_refs s WHERE s.concept_id = r.concept_id AND s.kind = 'superseded-by')
    AS superseded_by,
  EXISTS (SELECT 1 FROM entities e WHERE e.kind = 'record' AND e.id = r.concept_id AND e.sides IS NOT NULL)
    AS contested,
  coalesce((SELECT f.state FROM record_files f WHERE f.concept_id = r.concept_id), 'absent') AS file_state
FROM records r;

CREATE VIEW event_log AS
SELECT e.id AS event_id, e.at, e.actor, e.operation, e.concept_id, e.target,
  e.store AS store_generation, e.line
FROM visible v JOIN events e USING (seq)
UNION ALL
SELECT DISTINCT NULL, at, actor, operation, concept_id, target, NULL, text
FROM other_lines WHERE fault IS NULL;
