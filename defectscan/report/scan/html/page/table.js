// The table of files: sorted, searched, and drawn a page at a time.

const PAGE = 25;
const alphabet = new Intl.Collator("en", { numeric: true });

// Each in the order of its first click. Equals stay in the order of risk.
const ORDERS = {
  risk: (a, b) => a.rank - b.rank,
  path: (a, b) => alphabet.compare(a.path, b.path),
  lines: (a, b) => b.lines - a.lines,
  commits: (a, b) => b.commits - a.commits,
  fixes: (a, b) => b.fixes - a.fixes,
};

class FileTable {
  #key = "risk";
  #isReversed = false;
  #inFolder = [];
  #matches = [];
  #rows = new Map();
  #file;
  #choose;

  constructor(choose) {
    this.#choose = choose;
    byId("search").addEventListener("input", () => this.#update());
    byId("more").addEventListener("click", () => {
      this.#add(Math.max(PAGE, Math.min(this.#rows.size, 500)))[0].querySelector("button").focus();
    });
    byId("rows").addEventListener("keydown", stepThroughRows);
    for (const heading of document.querySelectorAll("[data-key]")) {
      heading.addEventListener("click", () => this.#sortBy(heading.dataset.key));
    }
  }

  show(folder) {
    this.#inFolder = filesIn(folder);
    byId("ranking-title").textContent = folder === root ? "Files" : `Files in ${folder.path}`;
    this.#update();
  }

  mark(file) {
    this.#rows.get(this.#file)?.removeAttribute("aria-current");
    this.#rows.get(file)?.setAttribute("aria-current", true);
    this.#file = file;
  }

  #sortBy(key) {
    this.#isReversed = key === this.#key && !this.#isReversed;
    this.#key = key;
    this.#update();
  }

  #update() {
    const words = searchedWords();
    const [order, sign] = [ORDERS[this.#key], this.#isReversed ? -1 : 1];
    this.#matches = this.#inFolder
      .filter((file) => words.every((word) => searchable(file).includes(word)))
      .sort((a, b) => sign * order(a, b));
    for (const heading of document.querySelectorAll("[data-key]")) {
      const direction = (this.#key === "path") === this.#isReversed ? "descending" : "ascending";
      heading.parentElement.ariaSort = heading.dataset.key === this.#key ? direction : null;
    }
    this.#rows.clear();
    byId("rows").replaceChildren();
    this.#add(PAGE);
  }

  #add(count) {
    const added = this.#matches.slice(this.#rows.size, this.#rows.size + count).map((file) => {
      this.#rows.set(file, fileRow(file, this.#choose));
      return this.#rows.get(file);
    });
    byId("rows").append(...added);
    const [shown, all] = [this.#rows.size, this.#matches.length];
    const part = shown < all ? `${number(shown)} of ` : "";
    byId("matches").textContent = all ? part + counted(all, "file") : "No file matches";
    byId("more").hidden = shown === all;
    this.mark(this.#file);
    return added;
  }
}

// Some systems store an accent apart from its letter, and people type the two as one.
function folded(text) {
  return text.normalize().toLowerCase();
}

function searchedWords() {
  return folded(byId("search").value).split(/\s+/).filter(Boolean);
}

function searchable(file) {
  file.searchable ??= folded([file.path, ...file.functions.map(([name]) => name)].join("\n"));
  return file.searchable;
}

// The function for which the search found this file, else its riskiest.
function notableFunction(file) {
  const words = searchedWords().filter((word) => !folded(file.path).includes(word));
  const found = file.functions.find(([name]) => words.some((word) => folded(name).includes(word)));
  return found ?? file.functions[0];
}

function fileRow(file, choose) {
  const [folder, name] = splitPath(file.path);
  const path = [html("span", { class: "quiet" }, breakable(folder)), html("b", {}, name)];
  const notable = notableFunction(file);
  const counts = data.hasHistory ? ["lines", "commits", "fixes"] : ["lines"];
  const row = html(
    "tr",
    {},
    html("td", { class: "rank number quiet" }, number(file.rank)),
    html("td", {}, riskMeter(file.risk)),
    html(
      "td",
      {},
      html("button", { type: "button" }, path),
      file.doubt && html("span", { class: "flag" }, "partly understood"),
      notable && html("code", { class: "quiet" }, notable[0]),
    ),
    counts.map((key) => html("td", { class: `${key} number` }, number(file[key]))),
  );
  row.addEventListener("click", () => choose(file));
  return row;
}

function stepThroughRows(event) {
  const row = event.target.closest("tr");
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!next) return;
  next.querySelector("button").focus();
  event.preventDefault();
}
