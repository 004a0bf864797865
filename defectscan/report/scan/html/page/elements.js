// Words and elements. Text only ever becomes a text node, so a name cannot turn into markup.

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const tenths = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" }).format;

function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

function percent(risk) {
  return { 0.5: "<1%", 100: ">99%" }[risk] ?? `${risk}%`;
}

function level(item, colour) {
  const figure = levelOf(item, colour);
  return figure === null ? "unknown" : percent(figure);
}

function summary(item) {
  const lines = counted(item.lines, "line");
  if (item.kind === "folder") {
    const untested = data.hasCoverage ? `, ${tenths(item.untested)} in untested code` : "";
    return `${lines} in ${counted(item.count, "file")}, of which ${tenths(item.risk)} are expected to need a fix${untested}`;
  }
  const untested = data.hasCoverage ? `, untested ${level(item, "untested")}` : "";
  return `Risk ${percent(item.risk)}${untested}, ${lines}`;
}

function hiddenAsClean(count) {
  return count ? `${counted(count, "function")} labelled clean ${count === 1 ? "is" : "are"} hidden.` : "";
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

function refill(element, children) {
  element.replaceChildren();
  filled(element, {}, children);
}

function button(attributes, action, ...children) {
  const made = html("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

// The buttons that carry `data-KEY` each stand for one value of that key of the view.
function onChoice(key, action) {
  for (const each of document.querySelectorAll(`[data-${key}]`)) {
    each.addEventListener("click", () => action(each.dataset[key], each));
  }
}

function showChoice(key, value) {
  for (const each of document.querySelectorAll(`[data-${key}]`)) each.ariaPressed = each.dataset[key] === value;
}

function meter(figure) {
  if (figure === null) return html("span", { class: "meter quiet" }, "unknown");
  const bar = html("i", { class: bandOf(figure) });
  bar.style.width = `${figure}%`;
  return html("span", { class: "meter" }, html("b", {}, percent(figure)), html("span", {}, bar));
}

// A long path or name may break after its separators.
function breakable(text) {
  return text.split(/(?<=\/|::|\.(?!\w{1,5}$))/).flatMap((part) => [part, html("wbr", {})]);
}

function splitPath(path) {
  const cut = path.lastIndexOf("/", path.length - 2) + 1;
  return [path.slice(0, cut), path.slice(cut)];
}
