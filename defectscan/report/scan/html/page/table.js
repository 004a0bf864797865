// The table of folders, files or functions: sorted, searched, and drawn a page at a time.

const alphabet = new Intl.Collator("en", { numeric: true });

// Each in the order of its first click. Equals stay in the order of the scan.
const ORDERS = {
  pick: (a, b) => pickOf(a) - pickOf(b),
  risk: (a, b) => defectiveFirst(a, b) || b.risk - a.risk || a.rank - b.rank,
  untested: (a, b) => defectiveFirst(a, b) || b.untested - a.untested || inScanOrder(a, b),
  name: (a, b) => (a.kind === "function" ? alphabet.compare(a.name, b.name) : alphabet.compare(a.path, b.path)),
  lines: (a, b) => b.lines - a.lines || inScanOrder(a, b),
  commits: (a, b) => b.commits - a.commits || inScanOrder(a, b),
  fixes: (a, b) => b.fixes - a.fixes || inScanOrder(a, b),
};
const ASCENDING = ["pick", "name"];
const TITLES = { folders: "Folder", files: "File", functions: "Function" };
const FOLDER_COLUMNS = ["risk", "untested", "name", "lines"];

// Files come in that order, and a sort keeps it. Functions come by file.
function inScanOrder(a, b) {
  return a.kind === "function" ? a.pick - b.pick : 0;
}

function defectiveFirst(a, b) {
  return a.kind === "function" ? b.isDefective - a.isDefective : 0;
}

function firstBy(key, items) {
  return items.reduce((first, item) => (ORDERS[key](item, first) < 0 ? item : first), items[0]);
}

class Table {
  #matches = [];
  #rows = new Map();
  #search;
  #colour;
  #noun;
  #choose;

