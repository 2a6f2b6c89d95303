// The test project's site in both forms, and the queries that every browser must answer.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { PROGRAM, environment, makeProject } from "./project.js";

/** What is typed in the search box, and how the first match starts. @type {[string, string][]} */
export const SEARCHES = [
  ["Why do we retry POSTs?", "Should a POST be retried?"],
  ["decision.lru", "Evict the least recently used entry"],
  ["#hot path", "Evict the oldest entry first"],
  ["HIGH", "A few large responses"],
  ["what hung?", "A silent upstream"],
];

/** The address of a filtered list, and its one row. @type {[string, string][]} */
export const FILTERS = [
  ["records.html#text=why+do+we+retry%3F", "Should a POST be retried?"],
  ["findings.html#severity=HIGH", "A few large responses exhaust the worker's memory."],
  ["records.html#text=constraint.memory+container", "A worker has 256 MiB"],
  ["findings.html#text=no-timeout", "A silent upstream hangs the caller for ever."],
  ["records.html#text=hot+path+zebra", "Evict the oldest entry first"],
];

/** Writes the site and serves it, until the file's tests end. */
export async function openSites() {
  const home = mkdtempSync(join(tmpdir(), "fieldbook-browser-"));
  const { root, fieldbook } = makeProject(home);
  fieldbook("view --out ../site");
  const server = spawn(PROGRAM, ["view", "--port", "0"], { cwd: root, env: environment(home), stdio: ["ignore", "pipe", "inherit"] });
  after(() => {
    server.kill();
    rmSync(home, { recursive: true });
  });
  const [announcement] = await once(createInterface(server.stdout), "line");
  /** @type {Record<string, string>} */
  const sites = { served: JSON.parse(announcement).url, "from disk": pathToFileURL(join(home, "site/")).href };
  return { sites, fieldbook };
}
