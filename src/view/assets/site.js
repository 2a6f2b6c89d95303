// Theme, filters and search. Stored text only ever reaches the page as text nodes.
"use strict";

/**
 * What `search.js` holds for each thing: its page, title, id, description, and the rest of its text.
 * @typedef {[string, string, string, string, string]} Entry
 * @typedef {{entry: Entry, title: string, all: string}} Indexed
 */

(() => {
  const HITS_SHOWN = 30;
  const page = document.documentElement;

  /**
   * @template {Element} T
   * @param {ParentNode} parent
   * @param {string} selector
   * @param {new () => T} type
   * @returns {T}
   */
  function one(parent, selector, type) {
    const found = parent.querySelector(selector);
    if (found instanceof type) return found;
    throw new Error(`The page has no ${selector}.`);
  }

  /** Lower case, without accents. @param {string} text */
  const fold = (text) =>
    text.replace(/[\u0080-\uffff]+/g, (run) => run.normalize("NFKD").replace(/\p{M}/gu, "")).toLowerCase();

  /** @param {string} text */
  const wordsOf = (text) => fold(text).split(/\s+/).filter(Boolean);

  /** @param {number} count */
  const figure = (count) => count.toLocaleString("en");

  /** Storage can be switched off, and then the choice lasts for one page. @param {string} [chosen] */
  function storedTheme(chosen) {
    try {
      if (chosen) localStorage.setItem("fieldbook-theme", chosen);
      return localStorage.getItem("fieldbook-theme");
    } catch {
      return null;
    }
  }

  function setUpTheme() {
    one(document, "#theme", HTMLButtonElement).addEventListener("click", () => {
      const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      page.dataset.theme = (page.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
      storedTheme(page.dataset.theme);
    });
  }

  /** The choices live in the address's fragment, so that a filtered list can be linked to. @param {HTMLElement} list */
  function setUpFilters(list) {
    const text = one(list, "input", HTMLInputElement);
    const selects = [...list.querySelectorAll("select")];
    const more = one(list, ".more", HTMLButtonElement);
    const holder = one(list, "ul", HTMLUListElement);
    const rows = [...holder.querySelectorAll("li")];
    // Only the rows in view stay in the page, which keeps it quick however long the list is.
    holder.replaceChildren();
    for (const row of rows) row.hidden = false;
    const step = Number(list.dataset.list);
    /** @type {string[] | undefined} */
    let texts;
    let limit = step;

    function show() {
      const words = wordsOf(text.value);
      const chosen = selects.filter((select) => select.value);
      if (words.length) texts ??= rows.map((row) => fold(row.textContent ?? ""));
      const matching = rows.filter(
        (row, index) =>
          chosen.every((select) => row.dataset[select.name]?.split("\n").includes(select.value)) &&
          words.every((word) => texts?.[index]?.includes(word)),
      );
      holder.replaceChildren(...matching.slice(0, limit));
      one(list, "output", HTMLOutputElement).value = `${figure(matching.length)} of ${figure(rows.length)}`;
      one(list, ".empty", HTMLElement).hidden = matching.length > 0;
      more.hidden = matching.length <= limit;
      return matching;
    }

    function readAddress() {
      const choices = new URLSearchParams(location.hash.slice(1));
      text.value = choices.get(text.name) ?? "";
      for (const select of selects) {
        const value = choices.get(select.name) ?? "";
        if (![...select.options].some((option) => option.value === value)) select.add(new Option(`${value} (0)`, value));
        select.value = value;
      }
      show();
    }

    list.addEventListener("input", () => {
      const choices = [text, ...selects].filter((field) => field.value).map((field) => [field.name, field.value]);
      history.replaceState(null, "", `#${new URLSearchParams(choices)}`);
      limit = step;
      show();
    });
    more.addEventListener("click", () => {
      limit += step;
      show()[limit - step]?.querySelector("a")?.focus();
    });
    addEventListener("hashchange", () => location.hash === "#main" || readAddress());
    readAddress();
  }

  /**
   * Entries that hold every word, best first: in the title before elsewhere, at a word's start before inside one.
   * @param {Indexed[]} index
   * @param {string[]} words
   */
  function rank(index, words) {
    const phrase = words.join(" ");
    /** @param {Indexed} item */
    const score = ({ title, entry }) =>
      words.reduce((sum, word) => sum + (title.includes(word) ? 2 : 0) + (title.includes(` ${word}`) ? 1 : 0), 0) +
      (title.includes(phrase) ? 2 : 0) +
      (entry[2].toLowerCase() === phrase ? 100 : 0);
    return index
      .filter(({ all }) => words.every((word) => all.includes(word)))
      .map((item) => ({ entry: item.entry, score: score(item) }))
      .sort((a, b) => b.score - a.score)
      .map(({ entry }) => entry);
  }

  /**
   * @param {string} tag
   * @param {string} text
   * @param {RegExp} sought has one group, so that every second piece of a split is a match
   */
  function marked(tag, text, sought) {
    const element = document.createElement(tag);
    text.split(sought).forEach((piece, index) => {
      element.append(index % 2 ? Object.assign(document.createElement("mark"), { textContent: piece }) : piece);
    });
    return element;
  }

  /**
   * @param {Entry} entry
   * @param {RegExp} sought
   * @param {number} place
   */
  function hit([href, title, , description, text], sought, place) {
    const link = Object.assign(document.createElement("a"), { href: page.dataset.root + href, tabIndex: -1 });
    link.id = `hit-${place}`;
    link.role = "option";
    const start = text.lastIndexOf(" ", Math.max(text.search(sought) - 30, 0)) + 1;
    const snippet = `${start ? "…" : ""}${text.slice(start, start + 200)}`;
    const detail = [description, snippet].filter(Boolean).join(" · ");
    link.append(marked("span", title, sought), marked("small", detail, sought));
    return link;
  }

  function setUpSearch() {
    const input = one(document, "#search", HTMLInputElement);
    const found = one(document, "#found", HTMLElement);
    const hits = one(found, "#hits", HTMLElement);
    const tally = one(found, "#tally", HTMLElement);
    /** @type {Indexed[] | undefined} */
    let index;
    let waiting = "Loading…";
    let selected = 0;

    /** @param {boolean} isOpen */
    function open(isOpen) {
      found.hidden = !isOpen;
      input.ariaExpanded = String(isOpen);
    }

    /** @param {number} place */
    function select(place) {
      hits.children[selected]?.removeAttribute("aria-selected");
      selected = (place + hits.children.length) % (hits.children.length || 1);
      const option = hits.children[selected];
      option?.setAttribute("aria-selected", "true");
      option?.scrollIntoView({ block: "nearest" });
      input.setAttribute("aria-activedescendant", option?.id ?? "");
    }

    function search() {
      const words = wordsOf(input.value);
      open(words.length > 0 && document.activeElement === input);
      if (!words.length) return;
      const entries = rank(index ?? [], words);
      const patterns = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      const sought = new RegExp(`(${patterns.join("|")})`, "i");
      hits.replaceChildren(...entries.slice(0, HITS_SHOWN).map((entry, place) => hit(entry, sought, place)));
      const best = entries.length > HITS_SHOWN ? `The best ${HITS_SHOWN} of ` : "";
      const noun = entries.length === 1 ? "match" : "matches";
      tally.textContent = index ? `${best}${figure(entries.length)} ${noun}` : waiting;
      select(0);
    }

    // A page opened from disk may not fetch, but may load a script.
    function load() {
      const script = document.createElement("script");
      script.src = `${page.dataset.root}assets/search.js`;
      script.addEventListener("load", () => {
        const entries = /** @type {Entry[]} */ (Reflect.get(window, "fieldbookSearch"));
        index = entries.map((entry) => ({ entry, title: fold(` ${entry[1]}`), all: fold(entry.slice(1).join(" ")) }));
        search();
      });
      script.addEventListener("error", () => {
        waiting = "The search data could not be loaded. Reload the page.";
        search();
      });
      document.head.append(script);
    }

    input.addEventListener("focus", load, { once: true });
    input.addEventListener("focus", search);
    input.addEventListener("input", search);
    input.addEventListener("blur", () => open(false));
    found.addEventListener("mousedown", (event) => event.preventDefault());
    input.addEventListener("keydown", (event) => {
      const option = hits.children[selected];
      if (event.isComposing) return;
      if (event.key === "ArrowDown") select(selected + 1);
      else if (event.key === "ArrowUp") select(selected - 1);
      else if (event.key === "Escape") input.blur();
      else if (event.key === "Enter" && !found.hidden && option instanceof HTMLElement) option.click();
      else return;
      event.preventDefault();
    });
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.focus();
      input.select();
    });
  }

  // This runs before the first paint, so the other theme never flashes.
  const theme = storedTheme();
  if (theme) page.dataset.theme = theme;

  document.addEventListener("DOMContentLoaded", () => {
    setUpTheme();
    setUpSearch();
    const list = document.querySelector("[data-list]");
    if (list instanceof HTMLElement) setUpFilters(list);
  });
})();
