// A view is all that the reader has chosen. The address holds it, so that Back, a reload and a
// shared link work: #/shop/cart/?file=shop/cart/totals.py&search=total&sort=lines

const FIRST_VIEW = {
  list: data.list,
  search: "",
  sort: data.hasBudget ? "rank" : data.hasCoverage ? "untested" : "risk",
  order: "usual",
  colour: data.hasCoverage ? "untested" : "risk",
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

// A link may be to an older report. What this one lacks falls back to the nearest thing.
function viewAt(address) {
  const [, path, query] = address.match(/^(?:#\/([^?]*)\??(.*))?/);
  const given = new URLSearchParams(`${query ?? ""}&place=${path ?? ""}`);
  const view = { ...FIRST_VIEW, search: given.get("search") ?? "" };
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
  return view;
}
