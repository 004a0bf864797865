// Names, broken and shortened to fit their tiles. Whatever is left out shows as an ellipsis.

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;
const BETWEEN_WORDS = /(?<=[^_][_ -])(?!_)|(?<=[a-z\d])(?=[A-Z])|(?<=\w)(?=\.)|(?<=::|\/)/;
const FEWEST_LETTERS = 2;

function widthOf(text, weight = 400) {
  const font = `${weight} 11px ${typeface}`;
  // Setting it is slow, and reading it gives another spelling.
  if (ruler.lastFont !== font) ruler.font = ruler.lastFont = font;
  return ruler.measureText(text).width;
}

function shortened(text, width, weight) {
  const whole = widthOf(text, weight);
  if (whole <= width) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * width) / whole); kept >= FEWEST_LETTERS; kept--) {
    const cut = `${letters.slice(0, kept).join("").replace(/\.$/, "")}…`;
    if (widthOf(cut, weight) <= width) return cut;
  }
  return "";
}

// In a chain such as codec/src/main/java/io/http, the two ends say most.
function folderLabel(name, width) {
  const steps = name.slice(0, -1).split("/");
  const forms = [steps.join("/"), ...(steps.length > 2 ? [`${steps[0]}/…/${steps.at(-1)}`] : [])];
  return forms.find((form) => widthOf(form, 600) <= width) ?? shortened(forms[0], width, 600);
}

// The lines of a file's or a function's name. Its folder or its class is the first thing to go.
function nameLabel({ item, name }, width, mostLines) {
  const lines = wrapped(name, width, mostLines);
  const [own, gap] = item.kind === "function" ? [item.ownName, "…"] : [item.name, "…/"];
  if (own === name || lines.join("") === name) return lines;
  const alone = wrapped(gap + own, width, mostLines);
  // The start of a folder's name says more than an ellipsis and the start of a file's.
  return item.kind === "function" || alone.join("") === gap + own ? alone : lines;
}

function wrapped(name, width, mostLines) {
  const lines = [""];
  for (const word of name.split(BETWEEN_WORDS)) {
    const last = lines.at(-1);
    const mayBreak = last && lines.length < mostLines && widthOf(last) <= width;
    if (mayBreak && widthOf(last + word) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  let rest = lines.pop();
  // If not even the start of the last line fits, the line above it takes the ellipsis.
  while (lines.length && !shortened(rest, width)) rest = lines.pop() + rest;
  return [...lines, shortened(rest, width)].filter(Boolean);
}
