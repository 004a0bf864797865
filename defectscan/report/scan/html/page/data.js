// The scan, unpacked from the rows of data.py into files and folders.

const data = JSON.parse(document.getElementById("data").textContent);
const { side } = data;

// The lowest risk of each colour. They are fixed, so a colour means the same in every report.
const BANDS = [0, 5, 10, 20, 35, 50, 75];

const files = data.files.map(
  ([path, rank, risk, lines, language, commits, fixes, reasons, functions, lastFixes, doubt]) => ({
    path, rank, risk, lines, commits, fixes, reasons, functions, lastFixes,
    language: data.texts[language],
    doubt: data.texts[doubt],
    band: bandOf(risk),
  }),
);

const folders = data.folders.map(([path]) => ({ path, children: [], count: 0, lines: 0, risk: 0 }));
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
    folder.risk = Math.max(folder.risk, child.risk);
  }
}

function bandOf(risk) {
  return BANDS.findLastIndex((floor) => risk >= floor);
}

function filesIn(folder) {
  return folder === root ? files : files.filter((file) => file.path.startsWith(folder.path));
}

function trailTo(item) {
  const trail = [];
  for (let step = item; step; step = step.parent) trail.unshift(step);
  return trail;
}
