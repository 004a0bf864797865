// The scan, unpacked from the rows of data.py into folders, files and functions.

const data = JSON.parse(document.getElementById("data").textContent);
const { side, texts } = data;

// The lowest risk of each colour. They are fixed, so a colour means the same in every report.
const BANDS = [0, 5, 10, 20, 35, 50, 75];
const BAND_AT = Array.from({ length: 101 }, (_, level) => `band${BANDS.findLastIndex((floor) => level >= floor)}`);

// A file or a function. There may be 200,000, so each reads its row only when it is asked.
class Ranked {
  constructor(row) {
    this.row = row;
  }

  // By risk, among all the project's files or functions, as `explain` gives it.
  get rank() { return this.row[4]; }
  get lines() { return this.row[5]; }
  get risk() { return this.row[6]; }
  get reasons() { return this.row[7].map((index) => texts[index]); }
  get commits() { return this.row[8] ?? 0; }
  // Those of the last year, with which `allFixes` starts.
  get fixes() { return this.row[9] ?? 0; }
  get allFixes() { return (this.row[10] ?? []).map((index) => data.commits[index]); }
  get untested() { return this.row[11]?.[0] ?? 0; }
  get isInReport() { return Boolean(this.row[11]?.[1]); }
  get tests() { return texts[this.row[11]?.[2]]; }
}

class RankedFile extends Ranked {
  kind = "file";
  #functions;

  get path() { return this.row[0]; }
  get language() { return texts[this.row[1]]; }
  get doubt() { return this.row[2][0]; }
  // How many of its functions the page leaves out, since they are labelled clean.
  get clean() { return this.row[2][1]; }
  get file() { return this; }

  // In the order of the scan.
  get functions() {
    return (this.#functions ??= this.row[3].map((row) => new RankedFunction(row, this)));
  }

  get functionNames() {
    return this.row[3].map(([owner, name]) => texts[owner] + name);
  }
}

class RankedFunction extends Ranked {
  constructor(row, file) {
    super(row);
    this.file = file;
  }

  get kind() { return "function"; }
  get name() { return texts[this.row[0]] + this.ownName; }
  // Without its class or its module.
  get ownName() { return this.row[1]; }
  get line() { return this.row[2]; }
  get place() { return typeof this.line === "number" ? `line ${this.line}` : this.line; }
  // Its place in the scan's own list, which a budget, coverage and labels decide.
  get pick() { return this.row[3][0]; }
  get isDefective() { return Boolean(this.row[3][1]); }
  get path() { return this.file.path; }
  get parent() { return this.file; }
}

const files = data.files.map((row) => new RankedFile(row));

// A folder's risk is the sum of its files' risks: how many of them are expected to need a fix.
const folders = data.folders.map(([path, , risk, untested]) => (
  { kind: "folder", path, children: [], count: 0, lines: 0, risk, untested }
));
const root = folders[0];

// Backwards, so that a folder's sums are whole before its parent takes them.
for (let index = folders.length - 1; index >= 0; index--) {
  const folder = folders[index];
  for (const [item, left, top, right, bottom] of data.folders[index][1]) {
    const child = item < 0 ? folders[-item] : files[item];
    child.parent = folder;
    child.name = child.path.slice(folder.path.length);
    child.box = { x: left / side, y: top / side, w: (right - left) / side, h: (bottom - top) / side };
    folder.children.push(child);
    folder.count += child.count ?? 1;
    folder.lines += child.lines;
  }
}

// A place is what the map is zoomed to: a folder, or a file.
function isIn(place, item) {
  return place.kind === "folder" ? item.path.startsWith(place.path) : item.file === place;
}

function filesIn(place) {
  return place === root ? files : files.filter((file) => isIn(place, file));
}

function trailTo(item) {
  const trail = [];
  for (let step = item; step; step = step.parent) trail.unshift(step);
  return trail;
}

// The figure that a colouring shows. Null where no coverage report speaks of the item.
function levelOf(item, colour) {
  if (colour === "risk") return item.risk;
  return item.isInReport ? item.untested : null;
}

// The class that gives a level its colour.
function bandOf(level) {
  return level === null ? "unknown" : BAND_AT[Math.floor(level)];
}
