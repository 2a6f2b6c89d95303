-- The survey's tables, each row derived from one entity, and the public views over them.
-- The values in each CHECK are those of contracts/conspectus-vocabulary.json.

CREATE TABLE subsystems (
  id TEXT NOT NULL PRIMARY KEY,
  name TEXT,
  status TEXT NOT NULL CHECK (status IN
    ('unmapped', 'scoping', 'structural', 'concerns', 'adversarial', 'mapped', 'deferred')),
  layer TEXT,
  priority INTEGER
) WITHOUT ROWID;

CREATE TABLE ledger (
  id TEXT NOT NULL PRIMARY KEY,
  subsystem_id TEXT NOT NULL,
  file_path TEXT NOT NULL,
  classification TEXT NOT NULL CHECK (classification IN
    ('candidate', 'examined', 'deferred-with-reason', 'generated-ignore', 'vendor-ignore', 'irrelevant')),
  why_in_scope TEXT,
  reason TEXT,
  examined_blob TEXT,
  examined_sha TEXT
) WITHOUT ROWID;
CREATE INDEX ledger_by_subsystem ON ledger (subsystem_id, file_path);
CREATE INDEX ledger_by_path ON ledger (file_path);

-- The ledger rows that the last reconciliation found changed or absent, with the blob then examined.
CREATE TABLE reconciled_files (
  id TEXT NOT NULL,
  ledger_id TEXT NOT NULL,
  is_absent INTEGER NOT NULL,
  examined_blob TEXT,
  PRIMARY KEY (ledger_id, id)
) WITHOUT ROWID;

