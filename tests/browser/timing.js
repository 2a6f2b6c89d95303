// Times the site in headless Chromium, on the project that is named: one that scripts/benchmark has left.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { PROGRAM, environment } from "./project.js";

/** @typedef {import("playwright-core").Page} Page */

const ROUNDS = 5;

/**
 * One visit. Each step ends when its result is on the page.
 * @param {Page} page
 * @param {string} site
 * @returns {[string, () => Promise<unknown>][]}
 */
function steps(page, site) {
  /** @param {string} address @param {string} shown */
  const open = (address, shown) => () => page.goto(site + address).then(() => page.locator(shown).first().waitFor());
  /** @param {string} field @param {string} word @param {string} shown */
  const type = (field, word, shown) => () => page.fill(field, word).then(() => page.locator(shown).waitFor());
  return [
    ["Open the overview", open("index.html", "h1")],
    ["Open a record", open("records/fact.note-000001.html", "h1")],
    ["Search, the first time on a page", type("#search", "qxbbbbbcq", "#search-status:text-is('1 match')")],
    ["Search again", type("#search", "cache", "#search-status:has-text('The best 30')")],
    ["Open the findings", open("findings.html", "output:has-text(' of ')")],
    ["Open the records", open("records.html", "output:has-text(' of ')")],
    ["Filter them by a word", type(".filters input", "qxbbbbbcq", "output:text-matches('^1 of')")],
  ];
}

const home = mkdtempSync(join(tmpdir(), "fieldbook-timing-"));
const place = { cwd: process.argv[2], env: environment(home) };
const exportStarted = performance.now();
const { pages } = JSON.parse(execFileSync(PROGRAM, ["view", "--out", join(home, "site")], place).toString());
console.log(`Wrote ${pages} pages in ${((performance.now() - exportStarted) / 1000).toFixed(1)} s.`);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const server = spawn(PROGRAM, ["view", "--port", "0"], { ...place, stdio: ["ignore", "pipe", "inherit"] });
try {
  const [announcement] = await once(createInterface(server.stdout), "line");
  const sites = { served: JSON.parse(announcement).url, "from disk": pathToFileURL(join(home, "site/")).href };
  /** @type {Record<string, Record<string, number | undefined>>} */
  const medians = {};
  for (const [form, site] of Object.entries(sites)) {
    for (const [name, samples] of Object.entries(await visit(site))) {
      (medians[name] ??= {})[`${form} (ms)`] = samples.sort((a, b) => a - b)[ROUNDS >> 1];
    }
  }
  console.table(medians);
} finally {
  server.kill();
  await browser.close();
  rmSync(home, { recursive: true });
}

/** The milliseconds of each step in each round. @param {string} site */
async function visit(site) {
  /** @type {Record<string, number[]>} */
  const samples = {};
  const page = await browser.newPage();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, step] of steps(page, site)) {
      const started = performance.now();
      await step();
      (samples[name] ??= []).push(Math.round(performance.now() - started));
    }
  }
  await page.close();
  return samples;
}
