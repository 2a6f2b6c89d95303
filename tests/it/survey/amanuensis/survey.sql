-- A survey of the tests' cache. $OLD has the defect and $FIX mends it. No clone has the commit 0badc0de.
INSERT INTO store_identity VALUES (1, '00112233445566778899aabbccddeeff');
INSERT INTO sessions VALUES ('s1', 'Survey the cache');
INSERT INTO subsystems VALUES
  ('C-1', 'Cache', 'mapped', 1, '2026-03-01 09:00:00'),
  ('M-1', 'Maths', 'adversarial', 2, '2026-03-01 09:00:00'),
  ('web ui', 'Web', 'deferred', NULL, '2026-03-01 09:00:00');
INSERT INTO explanations VALUES
  (1, 'project', 'project', 'account', 'recorded', 'A first try.'),
  (2, 'project', 'project', 'account', 'recorded', 'A small cache with some arithmetic.'),
  (3, 'subsystem', 'C-1', 'purpose', 'recorded', 'Keeps recent entries.'),
  (4, 'subsystem', 'C-1', 'account', 'recorded', 'One vector, trimmed on insert.'),
  (5, 'subsystem', 'M-1', 'purpose', 'recorded', 'Adds.'),
  (6, 'subsystem', 'M-1', 'purpose', 'withdrawn', 'It was a guess.');
INSERT INTO vocabulary_declinations VALUES ('M-1', 'Only school words.');
INSERT INTO file_ledger VALUES
  ('C-1', 'src/cache.rs', 'examined', '$FIX'),
  ('M-1', 'src/lib.rs', 'examined', '0badc0de'),
  ('ghost', '../outside.rs', NULL, NULL);
INSERT INTO concerns VALUES ('K-1', 'Can it panic?', 'active', NULL), ('K-2', NULL, 'merged', 'K-1');
INSERT INTO evidence VALUES
  (1, 'src/cache.rs', 'Cache::evict', NULL, '$OLD', 'code-verified', NULL),
  (2, 'src/cache.rs', NULL, '1-2,7', '$OLD', 'name-inferred', NULL),
  (3, 'src/cache.rs', 'the insert method', '6-11', '$OLD', 'code-verified', NULL),
  (4, 'src/cache.rs', 'Cache::purge', NULL, '$OLD', 'code-verified', NULL),
  (5, 'src/lib.rs', 'add', '1-3', '0badc0de', 'code-verified', 'a + b'),
  (6, 'src/cache.rs', 'Cache::evict', NULL, '$FIX', 'test-observed', NULL);
INSERT INTO dispositions VALUES
  ('C-1', 'K-1', 'confirmed-bug', NULL, 'code-verified', 'It did.'),
  ('M-1', 'K-1', 'ruled-out', 'src/lib.rs:add@$OLD; read it twice', 'contract-stated', 'It is too small.');
INSERT INTO disposition_evidence VALUES ('C-1', 'K-1', 2);
INSERT INTO claims VALUES
  ('order-1', 'C-1/order', 'The newest entry leaves first.', 'inference', '$FIX', '2026-03-02 10:00:00'),
  ('order-2', 'C-1/order', 'The oldest entry leaves first.', 'observation', NULL, '2026-03-03 10:00:00'),
  ('purge', 'C-1/purge', 'It can be purged.', 'hypothesis', '$FIX', '2026-03-03 10:00:00'),
  ('sum', 'M-1/sum', 'Sums may overflow.', 'inference', NULL, '2026-03-03 10:00:00');
INSERT INTO claim_evidence VALUES ('order-1', 2, 'supports'), ('order-2', 3, 'supports'), ('purge', 4, 'supports'), ('sum', 5, 'supports');
INSERT INTO claim_supersessions VALUES ('order-1', 'order-2', 'Index 0 is the oldest.', 3);
INSERT INTO claim_validity_events VALUES ('purge', 'invalidated', 'There is no such call.', 3);
INSERT INTO claim_challenge_outcomes VALUES ('order-2', 'survived', 'Looked for a second writer.', '2026-03-04 10:00:00');
INSERT INTO findings VALUES
  ('C1-1', 'C-1', 'Evicting from an empty cache panics.', 'No check.', 'HIGH', 'fixed', NULL, '2026-03-05 10:00:00'),
  ('M1-1', 'M-1', 'Sums wrap.', 'No check.', 'LOW', 'fixed', '["src/lib.rs:add@$OLD"]', '2026-03-05 10:00:00'),
  ('M1-2', 'M-1', 'There is no subtraction.', 'Nobody wrote it.', 'LOW', 'confirmed-bug', NULL, '2026-03-05 10:00:00'),
  ('M1/3', 'M-1', 'Sums are slow.', 'A loop.', 'LOW', 'ruled-out', '["src/lib.rs@$OLD"]', '2026-03-05 10:00:00');
INSERT INTO finding_evidence VALUES ('C1-1', 1, 'symptom'), ('C1-1', 6, 'fix-anchor');
INSERT INTO finding_resolution_events VALUES
  ('C1-1', 'fixed-pending-verification', 'src/cache.rs:evict', '$FIX', NULL, 'Guarded.'),
  ('C1-1', 'verified-fixed', 'src/cache.rs:evict', '$FIX', 6, 'The test passes.'),
  ('M1-1', 'verified-fixed', 'src/lib.rs', '0badc0de', 5, 'Looks right.');
INSERT INTO contradictions VALUES (1, 'M1-1', 'M1/3', 'severity-conflict', 'unresolved');
INSERT INTO carried_findings VALUES (1, 'X-1', 'older', 'Keys collide.', 'MEDIUM'), (2, 'X-2', 'older', 'It panics.', 'HIGH');
INSERT INTO carried_finding_outcomes VALUES (2, 'successor-finding', 'C1-1', 'Found again.');
INSERT INTO seams VALUES ('S-1', 'entries', 'C-1', 'web ui', 'fan-out');
INSERT INTO vocabulary VALUES ('evict', 'To drop an entry.', 'It happens on insert.', 'C-1', 'src/cache.rs:evict@$FIX');
INSERT INTO field_notes VALUES
  (1, 'anomaly', 'The limit is 8.', 'src/cache.rs:insert@$OLD', 'open'), (2, 'pattern', 'No locks.', 'C-1', 'dismissed');