CREATE TABLE concerns (
  id TEXT NOT NULL PRIMARY KEY,
  category TEXT,
  probe TEXT,
  is_retired INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE dispositions (
  id TEXT NOT NULL PRIMARY KEY,
  subsystem_id TEXT NOT NULL,
  concern_code TEXT NOT NULL,
  classification TEXT CHECK (classification IN
    ('confirmed-bug', 'confirmed-acceptable', 'ruled-out', 'out-of-scope', 'unresolved-competition')),
  evidence_quality TEXT CHECK (evidence_quality IN
    ('code-verified', 'runtime-observed', 'contract-stated', 'test-observed', 'config-asserted',
     'doc-asserted', 'comment-asserted', 'name-inferred', 'pattern-matched')),
  linchpin_dependent INTEGER NOT NULL,
  rationale TEXT,
  pass_type TEXT CHECK (pass_type IN ('onboarding', 'survey', 'adversarial', 'refresh')),
  ref_sha TEXT,
  contested INTEGER NOT NULL
);
CREATE INDEX dispositions_by_subsystem ON dispositions (subsystem_id, concern_code);

CREATE TABLE evidence (
  id TEXT NOT NULL PRIMARY KEY,
  file_path TEXT,
  symbol TEXT,
  start_line INTEGER,
  end_line INTEGER,
  kind TEXT CHECK (kind IN
    ('code-verified', 'runtime-observed', 'contract-stated', 'test-observed', 'config-asserted',
     'doc-asserted', 'comment-asserted', 'name-inferred', 'pattern-matched')),
  ref_sha TEXT,
  blob_id TEXT,
  uncommitted INTEGER NOT NULL,
  note TEXT,
  recorded_at TEXT,
  recorded_by TEXT
) WITHOUT ROWID;
CREATE INDEX evidence_by_path ON evidence (file_path);
CREATE INDEX evidence_by_blob ON evidence (blob_id);

-- Which entity cites which evidence. It is `judged` if its drift puts the entity in doubt.
CREATE TABLE evidence_links (
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  evidence_id TEXT NOT NULL,
  judged INTEGER NOT NULL,
  PRIMARY KEY (kind, id, evidence_id)
) WITHOUT ROWID;
CREATE INDEX evidence_links_by_evidence ON evidence_links (evidence_id, judged);

CREATE TABLE claims (
  id TEXT NOT NULL PRIMARY KEY,
  claim_key TEXT NOT NULL,
  subsystem_id TEXT,
  subject_type TEXT,
  subject_id TEXT,
  statement TEXT,
  epistemic_kind TEXT CHECK (epistemic_kind IN
    ('observation', 'inference', 'hypothesis', 'open-question', 'direct-intent', 'inferred-intent',
     'decision')),
  state TEXT NOT NULL CHECK (state IN ('current', 'superseded', 'invalidated')),
  challenges INTEGER NOT NULL,
  last_challenge TEXT CHECK (last_challenge IN ('survived', 'overturned', 'superseded')),
  contested INTEGER NOT NULL,
  ref_sha TEXT,
  recorded_at TEXT,
  recorded_by TEXT
);
CREATE INDEX claims_by_key ON claims (claim_key, state);
CREATE INDEX claims_by_subsystem ON claims (subsystem_id, state);
CREATE INDEX claims_by_subject ON claims (subject_id) WHERE subject_id IS NOT NULL;

CREATE TABLE findings (
  id TEXT NOT NULL PRIMARY KEY,
  subsystem_id TEXT,
  severity TEXT CHECK (severity IN ('CRITICAL', 'HIGH', 'MEDIUM', 'LOW')),
  state TEXT NOT NULL CHECK (state IN
    ('open', 'accepted', 'ruled-out', 'fixed-pending-verification', 'verified-fixed')),
  symptom TEXT,
  root_cause TEXT,
  duplicate_of TEXT,
  fix_sha TEXT,
  regressions INTEGER NOT NULL,
  challenges INTEGER NOT NULL,
  contested INTEGER NOT NULL,
  ref_sha TEXT,
  recorded_at TEXT,
  recorded_by TEXT
);
CREATE INDEX findings_by_subsystem ON findings (subsystem_id, state);
CREATE INDEX findings_by_file_name ON findings (id COLLATE NOCASE);

CREATE TABLE seams (
  id TEXT NOT NULL PRIMARY KEY,
  shared_object TEXT,
  party_a TEXT,
  party_b TEXT
) WITHOUT ROWID;

CREATE TABLE terms (
  id TEXT NOT NULL PRIMARY KEY,
  gloss TEXT
) WITHOUT ROWID;
CREATE INDEX terms_in_any_case ON terms (id COLLATE NOCASE);

CREATE TABLE term_subsystems (
  id TEXT NOT NULL,
  subsystem_id TEXT NOT NULL,
  PRIMARY KEY (id, subsystem_id)
) WITHOUT ROWID;
CREATE INDEX term_subsystems_by_subsystem ON term_subsystems (subsystem_id);

CREATE TABLE field_notes (
  id TEXT NOT NULL PRIMARY KEY,
  category TEXT,
  observation TEXT,
  file_path TEXT,
  is_resolved INTEGER NOT NULL,
  recorded_at TEXT
);
CREATE INDEX field_notes_by_path ON field_notes (file_path);

CREATE TABLE contradictions (
  id TEXT NOT NULL PRIMARY KEY,
  a_kind TEXT,
  a TEXT,
  b_kind TEXT,
  b TEXT,
  resolution TEXT CHECK (resolution IN ('a-supersedes-b', 'b-supersedes-a', 'scope-distinction')),
  recorded_at TEXT
) WITHOUT ROWID;
CREATE INDEX contradictions_by_a ON contradictions (a);
CREATE INDEX contradictions_by_b ON contradictions (b);

CREATE TABLE carried (
  id TEXT NOT NULL PRIMARY KEY,
  source_subsystem_id TEXT,
  severity TEXT CHECK (severity IN ('CRITICAL', 'HIGH', 'MEDIUM', 'LOW')),
  outcome TEXT CHECK (outcome IN ('successor-finding', 'ruled-out', 'repaired', 'archived-terminal'))
) WITHOUT ROWID;

CREATE TABLE sessions (
  id TEXT NOT NULL PRIMARY KEY,
  actor TEXT,
  holder TEXT,
  intent TEXT,
  started_at TEXT,
  ended_at TEXT
) WITHOUT ROWID;
CREATE INDEX open_sessions ON sessions (holder) WHERE ended_at IS NULL;

CREATE VIEW finding_state_current AS
SELECT f.id AS finding_id, f.subsystem_id, f.severity, f.state AS resolution_state,
  f.symptom, f.root_cause,
  coalesce(s.status, '') NOT IN ('concerns', 'adversarial', 'mapped') AS provisional,
  f.duplicate_of, f.fix_sha, f.regressions, f.challenges,
  (SELECT count(*) FROM evidence_links l WHERE l.kind = 'finding' AND l.id = f.id) AS evidence_count,
  f.contested, f.ref_sha, f.recorded_at, f.recorded_by
FROM findings f LEFT JOIN subsystems s ON s.id = f.subsystem_id;

CREATE VIEW file_standing AS
SELECT file_path, subsystem_id, classification, standing,
  CASE WHEN min(standing) OVER owners = max(standing) OVER owners THEN standing ELSE 'mixed' END
    AS joint_standing,
  count(*) OVER owners AS owner_count,
  why_in_scope, reason, examined_sha, examined_blob
FROM (
  SELECT l.*,
    CASE
      WHEN l.classification IN ('generated-ignore', 'vendor-ignore', 'irrelevant') THEN 'excluded'
      WHEN r.is_absent THEN 'absent'
      WHEN l.classification <> 'examined' THEN 'scoped-unread'
      WHEN r.ledger_id IS NOT NULL THEN 'examined-stale'
      ELSE 'examined'
    END AS standing
  FROM ledger l LEFT JOIN reconciled_files r ON r.ledger_id = l.id AND r.examined_blob IS l.examined_blob
)
WINDOW owners AS (PARTITION BY file_path);

CREATE VIEW claims_current AS
SELECT c.id AS claim_id, c.claim_key, c.subsystem_id, c.subject_type, c.subject_id, c.statement,
  c.epistemic_kind, c.challenges, c.last_challenge,
  (SELECT count(*) FROM evidence_links l WHERE l.kind = 'claim' AND l.id = c.id) AS evidence_count,
  c.contested, c.ref_sha, c.recorded_at, c.recorded_by
FROM claims c WHERE c.state = 'current';

CREATE VIEW evidence_current AS
SELECT e.id AS evidence_id, e.file_path, e.symbol, e.start_line, e.end_line, e.kind, e.ref_sha, e.blob_id,
  e.uncommitted, e.note,
  (SELECT count(*) FROM evidence_links l WHERE l.evidence_id = e.id AND l.judged) AS supports,
  e.recorded_at, e.recorded_by
FROM evidence e;

CREATE VIEW concern_coverage AS
SELECT s.id AS subsystem_id, c.id AS concern_code, c.category, d.classification, d.evidence_quality,
  d.linchpin_dependent, d.rationale, d.pass_type,
  (SELECT count(*) FROM evidence_links l WHERE l.kind = 'disposition' AND l.id = d.id) AS evidence_count,
  d.contested, d.ref_sha
FROM subsystems s CROSS JOIN concerns c
LEFT JOIN dispositions d ON d.subsystem_id = s.id AND d.concern_code = c.id
WHERE NOT c.is_retired;
