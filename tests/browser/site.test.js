// The site in headless Chromium, served live and opened from disk.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { HOSTILE, PROGRAM, environment, makeProject } from "./project.js";

/** @typedef {import("playwright-core").Page} Page */

const home = mkdtempSync(join(tmpdir(), "fieldbook-browser-"));
const { root, fieldbook } = makeProject(home);
fieldbook("view --out ../site");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const server = spawn(PROGRAM, ["view", "--port", "0"], { cwd: root, env: environment(home), stdio: ["ignore", "pipe", "inherit"] });
const [announcement] = await once(createInterface(server.stdout), "line");

after(async () => {
  server.kill();
  await browser.close();
  rmSync(home, { recursive: true });
});

/** @type {Record<string, string>} */
const sites = { served: JSON.parse(announcement).url, "from disk": pathToFileURL(join(home, "site/")).href };

for (const [name, site] of Object.entries(sites)) {
  /**
   * A test that starts on the overview, and fails on any console error or any request that fails or leaves the site.
   * @param {string} title
   * @param {(page: Page) => Promise<void>} body
   * @param {import("playwright-core").BrowserContextOptions} [options]
   */
  const visit = (title, body, options) =>
    test(title, async () => {
      const page = await browser.newPage(options);
      /** @type {string[]} */
      const faults = [];
      page.on("console", (message) => message.type() === "error" && faults.push(`${page.url()}: ${message.text()}`));
      page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
      page.on("response", (response) => response.status() >= 400 && faults.push(`${response.status()} ${response.url()}`));
      await page.route((url) => !url.href.startsWith(site), (route) => {
        faults.push(`left the site for ${route.request().url()}`);
        return route.abort();
      });
      await page.goto(`${site}index.html`);
      await body(page);
      await page.close();
      assert.deepEqual(faults, []);
    });

  /** @param {Page} page */
  const rows = (page) => page.locator("[data-list] li:visible .name").allTextContents();

  describe(name, () => {
    visit("search finds words in a body, in any order and without accents, by keyboard alone", async (page) => {
      await page.keyboard.press("/");
      await page.keyboard.type("batch cafe");
      await page.getByText("1 match", { exact: true }).waitFor();
      await page.keyboard.press("Enter");
      await page.waitForURL(/decision\.fifo/);
      assert.equal(await page.locator("h1").textContent(), "Evict the oldest entry first");

      await page.getByRole("combobox").fill("evict entry");
      await page.getByRole("option").nth(1).waitFor();
      await page.keyboard.press("ArrowDown");
      assert.match(await page.getByRole("option", { selected: true }).innerText(), /least recently used[^]*superseded/);
      await page.getByRole("combobox").fill("zebra (");
      await page.getByText("0 matches").waitFor();
    });

    visit("filters narrow the findings, and a finding leads to its evidence and its diff", async (page) => {
      await page.getByRole("link", { name: "2 open" }).click();
      await page.getByText("2 of 3").waitFor();
      await page.getByLabel("Severity").selectOption("medium");
      await page.reload();
      assert.deepEqual(await rows(page), ["A silent upstream hangs the caller for ever."]);
      await page.getByLabel("Filter by words").fill("zebra");
      assert.ok(await page.getByText("Nothing matches").isVisible());
      await page.goto(`${site}findings.html#state=ruled+out`);
      await page.getByText("0 of 3").waitFor();
      await page.goto(`${site}findings.html#text=silent`);

      await page.getByRole("link", { name: "A silent upstream" }).click();
      await page.getByText("Drifted.").waitFor();
      await page.getByRole("link", { name: "src/net/client.py:4-10" }).click();
      await page.waitForURL(/evidence\//);
      assert.equal((await page.locator(".line.removed").textContent())?.trim(), "response = session.get(url)");
      assert.equal((await page.locator(".line.added").textContent())?.trim(), "response = session.get(url, stream=True)");
      assert.equal(await page.locator(".line .keyword").first().textContent(), "for");
    });

    visit("a superseded record leads to its replacement, and a tag to its records", async (page) => {
      await page.goto(`${site}records/decision.lru.html`);
      await page.locator(".graph a:not(.here)").click();
      await page.getByRole("link", { name: "hot path" }).click();
      await page.getByText("1 of 5").waitFor();
      assert.deepEqual(await rows(page), ["Evict the oldest entry first"]);
    });

    visit("markup in a search result stays text", async (page) => {
      await page.getByRole("combobox").fill("<script>");
      await page.getByRole("option").first().waitFor();
      assert.ok((await page.getByRole("option").first().innerText()).includes(HOSTILE));
      assert.equal(await page.locator("#hits :is(script, img)").count(), 0);
    });

    visit(
      "the theme follows the system until it is switched, and then stays",
      async (page) => {
        const isDark = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
        assert.equal(await isDark(), true);
        await page.getByRole("button", { name: "light and dark" }).press("Enter");
        await page.reload();
        assert.equal(await isDark(), false);
      },
      { colorScheme: "dark" },
    );

    visit(
      "every link leads somewhere, and every page fits a phone and runs no stored markup",
      async (page) => {
        const pages = new Set([`${site}index.html`]);
        const [wanted, present] = [new Set(), new Set()];
        for (const url of pages) {
          await page.goto(url);
          const seen = await page.evaluate(() => ({
            links: [...document.querySelectorAll("a")].map((link) => new URL(link.getAttribute("href") ?? "", location.href).href),
            ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
            overflow: document.documentElement.scrollWidth - innerWidth,
            injected: document.querySelectorAll("main :is(script, img)").length + Number("ran" in window),
          }));
          assert.deepEqual([url, seen.overflow, seen.injected, new Set(seen.ids).size], [url, 0, 0, seen.ids.length]);
          seen.ids.forEach((id) => present.add(`${url}#${id}`));
          for (const link of seen.links.filter((link) => link !== "https://example.org/a.png")) {
            assert.ok(link.startsWith(site), `${url} links to ${link}`);
            pages.add(link.replace(/#.*/, ""));
            if (/#[^=]+$/.test(link)) wanted.add(link);
          }
        }
        assert.deepEqual([...wanted].filter((link) => !present.has(link)), []);
        const shelves = new Set([...pages].map((url) => url.slice(site.length).replace(/[^/]*$/, "")));
        assert.deepEqual([...shelves].sort(), ["", "claims/", "evidence/", "files/", "findings/", "folders/", "records/", "subsystems/"]);
      },
      { viewport: { width: 360, height: 740 } },
    );
  });
}

test("a long list is laid out a part at a time, and filtered as a whole", async () => {
  for (let number = 100; number < 220; number += 1) {
    fieldbook("write fact", { slug: `n${number}`, title: `Fact ${number}`, why: "To fill the list." });
  }
  const page = await browser.newPage();
  await page.goto(`${sites.served}records.html`);
  const visible = page.locator("[data-list] li:visible");
  assert.equal(await visible.count(), 100);
  await page.getByLabel("Filter by words").fill("worker");
  assert.equal(await visible.count(), 1);
  await page.getByLabel("Filter by words").fill("");
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await visible.count(), 125);
});
