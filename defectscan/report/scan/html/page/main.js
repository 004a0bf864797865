// Going from view to view, and the keys that work anywhere.

for (const element of document.querySelectorAll(".scripted")) element.hidden = false;

const treemap = new Treemap(chooseTile, () => zoom(view.place.parent ?? root));
const table = new Table(open, amend);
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
  if (changed("place", "list", "search", "sort", "order")) table.show(view);
  if (changed("place", "open", "colour")) showPanel(view, open, zoom, () => go({ open: null }));
  treemap.mark(view.open);
  table.mark(view.open);
  if (last.open && !view.open && byId("file").contains(document.activeElement)) opener?.focus();
}

// Each entry of the browser's history knows how many of this page's lie before it.
const depth = () => history.state?.depth ?? 0;

// A step that Back and Esc undo.
function go(changes) {
  const next = { ...view, ...changes };
  if (addressOf(next) !== addressOf(view)) history.pushState({ depth: depth() + 1 }, "", addressOf(next));
  show(next);
}

// A change within the step, such as a letter typed in the search.
function amend(changes) {
  show({ ...view, ...changes });
  history.replaceState(history.state, "", addressOf(view));
}

function open(item) {
  if (!byId("file").contains(document.activeElement)) opener = document.activeElement;
  go({ open: item });
  byId("file").focus({ preventScroll: true });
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
  show(isStep ? { ...view, place: next.place, open: next.open } : next);
  history.replaceState({ depth: depth() }, "", isStep ? addressOf(view) : undefined);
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

onChoice("colour", (colour) => amend({ colour }));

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
  const { style } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
});

followAddress(false);
