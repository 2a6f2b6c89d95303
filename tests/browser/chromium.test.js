// The site in headless Chromium, served live and opened from disk.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { chromium } from "playwright-core";

import { HOSTILE } from "./project.js";
import { FILTERS, SEARCHES, openSites } from "./sites.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());
const { sites, fieldbook } = await openSites();

for (const [form, site] of Object.entries(sites)) {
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

  describe(`Chromium, ${form}`, () => {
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

    visit("search and filters take a question, an id, a tag or a word in capitals", async (page) => {
      for (const [query, title] of SEARCHES) {
        await page.getByRole("combobox").fill(query);
        await page.getByRole("option", { selected: true, name: title }).waitFor();
      }
      await page.getByRole("combobox").fill("upstream zebra");
      await page.getByText("0 matches, and 2 with only some of the words").waitFor();

      for (const [address, title] of FILTERS) {
        await page.goto(site + address);
        await page.getByText(/^1 of/).waitFor();
        assert.deepEqual(await rows(page), [title]);
      }
    });

    visit("filters outlast the skip link, a reload and going back", async (page) => {
      await page.goto(`${site}findings.html`);
      await page.getByLabel("Severity").selectOption("medium");
      await page.getByRole("link", { name: "Skip to the content" }).press("Enter");
      assert.equal(await page.evaluate(() => document.activeElement?.id), "main");
      await page.reload();
      await page.getByRole("link", { name: "A silent upstream" }).click();
      await page.getByRole("heading", { name: "A silent upstream" }).waitFor();
      await page.goBack();
      await page.getByText("1 of 3").waitFor();
      assert.deepEqual(await rows(page), ["A silent upstream hangs the caller for ever."]);
    });

    visit("filters narrow the findings, and a finding leads to its evidence and its diff", async (page) => {
      await page.getByRole("link", { name: "2 open" }).click();
      await page.getByText("2 of 3").waitFor();
      await page.getByLabel("Severity").selectOption("medium");
      await page.reload();
      assert.deepEqual(await rows(page), ["A silent upstream hangs the caller for ever."]);
      await page.getByLabel("Filter by words").fill("zebra");
      await page.getByText("Nothing matches").waitFor();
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
      await page.locator(".graph:visible a:not(.here)").click();
      await page.getByRole("link", { name: "hot path" }).click();
      await page.getByText("1 of 7").waitFor();
      assert.deepEqual(await rows(page), ["Evict the oldest entry first"]);
    });

    visit(
      "a command is copied as it is shown",
      async (page) => {
        await page.getByRole("link", { name: "A worker has 1 GiB" }).first().click();
        await page.getByRole("button", { name: "Copy" }).first().click();
        await page.getByRole("button", { name: "Copied" }).waitFor();
        await page.getByRole("combobox").press("ControlOrMeta+V");
        assert.equal(await page.getByRole("combobox").inputValue(), "fieldbook status constraint.more accepted --reason '<why>'");
      },
    );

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
      "a phone has room for the search box, and shows a subsystem's standing first",
      async (page) => {
        assert.ok(((await page.getByRole("combobox").boundingBox())?.width ?? 0) >= 150);
        await page.goto(`${site}subsystems/cache.html`);
        const headings = await page.locator("main h2").evaluateAll((all) =>
          all.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y).map((heading) => heading.textContent),
        );
        assert.equal(headings[0], "Standing");
      },
      { viewport: { width: 390, height: 740 } },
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
            overflow: Math.max(
              document.documentElement.scrollWidth - innerWidth,
              ...[...document.querySelectorAll(".scroll")].map((table) => table.scrollWidth - table.clientWidth),
            ),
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
        const folders = new Set([...pages].map((url) => url.slice(site.length).replace(/[^/]*$/, "")));
        assert.deepEqual([...folders].sort(), ["", "claims/", "evidence/", "files/", "findings/", "folders/", "records/", "subsystems/"]);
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
  await page.getByLabel("Filter by words").fill("container");
  await page.getByText("1 of 127").waitFor();
  assert.equal(await visible.count(), 1);
  await page.getByLabel("Filter by words").fill("");
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await visible.count(), 127);
  await page.reload();
  assert.equal(await visible.count(), 127);
});
