// Going from view to view, and the keys that work anywhere.

for (const element of document.querySelectorAll(".scripted")) element.hidden = false;

// The keys of a view that decide what the table's rows are.
const DECIDE_ROWS = ["place", "list", "search", "sort", "order", "colour"];

const treemap = new Treemap(chooseTile, () => zoom(view.place.parent ?? root));
const table = new Table((item) => (item.kind === "folder" ? zoom(item) : open(item)), amend);
let view = {};
// What had the focus when the panel took it.
let opener;
// How many steps back were asked for, and not yet taken by the browser.
let stepsBack = 0;

function show(next) {
  const last = view;
  const changed = (...keys) => keys.some((key) => next[key] !== last[key]);
  view = next;
  if (changed("place")) showCrumbs(view.place, zoom);
  if (changed("colour")) showLegend(view.colour);
  if (changed("place", "colour")) treemap.show(view.place, view.colour);
  if (changed(...DECIDE_ROWS)) table.show(view);
  if (changed(...DECIDE_ROWS, "rows")) table.extend(view.rows);
  if (changed("place", "open", "colour")) showPanel(view, open, zoom, () => go({ open: null }));
  if (changed("lacking")) showLacking(view.lacking);
  document.documentElement.style.colorScheme = view.theme ?? "";
  treemap.mark(view.open);
  table.mark(view.open);
  if (last.open && !view.open && byId("file").contains(document.activeElement)) returnFrom(last.open);
}

function showLacking(name) {
  byId("lacking").hidden = !name;
  byId("lacking").textContent = `The link is to ${name}, which this page does not hold.`;
}

// The table may have been drawn anew since one of its rows opened the panel.
function returnFrom(closed) {
  const element = opener?.isConnected ? opener : table.buttonOf(closed);
  element?.focus({ preventScroll: true });
  // After Back, the browser first scrolls to where the panel was opened.
  requestAnimationFrame(() => element?.scrollIntoView({ block: "nearest" }));
}

// Each entry of the browser's history knows how many of this page's lie before it. It also holds
// the theme, which then outlives a reload and stays out of a shared link.
const depth = () => history.state?.depth ?? 0;
const entry = (steps) => ({ depth: depth() + steps, theme: view.theme });

function viewWith(changes) {
  const isNewTable = DECIDE_ROWS.some((key) => key in changes && changes[key] !== view[key]);
  return { ...view, lacking: "", ...(isNewTable && { rows: PAGE }), ...changes };
}

// A step that Back and Esc undo.
function go(changes) {
  const next = viewWith(changes);
  if (addressOf(next) !== addressOf(view)) history.pushState(entry(1), "", addressOf(next));
  show(next);
}

// A change within the step, such as a letter typed in the search.
function amend(changes) {
  show(viewWith(changes));
  history.replaceState(entry(0), "", addressOf(view));
}

// Opening one thing after another is a single step, so that one Esc closes the panel.
function open(item) {
  if (!byId("file").contains(document.activeElement)) opener = document.activeElement;
  (view.open ? amend : go)({ open: item });
  byId("file").focus({ preventScroll: true });
  revealPanel();
}

function revealPanel() {
  const { top } = byId("file").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("file").scrollIntoView({ block: "start" });
}

function zoom(place) {
  const stays = view.open && isIn(place, view.open);
  go({ place, open: stays ? view.open : null });
  const { top, bottom } = byId("overview").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight + 100) byId("overview").scrollIntoView({ block: "start" });
}

// A file's tile opens it, and then leads into its functions.
function chooseTile(item) {
  const isOpenFile = item === view.open?.file && item.functions.length > 0;
  if (item.kind === "folder" || isOpenFile) zoom(item);
  else open(item);
}

// After a shared link there is no step to undo, so this closes what is open, and then zooms out.
function stepBack() {
  if (depth() > stepsBack) {
    if (++stepsBack === 1) history.back();
  } else if (!stepsBack) {
    amend(view.open ? { open: null } : { place: view.place.parent ?? root });
  }
}

// An address that was typed or shared is taken whole. A step back or forward leaves the search, the
// order and the colours as they are.
function followAddress(isStep) {
  const next = viewAt(location.hash);
  const rows = next.place === view.place ? view.rows : next.rows;
  const theme = view.theme ?? history.state?.theme;
  show(isStep ? viewWith({ place: next.place, open: next.open, rows }) : { ...next, theme });
  history.replaceState(entry(0), "", isStep ? addressOf(view) : undefined);
  if (view.lacking) byId("lacking").scrollIntoView({ block: "nearest" });
  else if (view.open && !isStep) revealPanel();
}

addEventListener("popstate", ({ state }) => {
  followAddress(state !== null);
  if (stepsBack && --stepsBack) history.back();
});

addEventListener("keydown", (event) => {
  const isInSearch = event.target === byId("search");
  if (event.key === "/" && !isInSearch) byId("search").focus();
  else if (event.key === "Escape" && isInSearch && view.search) amend({ search: "" });
  else if (event.key === "Escape") stepBack();
  else return;
  event.preventDefault();
});

onChoice("colour", (colour) => amend({ colour, sort: colour, order: "usual" }));

byId("everywhere").addEventListener("click", () => {
  go({ place: root, list: view.place.kind === "file" ? "functions" : view.list });
  byId("search").focus();
});

// The address is the view's, so a link to a list of files must leave it alone.
for (const link of document.querySelectorAll(".notes a")) {
  link.addEventListener("click", (event) => {
    const list = byId(link.hash.slice(1));
    list.parentElement.open = true;
    list.parentElement.scrollIntoView({ block: "start" });
    list.focus({ preventScroll: true });
    event.preventDefault();
  });
}

byId("theme").addEventListener("click", () => {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  amend({ theme: (view.theme ?? preferred) === "dark" ? "light" : "dark" });
});

followAddress(false);
