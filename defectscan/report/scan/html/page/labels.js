// Names, broken and shortened to fit their tiles. Whatever is left out shows as an ellipsis.

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;
const BETWEEN_WORDS = /(?<=[^_][_ -])(?!_)|(?<=[a-z\d])(?=[A-Z])|(?<=\w)(?=\.)|(?<=::)/;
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

// The lines of a file's or a function's name. A function's class is the first thing to go.
function nameLabel(item, width, mostLines) {
  const lines = wrapped(item.name, width, mostLines);
  const hasOwner = item.kind === "function" && item.ownName !== item.name;
  return hasOwner && lines.join("") !== item.name ? wrapped(`…${item.ownName}`, width, mostLines) : lines;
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
