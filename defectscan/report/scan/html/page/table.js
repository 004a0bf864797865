// The table of files or of functions: sorted, searched, and drawn a page at a time.

const PAGE = 25;
const alphabet = new Intl.Collator("en", { numeric: true });

const isClean = (item) => item.label === "clean";
// Each in the order of its first click. Equals stay in the order of the scan.
const ORDERS = {
  rank: (a, b) => a.rank - b.rank,
  risk: (a, b) => isClean(a) - isClean(b) || b.risk - a.risk || a.rank - b.rank,
  untested: (a, b) => isClean(a) - isClean(b) || b.untested - a.untested || inScanOrder(a, b),
  name: (a, b) => (a.kind === "file" ? alphabet.compare(a.path, b.path) : alphabet.compare(a.name, b.name)),
  lines: (a, b) => b.lines - a.lines || inScanOrder(a, b),
  commits: (a, b) => b.commits - a.commits || inScanOrder(a, b),
  fixes: (a, b) => b.fixes - a.fixes || inScanOrder(a, b),
};
const ASCENDING = ["rank", "name"];

// Files come in that order, and a sort keeps it. Functions come by file.
function inScanOrder(a, b) {
  return a.kind === "function" ? a.rank - b.rank : 0;
}

class Table {
  #matches = [];
  #rows = new Map();
  #search;
  #noun;
  #open;
  #choose;

  // `choose` is told of each file or function to open, and `amend` of each change of the view.
  constructor(choose, amend) {
    this.#choose = choose;
    byId("search").addEventListener("input", ({ target }) => amend({ search: target.value }));
    byId("more").addEventListener("click", () => {
      this.#add(Math.max(PAGE, Math.min(this.#rows.size, 500)))[0].querySelector("button").focus();
    });
    byId("rows").addEventListener("keydown", stepThroughRows);
    onChoice("list", (list) => amend({ list }));
    onChoice("sort", (sort, heading) => {
      const isAgain = heading.parentElement.ariaSort === direction({ sort, order: "usual" });
      amend({ sort, order: isAgain ? "reversed" : "usual" });
    });
  }

  show(view) {
    const { place, sort, order } = view;
    // A file has nothing to list but its functions.
    const list = place.kind === "file" ? "functions" : view.list;
    const search = (this.#search = new Search(view.search));
    const sign = order === "reversed" ? -1 : 1;
    this.#noun = list.slice(0, -1);
    this.#matches = search.find(filesIn(place), list).sort((a, b) => sign * ORDERS[sort](a, b));
    if (!search.isEmpty && sort === FIRST_VIEW.sort && sign > 0) this.#matches = exactFirst(this.#matches, search);
    if (byId("search").value !== view.search) byId("search").value = view.search;
    showHeadings(view, list);
    showElsewhere(place, list, search, this.#matches);
    this.#rows.clear();
    byId("rows").replaceChildren();
    this.#add(PAGE);
  }

  mark(open) {
    this.#open = open;
    for (const [item, row] of this.#rows) row.ariaCurrent = item === open || item === open?.file ? "true" : null;
  }

  #add(count) {
    const added = this.#matches.slice(this.#rows.size, this.#rows.size + count).map((item) => {
      const found = item.kind === "file" ? this.#search.functionIn(item) : undefined;
      const row = tableRow(item, found);
      row.addEventListener("click", () => this.#choose(found ?? item));
      this.#rows.set(item, row);
      return row;
    });
    byId("rows").append(...added);
    const [shown, all] = [this.#rows.size, this.#matches.length];
    const part = shown < all ? `${number(shown)} of ` : "";
    byId("matches").textContent = all ? part + counted(all, this.#noun) : `No ${this.#noun} matches`;
    byId("more").hidden = shown === all;
    this.mark(this.#open);
    return added;
  }
}

function exactFirst(items, search) {
  const groups = [[], [], [], [], []];
  for (const item of items) groups[search.exactness(item)].push(item);
  return groups.reverse().flat();
}

function direction({ sort, order }) {
  return ASCENDING.includes(sort) === (order === "usual") ? "ascending" : "descending";
}

function showHeadings(view, list) {
  const title = list === "files" ? "File" : "Function";
  byId("ranking-title").textContent = view.place === root ? `${title}s` : `${title}s in ${view.place.path}`;
  document.querySelector("[data-sort=name]").textContent = title;
  byId("lists").hidden = view.place.kind === "file";
  showChoice("list", list);
  for (const heading of document.querySelectorAll("[data-sort]")) {
    heading.parentElement.ariaSort = heading.dataset.sort === view.sort ? direction(view) : null;
  }
}

// The table holds only what the map shows, so say what the search finds outside that.
function showElsewhere(place, list, search, here) {
  const outside = search.isEmpty ? [] : search.find(files.filter((file) => !isIn(place, file)), list);
  const best = (items) => items.reduce((most, item) => Math.max(most, search.exactness(item)), 0);
  const exact = outside.length && best(outside) > best(here) ? ", with a function of exactly this name" : "";
  byId("elsewhere").hidden = !outside.length;
  byId("elsewhere").firstChild.textContent = `${counted(outside.length, "match", "matches")} elsewhere${exact}.`;
}

// A file's row names the function that the search found in it, or else its riskiest.
function tableRow(item, found) {
  const [folder, name] = splitPath(item.path);
  const named = item.kind === "file" && (found ?? item.functions.find((each) => !isClean(each)));
  const title = item.kind === "file"
    ? [html("span", { class: "quiet" }, breakable(folder)), html("b", {}, breakable(name))]
    : html("b", {}, breakable(item.name));
  const flag = item.kind === "file" ? item.doubt && "partly understood" : item.label && `labelled ${item.label}`;
  const below = item.kind === "file" ? named?.name : `${item.path}, ${item.place}`;
  const counts = data.hasHistory ? ["lines", "commits", "fixes"] : ["lines"];
  return html(
    "tr",
    {},
    html("td", { class: "rank number quiet" }, number(item.rank)),
    html("td", { class: "risk" }, meter(item.risk)),
    data.hasCoverage && html("td", { class: "untested", title: item.tests }, meter(levelOf(item, "untested"))),
    html(
      "td",
      { class: "name" },
      html("button", { type: "button" }, title),
      flag && html("span", { class: "flag" }, flag),
      below && html("code", { class: "quiet" }, breakable(below)),
    ),
    counts.map((key) => html("td", { class: `${key} number` }, number(item[key]))),
  );
}

function stepThroughRows(event) {
  const row = event.target.closest("tr");
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!next) return;
  next.querySelector("button").focus();
  event.preventDefault();
}
