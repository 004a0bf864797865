// Words and elements. Text only ever becomes a text node, so a name cannot turn into markup.

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;

function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

function percent(risk) {
  return { 0: "<1%", 100: ">99%" }[risk] ?? `${risk}%`;
}

function summary(item) {
  const lines = counted(item.lines, "line");
  if (!item.children) return `Risk ${percent(item.risk)}, ${lines}`;
  return `${counted(item.count, "file")}, ${lines}, risk up to ${percent(item.risk)}`;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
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

function riskMeter(risk) {
  const level = html("i", { class: `band${bandOf(risk)}` });
  level.style.width = `${risk}%`;
  return html("span", { class: "meter" }, html("b", {}, percent(risk)), html("span", {}, level));
}

// A long path or name may break after its separators.
function breakable(text) {
  return text.split(/(?<=[/.])/).flatMap((part) => [part, html("wbr", {})]);
}

function splitPath(path) {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}
