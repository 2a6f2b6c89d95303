// A small repository with a base that has one of everything, made through the real program.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROGRAM = process.env.FIELDBOOK_BIN ?? fileURLToPath(new URL("../../target/debug/fieldbook", import.meta.url));

/** Would set `window.ran`, or add an element, if any page took it for markup. */
export const HOSTILE = `"><script>window.ran=1</script><img src=x onerror="window.ran=1"> | [x](javascript:window.ran=1)`;

const CACHE = `use std::collections::VecDeque;

/// Keeps the most recent responses.
pub struct Cache {
    entries: VecDeque<(String, Vec<u8>)>,
    limit: usize,
}

impl Cache {
    pub fn insert(&mut self, key: &str, body: Vec<u8>) {
        self.entries.push_back((key.to_owned(), body));
        if self.entries.len() > self.limit {
            self.evict();
        }
    }

    fn evict(&mut self) {
        let (key, _) = self.entries.pop_front().unwrap();
        log::debug!("evicted <{key}>");
    }
}
`;

const CLIENT = `import time


def fetch(session, url, attempts=3):
    """Tries again after a failure."""
    for attempt in range(attempts):
        response = session.get(url)
        if response.ok:
            return response
        time.sleep(2**attempt)


def close(session):
    session.close()
`;

/** The environment of a user who has no configuration. @param {string} home */
export const environment = (home) => ({ PATH: process.env.PATH, HOME: home, FIELDBOOK_ACTOR: "agent:test", GIT_CONFIG_NOSYSTEM: "1" });

/**
 * Makes the project in a folder under `home`, whose name is too long for a phone.
 * @param {string} home
 */
