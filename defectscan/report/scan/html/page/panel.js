// The panel: a file with its reasons, functions and fixes, and the function that is open in it.

const FIRST_FUNCTIONS = 6;
const FIRST_FIXES = 5;

// With nothing open, it shows the first file of the place that the map shows.
function showPanel({ place, open, colour }, choose, zoom, close) {
  const file = open?.file ?? firstBy(colour, filesIn(place));
  const [folder, name] = splitPath(file.path);
  const toFolder = button({ title: "Zoom to this folder" }, () => zoom(file.parent), breakable(folder));
  const toFunctions = button({ class: "plain" }, () => zoom(file), "Map its functions");
  const first = colour === "untested" ? "The first to test here" : "The riskiest file here";
  const hadFocus = byId("file").contains(document.activeElement);
  refill(byId("file"), [
    open && button({ class: "plain close" }, close, "Close"),
    !open && place.kind === "folder" && html("p", { class: "eyebrow" }, first),
    html("h2", {}, folder && toFolder, breakable(name)),
    verdict(file, `Rank ${number(file.rank)}`, file.language),
    file.doubt && html("p", { class: "doubt" }, `Partly understood: ${file.doubt}.`),
    open?.kind === "function" && functionCard(open),
    heading(open?.kind === "function" ? "Why this file" : "Why"),
    reasonList(file),
    functionList(file, open, colour, choose),
    place !== file && file.functions.length > 0 && toFunctions,
    data.hasHistory && fixList(file, "Fixes"),
  ]);
  if (hadFocus) byId("file").focus({ preventScroll: true });
  byId("file").scrollTop = 0;
}

function verdict(item, title, fact) {
  const facts = html("span", { class: "quiet" }, `${fact} · ${counted(item.lines, "line")}`);
  const untested = item.isInReport ? `Untested risk ${level(item, "untested")}` : "Untested risk unknown";
  return [
    html(
      "div",
      { class: "verdict" },
      html("b", { class: bandOf(item.risk), title: "Risk" }, percent(item.risk)),
      html("p", {}, html("b", {}, title), facts),
    ),
    item.tests && html("p", { class: "tests" }, html("b", {}, `${untested}: `), item.tests),
  ].filter(Boolean);
}

function functionCard(open) {
  return html(
    "section",
    { id: "function", "aria-label": "The open function" },
    verdict(open, html("code", {}, breakable(open.name)), `Rank ${number(open.rank)} · ${open.place}`),
    open.isDefective && html("p", { class: "tests" }, "Labelled defective."),
    reasonList(open),
    open.allFixes.length > 0 && fixList(open, "Its fixes"),
  );
}

function reasonList({ reasons }) {
  return html("ul", { class: "reasons" }, reasons.map((text) => html("li", {}, withCode(text))));
}

// A reason names a function between backticks, and the name may hold more of them.
function withCode(text) {
  const [, before, name, after] = text.match(/^([^`]*)`(.*)`([^`]*)$/) ?? [text, text];
  return [before, name && html("code", {}, breakable(name)), after];
}

function heading(title, aside) {
  return html("h3", {}, title, " ", html("span", {}, aside));
}

// The first few of a list, and a button for the rest.
function foldedList(name, items, first, draw) {
  const shown = items.length > first + 1 ? first : items.length;
  const list = html("ol", { class: name }, items.slice(0, shown).map(draw));
  const showAll = () => {
    filled(list, {}, items.slice(shown).map(draw));
    byId("file").focus({ preventScroll: true });
    more.remove();
  };
  const more = button({ class: "plain" }, showAll, `Show all ${number(items.length)} ${name}`);
  return [list, shown < items.length && more];
}

function functionList({ functions, clean }, open, colour, choose) {
  const note = html("p", { class: "quiet" }, hiddenAsClean(clean) || "None.");
  if (!functions.length) return [heading("Functions"), note];
  const draw = (each) => {
    const facts = [each.place, counted(each.lines, "line"), each.isDefective && "labelled defective"];
    const about = html("span", { class: "quiet" }, facts.filter(Boolean).join(" · "));
    const name = html("span", {}, html("code", {}, breakable(each.name)), about);
    const current = each === open ? { "aria-current": true } : {};
    return html("li", {}, button(current, () => choose(each), name, meter(levelOf(each, colour))));
  };
  const inOrder = functions.toSorted(ORDERS[colour]);
  const aside = colour === "risk" ? "risk" : "untested risk";
  return [heading("Functions", aside), ...foldedList("functions", inOrder, FIRST_FUNCTIONS, draw), clean > 0 && note];
}

// Every fix that a reason can count, the newest first.
function fixList({ fixes, allFixes }, title) {
  if (!allFixes.length) return [heading(title), html("p", { class: "quiet" }, "None.")];
  const draw = ([id, day, subject]) => (
    html("li", {}, html("p", {}, subject), html("span", { class: "quiet" }, `${day} · `, html("code", {}, id)))
  );
  const recent = `${fixes ? number(fixes) : "none"} in the last year`;
  const since = `${number(allFixes.length)} since ${allFixes.at(-1)[1].slice(0, 4)}`;
  const aside = fixes === allFixes.length ? recent : `${since}, ${recent}`;
  return [heading(title, aside), ...foldedList("fixes", allFixes, FIRST_FIXES, draw)];
}
