// Theme, filters, search and copy buttons. Stored text only ever reaches the page as text nodes.
"use strict";

/**
 * What `search.js` holds for each item: its page, title, id, description, and the rest of its text.
 * @typedef {[string, string, string, string, string]} Item
 * @typedef {{stopWords: string[], irregular: string[][], items: Item[]}} SearchData
 * @typedef {{item: Item, title: string, all: string}} Indexed
 * @typedef {{stopWords: string[], irregular: string[][], items: Indexed[]}} Index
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

  /** Following the link would replace the fragment, which holds a list's filters. */
  function setUpSkipLink() {
    one(document, ".skip", HTMLAnchorElement).addEventListener("click", (event) => {
      event.preventDefault();
      one(document, "main", HTMLElement).focus();
    });
  }

  /** Where the clipboard is refused, the command stays selected for the keyboard. @param {Element} command */
  function setUpCopy(command) {
    const code = one(command, "code", HTMLElement);
    const button = one(command, "button", HTMLButtonElement);
    button.addEventListener("click", async () => {
      getSelection()?.selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        button.textContent = "Selected";
      }
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
  }

  /** @type {Promise<Index | undefined> | undefined} */
  let loading;

  /** A page opened from disk may not fetch, but may load a script. Gives nothing if that fails. */
  function loadIndex() {
    return (loading ??= new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = `${page.dataset.root}assets/search.js`;
      script.addEventListener("load", () => {
        const data = /** @type {SearchData} */ (Reflect.get(window, "fieldbookSearch"));
        const items = data.items.map((item) => ({ item, title: fold(item[1]), all: fold(item.slice(1).join(" ")) }));
        resolve({ ...data, items });
      });
      script.addEventListener("error", () => resolve(undefined));
      document.head.append(script);
    }));
  }

  /** How the other forms of an English word start: `retry` and `retrie` for `retried`. @param {string} word */
  function stems(word) {
    const beforeY = /^([a-z]+[^aeiou])(?:y|ies|ied|ying)$/.exec(word)?.[1];
    if (beforeY) return [`${beforeY}y`, `${beforeY}ie`];
    const stem = /^([a-z]{3,}?)(?:ations?|ions?|ments?|ings?|ers?|ed|es|ly|e|s)$/.exec(word)?.[1];
    return stem ? [stem.replace(/(?<=..)([^lsz])\1$/, "$1")] : [];
  }

  /**
   * One pattern for each word of a query that tells something. As in `fieldbook search`, a question's small
   * words and its punctuation are dropped, and a word is also found in its other forms.
   * @param {string} query
   * @param {Index | undefined} index
   */
  function patternsOf(query, index) {
    const typed = fold(query).replaceAll("’", "'").split(/\s+/).filter(Boolean);
    const words = typed.map((word) => word.replace(/^[^\p{L}\p{N}]+|(?:'s)?[^\p{L}\p{N}+#]*$/gu, "")).filter(Boolean);
    const telling = words.filter((word) => !index?.stopWords.includes(word.replace("'", " ")));
    return [...new Set([telling, words].find((some) => some.length) ?? typed)].map((word) => {
      const forms = index?.irregular.find((all) => all.includes(word)) ?? [];
      const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[-_]/g, "[-_ ]");
      return new RegExp([literal, ...[...forms, ...stems(word)].map((start) => `\\b${start}`)].join("|"));
    });
  }

  /** @param {RegExp[]} patterns @param {string} text */
  const countIn = (patterns, text) => patterns.filter((pattern) => pattern.test(text)).length;

  /** Chooses `value`, however it is cased or hyphenated. @param {HTMLSelectElement} select @param {string} value */
  function choose(select, value) {
    /** @param {string} text */
    const loosely = (text) => fold(text).replace(/[-_]/g, " ");
    const values = [...select.options].map((option) => option.value);
    const known = values.includes(value) ? value : values.find((other) => loosely(other) === loosely(value));
    if (known === undefined) select.add(new Option(`${value} (0)`, value));
    select.value = known ?? value;
  }

  /** The choices live in the address's fragment, so that a filtered list can be linked to. @param {HTMLElement} list */
  function setUpFilters(list) {
    const text = one(list, "input", HTMLInputElement);
    const selects = [...list.querySelectorAll("select")];
    const more = one(list, ".more", HTMLButtonElement);
    const output = one(list, "output", HTMLOutputElement);
    const holder = one(list, "ul", HTMLUListElement);
    const rows = [...holder.querySelectorAll("li")];
    // Only the rows in view stay in the page, which keeps it quick however long the list is.
    holder.replaceChildren();
    for (const row of rows) row.hidden = false;
    const step = Number(list.dataset.list);
    let limit = step;
    /** @type {{index: Index | undefined, texts: Map<Element, string>} | undefined} */
    let searchable;

    /** A row is found by all that the search box finds its item by. */
    async function loadTexts() {
      const index = await loadIndex();
      const byPage = new Map(index?.items.map(({ item, all }) => [page.dataset.root + item[0], all]));
      /** @param {Element} row */
      const textOf = (row) => `${fold(row.textContent ?? "")} ${byPage.get(row.querySelector("a")?.getAttribute("href") ?? "") ?? ""}`;
      searchable ??= { index, texts: new Map(rows.map((row) => [row, textOf(row)])) };
      show();
    }

    function show() {
      if (text.value.trim() && !searchable) {
        output.value = "Loading…";
        loadTexts();
        return;
      }
      const patterns = patternsOf(text.value, searchable?.index);
      const chosen = selects.filter((select) => select.value);
      const counted = rows
        .filter((row) => chosen.every((select) => row.dataset[select.name]?.split("\n").includes(select.value)))
        .map((row) => ({ row, count: countIn(patterns, searchable?.texts.get(row) ?? "") }));
      const whole = counted.filter(({ count }) => count === patterns.length);
      const matching = whole.length ? whole : counted.filter(({ count }) => count).sort((a, b) => b.count - a.count);
      holder.replaceChildren(...matching.slice(0, limit).map(({ row }) => row));
      const remark = matching.length > whole.length ? ", with only some of the words" : "";
      output.value = `${figure(matching.length)} of ${figure(rows.length)}${remark}`;
      one(list, ".empty", HTMLElement).hidden = matching.length > 0;
      more.hidden = matching.length <= limit;
    }

    function readAddress() {
      const choices = new URLSearchParams(location.hash.slice(1));
      text.value = choices.get(text.name) ?? "";
      for (const select of selects) choose(select, choices.get(select.name) ?? "");
      limit = Math.max(Number(choices.get("rows")) || 0, step);
      show();
    }

    /** @param {number} count how many rows to lay out */
    function change(count) {
      limit = count;
      const choices = [text, ...selects].filter((field) => field.value).map((field) => [field.name, field.value]);
      if (limit > step) choices.push(["rows", String(limit)]);
      history.replaceState(null, "", `#${new URLSearchParams(choices)}`);
      show();
    }

    list.addEventListener("input", () => change(step));
    more.addEventListener("click", () => {
      change(limit + step);
      holder.children[limit - step]?.querySelector("a")?.focus();
    });
    addEventListener("hashchange", readAddress);
    readAddress();
  }

  /**
   * The items that hold any word. One whose id was typed comes first, then those with more of the words, and
   * among equals those that have them in the title.
   * @param {Indexed[]} items
   * @param {RegExp[]} patterns
   * @param {string} query
   */
  function rank(items, patterns, query) {
    const phrase = fold(query.trim());
    /** @param {Indexed} indexed */
    const score = ({ title, item }) =>
      countIn(patterns, title) + Number(title.includes(phrase)) + (item[2].toLowerCase() === phrase ? 100 : 0);
    return items
      .map((indexed) => ({ indexed, count: countIn(patterns, indexed.all) }))
      .filter(({ count }) => count)
      .map(({ indexed, count }) => ({ item: indexed.item, missing: patterns.length - count, score: score(indexed) }))
      .sort((a, b) => a.missing - b.missing || b.score - a.score);
  }

  /** @param {number} whole how many items hold every word @param {number} partial how many hold some */
  function summary(whole, partial) {
    if (whole + partial === 0) return "0 matches. Check the spelling, or try other words.";
    const best = whole + partial > HITS_SHOWN ? `The best ${HITS_SHOWN} of ` : "";
    const some = partial ? `, and ${figure(partial)} with only some of the words` : "";
    return `${best}${figure(whole)} ${whole === 1 ? "match" : "matches"}${some}`;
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
   * @param {{item: Item, missing: number}} match
   * @param {RegExp} sought
   * @param {number} place
   */
  function hit({ item: [href, title, , description, text], missing }, sought, place) {
    const link = Object.assign(document.createElement("a"), { href: page.dataset.root + href, tabIndex: -1 });
    link.id = `hit-${place}`;
    link.role = "option";
    const start = text.lastIndexOf(" ", Math.max(text.search(sought) - 30, 0)) + 1;
    const snippet = `${start ? "…" : ""}${text.slice(start, start + 200)}`;
    const detail = [missing && "partial match", description, snippet].filter(Boolean).join(" · ");
    link.append(marked("span", title, sought), marked("small", detail, sought));
    return link;
  }

  function setUpSearch() {
    const input = one(document, "#search", HTMLInputElement);
    const found = one(document, "#found", HTMLElement);
    const hits = one(found, "#hits", HTMLElement);
    const status = one(found, "#search-status", HTMLElement);
    /** @type {Index | undefined} */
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
      const patterns = patternsOf(input.value, index);
      open(patterns.length > 0 && document.activeElement === input);
      if (!patterns.length) return;
      const matches = rank(index?.items ?? [], patterns, input.value);
      const sought = new RegExp(`(${patterns.map((pattern) => pattern.source).join("|")})`, "i");
      hits.replaceChildren(...matches.slice(0, HITS_SHOWN).map((match, place) => hit(match, sought, place)));
      const partial = matches.filter(({ missing }) => missing).length;
      status.textContent = index ? summary(matches.length - partial, partial) : waiting;
      select(0);
    }

    async function load() {
      index = await loadIndex();
      waiting = "The search data could not be loaded. Reload the page.";
      search();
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
    setUpSkipLink();
    setUpSearch();
    document.querySelectorAll(".command").forEach(setUpCopy);
    const list = document.querySelector("[data-list]");
    if (list instanceof HTMLElement) setUpFilters(list);
  });
})();
