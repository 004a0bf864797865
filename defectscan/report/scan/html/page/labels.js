// Names, broken and shortened to fit their tiles.

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;
const BETWEEN_WORDS = /(?<=[^_][_. -])|(?<=[a-z])(?=[A-Z])/;

function fits(text, width) {
  return ruler.measureText(text).width <= width;
}

function shortened(text, width) {
  if (fits(text, width)) return text;
  const letters = [...text];
  const estimate = Math.floor((letters.length * width) / ruler.measureText(text).width);
  for (let kept = estimate; kept > 3; kept--) {
    const cut = `${letters.slice(0, kept).join("")}…`;
    if (fits(cut, width)) return cut;
  }
  return "";
}

// In a chain such as codec/src/main/java/io/http, the two ends say most.
function folderLabel(name, width) {
  ruler.font = `600 11px ${typeface}`;
  const steps = name.slice(0, -1).split("/");
  const forms = [steps.join("/"), `${steps[0]}/…/${steps.at(-1)}`];
  return forms.find((form) => fits(form, width)) ?? shortened(steps[0], width);
}

function fileLabel(name, width, mostLines) {
  ruler.font = `11px ${typeface}`;
  if (fits(name, width)) return [name];
  const lines = [""];
  for (const word of name.replace(/(?<=.)\.[^.]+$/, "").split(BETWEEN_WORDS)) {
    const last = lines.at(-1);
    const mayBreak = last && lines.length < mostLines && fits(last, width);
    if (mayBreak && !fits(last + word, width)) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => shortened(line, width)).filter(Boolean);
}
