// Where the tiles of a folder, or of a file's functions, lie at the size of the screen.

const HEADING = 20;
const INSET = 4;
// In square pixels. Smaller tiles share one shape for each colour, since an element for each of
// 20,000 would make zooming slow.
const SPECK = 110;

// All that lies in `place`, each tile after that of the folder that holds it. A small folder has no
// heading, so a tile's name is its path from the nearest folder that has one.
function placeTiles(place, width, height) {
  if (place.kind === "file") return halved(place.functions, { x: 0, y: 0, w: width, h: height });
  const tiles = [];
  const rooms = [[place, place, 0, 0, width, height]];
  for (const [parent, headed, x, y, w, h] of rooms) {
    for (const item of parent.children) {
      const { box } = item;
      const part = w >= h ? box : { x: box.y, y: box.x, w: box.h, h: box.w };
      const name = item.path.slice(headed.path.length);
      const tile = { item, name, x: x + part.x * w, y: y + part.y * h, w: part.w * w, h: part.h * h };
      tiles.push(tile);
      if (item.kind !== "folder") continue;
      tile.isHeaded = tile.w >= 64 && tile.h >= 56;
      rooms.push([item, tile.isHeaded ? item : headed, ...roomInside(tile)]);
    }
  }
  return tiles;
}

function roomInside({ x, y, w, h, isHeaded }) {
  const inset = isHeaded ? INSET : Math.min(w, h) >= 12 ? 1 : 0;
  const top = isHeaded ? HEADING : inset;
  return [x + inset, y + top, w - 2 * inset, h - top - inset];
}

// Functions are laid out here, as their boxes would double the size of the page. The longest take
// about half of the room and the others the rest, and so on within each half.
function halved(functions, { x, y, w, h }) {
  if (functions.length === 1) return [{ item: functions[0], name: functions[0].name, x, y, w, h }];
  const size = ({ lines }) => Math.max(lines, 1);
  const sorted = functions.toSorted((a, b) => size(b) - size(a));
  const total = sorted.reduce((sum, each) => sum + size(each), 0);
  let [count, taken] = [1, size(sorted[0])];
  while (taken + size(sorted[count]) / 2 < total / 2) taken += size(sorted[count++]);
  const share = taken / total;
  const [first, second] = w >= h
    ? [{ x, y, w: w * share, h }, { x: x + w * share, y, w: w * (1 - share), h }]
    : [{ x, y, w, h: h * share }, { x, y: y + h * share, w, h: h * (1 - share) }];
  return [...halved(sorted.slice(0, count), first), ...halved(sorted.slice(count), second)];
}

function isSpeck(tile) {
  return tile.w * tile.h < SPECK;
}

function outline({ x, y, w, h }, gap) {
  const trim = Math.min(gap, w / 8, h / 8);
  return { x: x + trim, y: y + trim, width: w - 2 * trim, height: h - 2 * trim };
}
