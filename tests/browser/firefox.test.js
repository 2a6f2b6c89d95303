// Search, filters and the theme in a stock Firefox, which Puppeteer can drive and Playwright cannot.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { launch } from "puppeteer-core";

import { FILTERS, SEARCHES, openSites } from "./sites.js";

/** @typedef {import("puppeteer-core").Page} Page */

const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  extraPrefsFirefox: { "ui.systemUsesDarkTheme": 1 },
});
after(() => browser.close());
const { sites } = await openSites();

/** Waits until the first element that `selector` finds starts with `text`. @type {(page: Page, selector: string, text: string) => Promise<unknown>} */
const shows = (page, selector, text) =>
  page.waitForFunction((found, start) => document.querySelector(found)?.textContent?.startsWith(start), {}, selector, text);

for (const [form, site] of Object.entries(sites)) {
  /** A test that starts on the overview, and fails on any error in a script. @type {(title: string, body: (page: Page) => Promise<void>) => Promise<void>} */
  const visit = (title, body) =>
    test(title, async () => {
      const page = await browser.newPage();
      /** @type {unknown[]} */
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(`${site}index.html`);
      await body(page);
      await page.close();
      assert.deepEqual(errors, []);
    });

  describe(`Firefox, ${form}`, () => {
    visit("search takes a question, an id, a tag or a word in capitals, and opens the match", async (page) => {
      for (const [query, title] of SEARCHES) {
        await page.keyboard.press("Escape");
        await page.keyboard.type(`/${query}`);
        await shows(page, "#hits [aria-selected]", title);
      }
      await page.keyboard.press("Enter");
      await shows(page, "h1", "A silent upstream");
    });

    visit("filters are read from the address", async (page) => {
      for (const [address, title] of FILTERS) {
        await page.goto(site + address);
        await shows(page, "output", "1 of");
        await shows(page, "[data-list] .name", title);
      }
    });

    visit("filters outlast the skip link, a reload and going back", async (page) => {
      await page.goto(`${site}findings.html`);
      await page.select("[name=severity]", "medium");
      await page.focus(".skip");
      await page.keyboard.press("Enter");
      await page.reload();
      await shows(page, "output", "1 of 3");
      await page.click("[data-list] .name");
      await shows(page, "h1", "A silent upstream");
      await page.evaluate(() => void setTimeout(() => history.back()));
      await shows(page, "output", "1 of 3");
    });

    visit("the theme follows the system until it is switched, and then stays on every page", async (page) => {
      const isDark = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
      assert.equal(await isDark(), true);
      await page.click("#theme");
      await page.reload();
      assert.equal(await isDark(), false);
      await page.click("nav a[href$='records.html']");
      await shows(page, "h1", "Records");
      assert.equal(await isDark(), false);
    });
  });
}