  // `choose` is told of each row that is clicked, and `amend` of each change of the view.
  constructor(choose, amend) {
    this.#choose = choose;
    byId("search").addEventListener("input", ({ target }) => amend({ search: target.value }));
    byId("more").addEventListener("click", () => {
      const shown = this.#rows.size;
      amend({ rows: shown + Math.min(shown, 500) });
      this.buttonOf(this.#matches[shown]).focus();
    });
    byId("rows").addEventListener("keydown", stepThroughRows);
    onChoice("list", (list) => amend({ list }));
    onChoice("sort", (sort, heading) => {
      const isAgain = heading.parentElement.ariaSort === direction({ sort, order: "usual" });
      amend({ sort, order: isAgain ? "reversed" : "usual" });
    });
  }

  // Finds and orders the rows. `extend` then draws them.
  show(view) {
    const { place, order, colour } = view;
    // A file has nothing to list but its functions.
    const list = place.kind === "file" ? "functions" : view.list;
    const sort = list !== "folders" || FOLDER_COLUMNS.includes(view.sort) ? view.sort : colour;
    const search = (this.#search = new Search(view.search));
    const sign = order === "reversed" ? -1 : 1;
    this.#colour = colour;
    this.#noun = list.slice(0, -1);
    this.#matches = search.find(list, (item) => isIn(place, item)).sort((a, b) => sign * ORDERS[sort](a, b));
    if (!search.isEmpty && [FIRST_VIEW.sort, colour].includes(sort) && sign > 0) {
      this.#matches = exactFirst(this.#matches, search);
    }
    if (byId("search").value !== view.search) byId("search").value = view.search;
    showHeadings({ place, list, sort, order });
    showElsewhere(place, list, search, this.#matches);
    this.#rows.clear();
    byId("rows").replaceChildren();
  }

  extend(count) {
    for (const item of this.#matches.slice(this.#rows.size, count)) {
      const found = item.kind === "file" ? this.#search.functionIn(item) : undefined;
      const row = item.kind === "folder" ? folderRow(item) : tableRow(item, found, this.#colour);
      row.addEventListener("click", () => {
        this.buttonOf(item).focus({ preventScroll: true });
        this.#choose(found ?? item);
      });
      this.#rows.set(item, row);
      byId("rows").append(row);
    }
    const [shown, all] = [this.#rows.size, this.#matches.length];
    const part = shown < all ? `${number(shown)} of ` : "";
    byId("matches").textContent = all ? part + counted(all, this.#noun) : `No ${this.#noun} matches`;
    byId("more").hidden = shown === all;
  }

  mark(open) {
    for (const [item, row] of this.#rows) row.ariaCurrent = item === open || item === open?.file ? "true" : null;
  }

  // That of the item's own row, or else of its file's.
  buttonOf(item) {
    return (this.#rows.get(item) ?? this.#rows.get(item.file))?.querySelector("button");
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

function showHeadings(view) {
  const { place, list } = view;
  const clean = list === "functions" ? filesIn(place).reduce((sum, file) => sum + file.clean, 0) : 0;
  byId("ranking").dataset.of = list;
  byId("ranking-title").textContent = place === root ? `${TITLES[list]}s` : `${TITLES[list]}s in ${place.path}`;
  document.querySelector("[data-sort=name]").textContent = TITLES[list];
  document.querySelector("[data-sort=risk]").textContent = list === "folders" ? "Expected" : "Risk";
  byId("clean").textContent = hiddenAsClean(clean);
  byId("lists").hidden = place.kind === "file";
  showChoice("list", list);
  for (const heading of document.querySelectorAll("[data-sort]")) {
    heading.parentElement.ariaSort = heading.dataset.sort === view.sort ? direction(view) : null;
  }
}

// The table holds only what the map shows, so say what the search finds outside that.
function showElsewhere(place, list, search, here) {
  const outside = search.isEmpty ? [] : search.find(list, (item) => !isIn(place, item));
  const best = (items) => items.reduce((most, item) => Math.max(most, search.exactness(item)), 0);
  const exact = outside.length && best(outside) > best(here) ? ", with a function of exactly this name" : "";
  byId("elsewhere").hidden = !outside.length;
  byId("elsewhere").firstChild.textContent = `${counted(outside.length, "match", "matches")} elsewhere${exact}.`;
}

// A file's row names the function that the search found in it, or else its first.
function tableRow(item, found, colour) {
  const named = item.kind === "file" && (found ?? firstBy(colour, item.functions));
  const title = item.kind === "file" ? pathTitle(item.path) : html("b", {}, breakable(item.name));
  const flag = item.kind === "file" ? item.doubt && "partly understood" : item.isDefective && "labelled defective";
  const below = item.kind === "file" ? named?.name : `${item.path}, ${item.place}`;
  const counts = data.hasHistory ? ["lines", "commits", "fixes"] : ["lines"];
  return html(
    "tr",
    {},
    html("td", { class: "rank number quiet" }, number(data.hasBudget ? pickOf(item) : item.rank)),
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

// A file is picked with the first of its functions.
function pickOf(item) {
  return (item.kind === "file" ? firstBy("pick", item.functions) : item).pick;
}

function folderRow(folder) {
  const total = (key) => html("td", { class: `${key} number` }, html("b", {}, tenths(folder[key])));
  const title = html("button", { type: "button" }, pathTitle(folder.path || "./"));
  return html(
    "tr",
    {},
    total("risk"),
    data.hasCoverage && total("untested"),
    html("td", { class: "name" }, title, html("code", { class: "quiet" }, counted(folder.count, "file"))),
    html("td", { class: "lines number" }, number(folder.lines)),
  );
}

function pathTitle(path) {
  const [folder, name] = splitPath(path);
  return [html("span", { class: "quiet" }, breakable(folder)), html("b", {}, breakable(name))];
}

function stepThroughRows(event) {
  const row = event.target.closest("tr");
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!next) return;
  next.querySelector("button").focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  event.preventDefault();
}
