// A view is all that the reader has chosen. The address holds it, so that Back, a reload and a
// shared link work: #/shop/cart/?file=shop/cart/totals.py&search=total&sort=lines

// The table starts with this many rows.
const PAGE = 25;

const FIRST_VIEW = {
  list: data.list,
  search: "",
  sort: data.hasBudget ? "pick" : data.hasCoverage ? "untested" : "risk",
  order: "usual",
  colour: data.hasCoverage ? "untested" : "risk",
  rows: PAGE,
};

const valuesOf = (key) => [...document.querySelectorAll(`[data-${key}]`)].map((each) => each.dataset[key]);
const CHOICES = {
  list: valuesOf("list"),
  sort: valuesOf("sort"),
  order: ["reversed"],
  colour: valuesOf("colour"),
};

const escaped = (text) => encodeURIComponent(text).replaceAll("%2F", "/");

// `view.place` is what the map shows, and `view.open` the file or function in the panel, if any.
function addressOf(view) {
  const { place, open } = view;
  const inFile = open?.kind === "function" ? [["function", open.name], ["line", open.line]] : [];
  const chosen = Object.keys(FIRST_VIEW).filter((key) => view[key] !== FIRST_VIEW[key]);
  const pairs = [...(open ? [["file", open.path]] : []), ...inFile, ...chosen.map((key) => [key, view[key]])];
  const query = pairs.map(([key, value]) => `${key}=${escaped(value)}`).join("&");
  return `#/${escaped(place.path)}${query && "?"}${query}`;
}

// A link may be to an older report. What this one lacks falls back to the nearest thing, and
// `view.lacking` names it.
function viewAt(address) {
  const [, path, query] = address.match(/^(?:#\/([^?]*)\??(.*))?/);
  const given = new URLSearchParams(`${query ?? ""}&place=${path ?? ""}`);
  const view = { ...FIRST_VIEW, search: given.get("search") ?? "" };
  view.rows = Math.max(PAGE, Number.parseInt(given.get("rows")) || 0);
  for (const [key, choices] of Object.entries(CHOICES)) {
    if (choices.includes(given.get(key))) view[key] = given.get(key);
  }
  const fileAt = (key) => files.find(({ path }) => path === given.get(key));
  const file = fileAt("file");
  const named = file?.functions.filter(({ name }) => name === given.get("function"));
  view.open = named?.find(({ line }) => `${line}` === given.get("line")) ?? named?.[0] ?? file ?? null;
  const zoomed = fileAt("place");
  const folder = folders.findLast((each) => given.get("place").startsWith(each.path));
  view.place = zoomed?.functions.length ? zoomed : (folder ?? root);
  view.lacking = lacking(given, view.open);
  return view;
}

function lacking(given, open) {
  const [place, file, name] = ["place", "file", "function"].map((key) => given.get(key));
  if (file && !open) return file;
  if (name && open?.kind === "file") return `${name} in ${file}`;
  return files.some(({ path }) => path.startsWith(place)) ? "" : place;
}
