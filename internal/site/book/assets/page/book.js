// What every page does: mathematics, theme, contents, search and printing.
// It is a classic script and fetches nothing, so it also works from a file.
/* global mathematics, paper */
"use strict";

const book = (() => {
  const root = document.documentElement;
  const one = (selector) => document.querySelector(selector);

  /** Makes an element from a tag, its properties and its children; strings stay text. */
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const asset = (name) => `assets/${name}?${root.dataset.version}`;

  const loading = new Map();
  /** Loads a script or a style sheet from the assets, once. */
  function load(name) {
    if (!loading.has(name)) {
      loading.set(name, new Promise((onload, reject) => {
        const onerror = () => {
          loading.delete(name);
          reject(new Error(`${name} could not be loaded.`));
        };
        document.head.append(name.endsWith(".css")
          ? element("link", { rel: "stylesheet", href: asset(name), onload, onerror })
          : element("script", { src: asset(name), onload, onerror }));
      }));
    }
    return loading.get(name);
  }

  const typeset = (within) => mathematics.typeset(within, load);

  /** Opens the folds that an element is in. */
  function reveal(node) {
    for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  /** Reports whether a key press belongs to a field or an editor, or was used by a board. */
  function keyIsTaken(event) {
    return event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey ||
      event.composedPath()[0].closest?.("input, textarea, select, [contenteditable]") != null;
  }

  function setUpTheme() {
    const button = one("button.theme");
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
    const label = () => button.setAttribute("aria-pressed", isDark());
    button.onclick = () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      label();
      try {
        localStorage.setItem("grundybook-theme", root.dataset.theme);
      } catch {
        // Without storage the choice lasts for this page.
      }
    };
    prefersDark.addEventListener("change", label);
    label();
  }

  function setUpContents() {
    const button = one(".bar .menu"), contents = one(".contents");
    const setOpen = (open) => {
      document.body.classList.toggle("menu-open", open);
      button.setAttribute("aria-expanded", open);
    };
    const isOpen = () => document.body.classList.contains("menu-open");
    addEventListener("click", (event) => setOpen(button.contains(event.target) && !isOpen()));
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && isOpen()) {
        setOpen(false);
        button.focus();
      }
    });
    const here = contents.querySelector("[aria-current]");
    if (here) contents.scrollTop = here.offsetTop - contents.clientHeight / 3;

    const sections = [...contents.querySelectorAll("ol ol a")].map((link) => (
      { link, heading: document.getElementById(decodeURIComponent(link.hash.slice(1))) }
    ));
    addEventListener("scroll", () => {
      const current = sections.findLast(({ heading }) => heading?.getBoundingClientRect().top < innerHeight / 3);
      for (const section of sections) section.link.ariaCurrent = section === current ? "location" : null;
    }, { passive: true });
  }

  // Search looks for each word as a substring, which also suits languages that
  // put no spaces between words. Folding keeps every character's place.
  const fold = (text) => text.replace(/[^\x00-\x7f]/g, (c) => {
    const plain = c.normalize("NFKD").replace(/\p{M}/gu, "");
    return plain.length === 1 ? plain.replace("’", "'") : c;
  }).toLowerCase();

  function search(words) {
    const hits = [];
    for (const entry of searchIndex) {
      entry.folded ??= { title: fold(entry.title), text: fold(entry.text) };
      const scores = words.map((word) => (
        10 * entry.folded.title.includes(word) + Math.min(5, entry.folded.text.split(word).length - 1)
      ));
      if (scores.every(Boolean)) hits.push({ entry, score: scores.reduce((a, b) => a + b) });
    }
    return hits.sort((a, b) => b.score - a.score).map((hit) => hit.entry);
  }

  function excerpt({ text, folded }, words) {
    const word = words.find((w) => folded.text.includes(w));
    if (!word) return [text.slice(0, 150)];
    const start = folded.text.indexOf(word), end = start + word.length, from = Math.max(0, start - 50);
    return [
      (from ? "…" : "") + text.slice(from, start),
      element("mark", {}, text.slice(start, end)),
      text.slice(end, end + 100) + (end + 100 < text.length ? "…" : ""),
    ];
  }

  /** Lists the text nodes and formulas of the section that the address names. */
  function sectionText() {
    const article = one("article"), start = target() ?? article;
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_ALL, (node) => (
      node.parentElement.matches(".math, .outputs, .actions, .cm-editor, details, script, style, [hidden]")
        ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT
    ));
    walker.currentNode = start;
    const pieces = [];
    for (let node = walker.nextNode(); node && !node.matches?.("h1[id], h2, h3, h4, h5, h6"); node = walker.nextNode()) {
      if (node instanceof Text || node.matches?.(".math")) pieces.push(node);
    }
    return pieces;
  }

  /** Marks the words of a search in the section that it led to, and shows the first. */
  function goToMatch(query) {
    for (const old of document.querySelectorAll("mark.found")) old.replaceWith(...old.childNodes);
    const words = fold(new URLSearchParams(query).get("find") ?? "").split(" ").filter(Boolean);
    if (!words.length) return;
    const pieces = sectionText(), texts = pieces.map((piece) => piece.dataset?.tex ?? piece.textContent);
    const text = fold(texts.join("")), hit = new Uint8Array(text.length);
    for (const word of words) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) hit.fill(1, at, at + word.length);
    }
    let offset = 0;
    pieces.forEach((piece, i) => {
      const runs = [...hit.subarray(offset, offset + texts[i].length).join("").matchAll(/1+/g)];
      offset += texts[i].length;
      for (const run of piece instanceof Text ? runs.reverse() : runs.slice(0, 1)) {
        const range = new Range();
        range.selectNode(piece);
        if (piece instanceof Text) {
          range.setStart(piece, run.index);
          range.setEnd(piece, run.index + run[0].length);
        }
        range.surroundContents(element("mark", { className: "found" }));
      }
    });
    one("mark.found")?.scrollIntoView({ block: "center" });
  }

  function setUpSearch() {
    const dialog = one("dialog.search");
    const [input, close, status, list] = ["input", "button", "[role=status]", "ol"].map((s) => dialog.querySelector(s));
    const most = 40;
    // A match on this page needs no reload, which would restart a live book's engine.
    const follow = (event) => {
      const link = event.currentTarget;
      dialog.close();
      if (link.pathname !== location.pathname || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      location.hash = link.hash;
      goToMatch(link.search);
    };
    input.oninput = async () => {
      try {
        await load("search-index.js");
      } catch (error) {
        status.textContent = error.message;
        return;
      }
      const words = fold(input.value).split(/\s+/).filter(Boolean);
      const found = words.length ? search(words) : [];
      const count = `${found.length || "No"} ${found.length === 1 ? "section" : "sections"} found`;
      status.textContent = words.length ? count + (found.length > most ? `; the best ${most} are shown` : "") : "";
      list.replaceChildren(...found.slice(0, most).map((entry) => element("li", {},
        element("a", { href: entry.url.replace(/#|$/, `?find=${encodeURIComponent(words.join(" "))}$&`), onclick: follow },
          element("strong", {}, entry.title),
          element("small", {}, entry.chapter === entry.title ? "" : ` ${entry.chapter}`),
          element("span", {}, ...excerpt(entry, words))))));
    };
    const open = () => {
      dialog.showModal();
      input.select();
      input.oninput();
    };
    one(".bar .find").onclick = open;
    close.onclick = () => dialog.close();
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    input.form.onsubmit = (event) => {
      event.preventDefault();
      list.querySelector("a")?.click();
    };
    dialog.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || event.isComposing) return;
      const stops = [input, ...list.querySelectorAll("a")];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
      event.preventDefault();
    };
    addEventListener("keydown", (event) => {
      if (event.key === "/" && !keyIsTaken(event) && !dialog.open) {
        event.preventDefault();
        open();
      }
    });
  }

  /** Finds the heading that a fragment names, in the book's spelling or in Jupyter's. */
  function target() {
    let name = location.hash.slice(1);
    try {
      name = decodeURIComponent(name);
    } catch {
      // A stray % stands for itself.
    }
    return document.getElementById(name) ?? document.getElementById(name.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, ""));
  }

  /** Lets a keyboard reach whatever scrolls sideways, which not every browser does by itself. */
  function setUpScrollers() {
    const observer = new ResizeObserver((entries) => {
      for (const { target: box } of entries) {
        if (box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
        else box.removeAttribute("tabindex");
      }
    });
    for (const box of document.querySelectorAll("article :is(pre, .scroll, .math.display)")) observer.observe(box);
  }

  function setUpPrinting() {
    const loadImages = () => Promise.allSettled([...document.images].map((image) => Object.assign(image, { loading: "eager" }).decode()));
    one(".tools .print")?.addEventListener("click", () => Promise.allSettled([ready, loadImages()]).then(() => print()));
    one(".tools .unfold")?.addEventListener("click", () => {
      for (const fold of document.querySelectorAll("details:not(.fold)")) fold.open = true;
    });
    if (document.body.classList.contains("whole")) loadImages();
    let undo;
    addEventListener("beforeprint", () => {
      loadImages();
      // The page still has the screen's layout, so go by the line's length in ems: 46 on A4, less any indentation.
      const article = one("article"), line = 45 * parseFloat(getComputedStyle(article).fontSize);
      undo ??= paper.fit(one("main"), (box) => line - 2 * (box.getBoundingClientRect().left - article.getBoundingClientRect().left));
      for (const listing of document.querySelectorAll("article pre")) {
        listing.classList.toggle("long", listing.textContent.split("\n").length > 30);
      }
    });
    addEventListener("afterprint", () => {
      undo?.();
      undo = undefined;
    });
  }

  const ready = typeset(document.body);
  if (one("button.theme")) setUpTheme();
  if (!document.body.classList.contains("deck")) setUpPrinting();
  if (document.body.classList.contains("page")) {
    setUpContents();
    setUpSearch();
    setUpScrollers();
    const goToTarget = () => {
      if (target()) reveal(target());
      if (!one(":target")) target()?.scrollIntoView();
    };
    addEventListener("hashchange", goToTarget);
    goToTarget();
    const loaded = new Promise((resolve) => addEventListener("load", resolve));
    Promise.allSettled([ready, loaded]).then(() => goToMatch(location.search));
  }
  return { element, asset, load, typeset, keyIsTaken, target, ready };
})();