export function makeProject(home) {
  const root = join(home, "harbour-logistics-platform-backend-services");
  /** @type {(program: string, args: string[], input?: object) => string} */
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd: root, env: environment(home), input: JSON.stringify(input) ?? "", encoding: "utf8", stdio: "pipe" });
  /** @type {(args: string, input?: object) => string} */
  const fieldbook = (args, input) => run(PROGRAM, args.split(" "), input);
  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  /** @type {(path: string, from: string, to: string) => void} */
  const edit = (path, from, to) => write(path, readFileSync(join(root, path), "utf8").replace(from, to));

  write("src/cache.rs", CACHE);
  write("src/net/client.py", CLIENT);
  for (const path of ["README.md", "src/main.rs", "src/net/Pool #2.py", "vendor/lib.c"]) write(path, `// ${path}\n`);
  for (const args of ["init -q", "config user.name Test", "config user.email test@example.org", "add .", "commit -qm start"]) {
    run("git", args.split(" "));
  }

  const [evict, insert] = ["evict", "insert"].map((symbol) => ({ file_path: "src/cache.rs", symbol }));
  const [fetch, close] = ["fetch", "close"].map((symbol) => ({ file_path: "src/net/client.py", symbol }));
  const anchors = [{ file: "src/cache.rs", symbol: "evict" }];
  fieldbook("write constraint", { slug: "memory", title: "A worker has 256 MiB", why: "The smallest container.", stale_after: "2020-01-01" });
  fieldbook("write-decision", { slug: "lru", title: "Evict the least recently used entry", why: "It is the usual choice." });
  fieldbook("write-decision", {
    slug: "fifo",
    title: "Evict the oldest entry first",
    why: "Entries are read once, soon after the café's batch job writes them.",
    alternative: "LRU, which takes a write lock on every read.",
    supersedes: ["decision.lru"],
    relatedConceptIds: ["constraint.memory"],
    tags: ["cache", "hot path"],
    anchors,
  });
  fieldbook("write open-question", {
    slug: "retries",
    title: "Should a POST be retried?",
    why: "It may not be idempotent.",
    relatedConceptIds: ["decision.fifo"],
    anchors: [{ file: fetch?.file_path, symbol: "fetch" }, { file: "src/net" }],
  });
  fieldbook("write constraint", {
    slug: "deadline",
    title: "No streamed request",
    why: "It holds its connection.",
    anchors: [{ file: "src/**/*.py" }],
    checks: [{ paths: ["src/**"], pattern: "stream=True", max: 0 }],
    links: [{ target: "constraint.memory", rel: "depends_on" }],
  });
  fieldbook("write constraint", { slug: "more", title: "A worker has 1 GiB", why: "Larger machines.", status: "proposed", supersedes: ["constraint.memory"] });
  fieldbook("record-narrative", { section: "overview", body: "A **proxy** that keeps recent responses in memory." });
  fieldbook("write fact", {
    slug: "hostile",
    title: `Markup ${HOSTILE}`,
    why: HOSTILE,
    tags: [HOSTILE],
    sources: [{ id: "a", resource: "javascript:window.ran=1" }],
    sections: { Claim: `${HOSTILE}\n\n| a |\n|--:|\n| ![far](https://example.org/a.png) |` },
  });

  fieldbook("upsert-subsystem", { id: "cache", name: "Cache", purpose: "Keeps recent responses in memory." });
  fieldbook("upsert-subsystem", { id: "NET", name: "Network client", purpose: "Fetches from upstream, with retries." });
  fieldbook("add-files-to-scope", { subsystem_id: "cache", files: [{ file_path: "src/cache.rs", why_in_scope: "The whole cache." }] });
  fieldbook("add-files-to-scope", { subsystem_id: "NET", files: [{ file_path: "src/net/*" }, { file_path: "vendor/lib.c", classification: "vendor-ignore" }] });
  fieldbook("update-file-classification", { subsystem_id: "cache", file_path: "src/cache.rs", classification: "examined" });
  fieldbook("update-file-classification", { subsystem_id: "NET", file_path: "src/net/client.py", classification: "examined" });
  fieldbook("add-claim", { claim_id: "order", subsystem_id: "cache", epistemic_kind: "observation", statement: "Entries leave in the order in which they came.", citations: [evict] });
  fieldbook("define-term", { term: "entry", gloss: "One cached response.", subsystem_id: "cache", citations: [insert] });
  fieldbook("record-narrative", { subsystem_id: "cache", section: "structure", body: "One queue, trimmed by `evict`." });
  fieldbook("update-subsystem-status", { id: "cache", status: "concerns" });
  fieldbook("add-concern", { code: "growth", probe: "Can anything grow without bound?" });
  fieldbook("set-disposition", { subsystem_id: "cache", concern_code: "growth", classification: "confirmed-bug", rationale: "The limit counts entries, not bytes.", citations: [insert] });
  fieldbook("upsert-seam", { id: "bodies", shared_object: "Response bodies", party_a: "NET", party_b: "cache", a_writes: "Each body once.", b_reads: "Its length." });
  fieldbook("add-finding", { finding_id: "F-1", subsystem_id: "cache", severity: "HIGH", symptom: "A few large responses exhaust the worker's memory.", root_cause: "`insert` bounds the number of entries, not their size.", citations: [insert] });
  fieldbook("add-finding", { finding_id: "no-timeout", subsystem_id: "NET", severity: "MEDIUM", symptom: "A silent upstream hangs the caller for ever.", root_cause: "`session.get` is given no timeout.", citations: [fetch] });
  fieldbook("add-finding", { finding_id: "hostile", severity: "LOW", symptom: `Markup ${HOSTILE}`, root_cause: HOSTILE, citations: [{ ...close, note: HOSTILE }] });
  fieldbook("record-challenge", { finding_id: "F-1", challenge: "Looked for a size check in the callers; there is none.", outcome: "survived" });
  fieldbook("update-finding-status", { finding_id: "hostile", status: "confirmed-acceptable", resolution_note: HOSTILE });
  fieldbook("add-field-note", { category: "anomaly", observation: "`fetch` returns nothing after its last attempt.", location: "src/net/client.py" });
  fieldbook("add-contradiction", { a: "F-1", b: "order", conflict_type: "They disagree on what bounds the cache." });

  fieldbook("edit fact.hostile", { why: `Edited ${HOSTILE}` });

  edit("src/net/client.py", "session.get(url)", "session.get(url, stream=True)");
  return { root, fieldbook };
}
