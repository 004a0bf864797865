// The open file: its reasons, its functions and its recent fixes.

const FIRST_FUNCTIONS = 6;

function showFile(file, choose) {
  const [folder, name] = splitPath(file.path);
  // The only way for a pointer into a folder that is too small to show its name.
  const zoomIn = button({ title: "Zoom to this folder" }, () => choose(file.parent), breakable(folder));
  const title = html("h2", {}, folder && zoomIn, name);
  const reasons = file.reasons.map((index) => html("li", {}, withCode(data.texts[index])));
  refill(byId("file"), [
    title,
    verdict(file),
    file.doubt && html("p", { class: "doubt" }, `Partly understood: ${file.doubt}.`),
    html("h3", {}, "Why"),
    html("ul", { class: "reasons" }, reasons),
    functionList(file.functions),
    data.hasHistory && fixList(file),
  ]);
  byId("file").scrollTop = 0;
}

function verdict(file) {
  const facts = html("span", { class: "quiet" }, `${file.language} · ${counted(file.lines, "line")}`);
  return html(
    "div",
    { class: "verdict" },
    html("b", { class: `band${file.band}` }, percent(file.risk)),
    html("p", {}, html("b", {}, `Rank ${number(file.rank)}`), facts),
  );
}

// A reason names a function between backticks, and the name may hold more of them.
function withCode(text) {
  const [, before, name, after] = text.match(/^([^`]*)`(.*)`([^`]*)$/) ?? [text, text];
  return [before, name && html("code", {}, breakable(name)), after];
}

function heading(title, aside) {
  return html("h3", {}, title, " ", html("span", {}, aside));
}

function functionList(functions) {
  if (!functions.length) return [heading("Functions"), html("p", { class: "quiet" }, "None.")];
  const first = functions.length > FIRST_FUNCTIONS + 1 ? FIRST_FUNCTIONS : functions.length;
  const list = html("ol", { class: "functions" }, functions.slice(0, first).map(functionItem));
  const showAll = () => {
    filled(list, {}, functions.slice(first).map(functionItem));
    byId("file").focus({ preventScroll: true });
    more.remove();
  };
  const more = button({ class: "plain" }, showAll, `Show all ${number(functions.length)}`);
  return [heading("Functions", "risk from the code alone"), list, first < functions.length && more];
}

function functionItem([name, risk, place, lines]) {
  const where = typeof place === "number" ? `line ${place}` : place;
  const about = html("span", { class: "quiet" }, `${where} · ${counted(lines, "line")}`);
  return html("li", {}, html("p", {}, html("code", {}, breakable(name)), about), riskMeter(risk));
}

function fixList({ fixes, lastFixes }) {
  if (!fixes) {
    return [heading("Recent fixes"), html("p", { class: "quiet" }, "None in the last year.")];
  }
  const items = lastFixes.map((index) => {
    const [id, day, subject] = data.commits[index];
    return html("li", {}, html("p", {}, subject), html("span", { class: "quiet" }, `${day} · `, html("code", {}, id)));
  });
  const part = items.length < fixes ? `the latest ${items.length} of ` : "";
  const aside = `${part}${number(fixes)} in the last year`;
  return [heading("Recent fixes", aside), html("ol", { class: "fixes" }, items)];
}
