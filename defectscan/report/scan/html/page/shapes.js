// The shapes and names that draw the tiles.

const LINE = 13;
// A name that keeps fewer letters than this tells nobody which file it is.
const TELLING = 6;
const TAG_HEIGHT = 17;
const MOST_TAG_WIDTH = 170;

function drawTiles(tiles, colour) {
  const specks = new Map();
  const shapes = [];
  for (const tile of tiles) {
    if (tile.item.kind === "folder") {
      if (tile.isHeaded) shapes.push(drawFolder(tile));
    } else if (isSpeck(tile)) {
      const band = bandOf(levelOf(tile.item, colour));
      if (!specks.has(band)) specks.set(band, []);
      specks.get(band).push(speckPath(tile));
    } else {
      shapes.push(drawTile(tile, colour));
    }
  }
  const paths = [...specks].map(([band, parts]) => svg("path", { class: band, d: parts.join("") }));
  return svg("g", { "aria-hidden": true }, shapes, svg("g", { transform: "scale(0.1)" }, paths));
}

// In tenths of a pixel, since whole numbers are far quicker to write.
function speckPath(tile) {
  const { x, y, width, height } = outline(tile, 0.35);
  const across = Math.round(width * 10);
  return `M${Math.round(x * 10)} ${Math.round(y * 10)}h${across}v${Math.round(height * 10)}h-${across}z`;
}

function drawFolder(tile) {
  return svg(
    "g",
    { class: "folder" },
    svg("rect", { ...outline(tile, 1.75), rx: 5 }),
    svg("text", { x: tile.x + 7, y: tile.y + 15 }, folderLabel(tile.item.name, tile.w - 14)),
  );
}

function drawTile(tile, colour) {
  const { item, x, y, w, h } = tile;
  const room = w >= 34 ? Math.floor((h - 6) / LINE) : 0;
  const name = room > 0 ? nameLabel(tile, w - 7, room) : [];
  tile.label = name.join("");
  const line = (index) => ({ x: x + 4.5, y: y + 1.5 + LINE * (index + 1) });
  const hasLevel = room > name.length && levelOf(item, colour) !== null;
  return svg(
    "g",
    { class: bandOf(levelOf(item, colour)) },
    svg("rect", { ...outline(tile, 0.6), rx: Math.min(3, w / 10, h / 10) }),
    name.map((text, index) => svg("text", line(index), text)),
    hasLevel && svg("text", { class: "level", ...line(name.length) }, level(item, colour)),
  );
}

// A tag beside each of the riskiest tiles that is too small for its name. Call it after `drawTiles`.
function placeTags(tiles, colour, width, height) {
  const most = Math.max(3, Math.min(10, Math.round((width * height) / 50000)));
  const riskiest = riskiestOf(tiles, colour, most);
  const headings = tiles.filter((tile) => tile.isHeaded).map((tile) => ({ ...tile, h: HEADING }));
  const tags = [];
  for (const tile of riskiest) {
    const { item, name, label = "" } = tile;
    if (label === name || label.length > TELLING) continue;
    const [text] = nameLabel(tile, MOST_TAG_WIDTH, 1);
    const spots = spotsAround(tile, widthOf(text) + 12, width, height);
    const clearOf = (...others) => spots.find((spot) => !others.flat().some((other) => overlap(spot, other)));
    const spot = clearOf(tags, riskiest, headings) ?? clearOf(tags, riskiest) ?? clearOf(tags);
    if (spot) tags.push({ ...spot, item, text, tile });
  }
  return tags;
}

// One pass, since sorting 20,000 tiles would make zooming slow.
function riskiestOf(tiles, colour, most) {
  let [kept, least] = [[], 1];
  for (const tile of tiles) {
    if (tile.item.kind === "folder" || levelOf(tile.item, colour) < least) continue;
    kept = [...kept, tile].sort((a, b) => ORDERS[colour](a.item, b.item)).slice(0, most);
    if (kept.length === most) least = levelOf(kept.at(-1).item, colour);
  }
  return kept;
}

// Places for a tag within the map, the nearest first.
function spotsAround(tile, w, width, height) {
  const h = TAG_HEIGHT;
  const [x, y] = [tile.x + (tile.w - w) / 2, tile.y + (tile.h - h) / 2];
  const around = (gap) => [
    [x, tile.y + tile.h + gap], [x, tile.y - h - gap], [tile.x + tile.w + gap, y], [tile.x - w - gap, y],
  ];
  return [4, 24, 44].flatMap(around).map(([left, top]) => (
    { x: within(left, 0, width - w), y: within(top, 0, height - h), w, h }
  ));
}

function within(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

function overlap(a, b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

function drawTags(tags) {
  // A pointer ends just inside its tile, clear of what is written there.
  const inside = (at, start, size) => within(at, start + Math.min(3, size / 2), start + size - Math.min(3, size / 2));
  const pointers = tags.flatMap(({ x, y, w, h, tile }) => {
    const [x2, y2] = [x + w / 2, y + h / 2];
    const [x1, y1] = [inside(x2, tile.x, tile.w), inside(y2, tile.y, tile.h)];
    return [svg("line", { x1, y1, x2, y2 }), svg("circle", { cx: x1, cy: y1, r: 2.5 })];
  });
  const names = tags.flatMap((tag) => [
    svg("rect", { ...outline(tag, 0), rx: 4 }),
    svg("text", { x: tag.x + 6, y: tag.y + 12.5 }, tag.text),
  ]);
  return svg("g", { class: "tags", "aria-hidden": true }, pointers, names);
}
