// The tiles of a folder at the size of the screen, and the shapes that draw them.

const HEADING = 20;
const INSET = 4;
const LINE = 13;
// In square pixels. Smaller tiles share one shape for each colour, since an element for each of
// 20,000 would make zooming slow.
const SPECK = 110;

// Every file and folder below `folder`, each after the folder that holds it.
function placeTiles(folder, width, height) {
  const tiles = [];
  const rooms = [[folder, 0, 0, width, height]];
  for (const [parent, x, y, w, h] of rooms) {
    for (const item of parent.children) {
      const { box } = item;
      const part = w >= h ? box : { x: box.y, y: box.x, w: box.h, h: box.w };
      const tile = { item, x: x + part.x * w, y: y + part.y * h, w: part.w * w, h: part.h * h };
      tiles.push(tile);
      if (item.children) rooms.push([item, ...roomInside(tile)]);
    }
  }
  return tiles;
}

function roomInside(tile) {
  const { x, y, w, h } = tile;
  tile.isHeaded = w >= 64 && h >= 56;
  const inset = tile.isHeaded ? INSET : Math.min(w, h) >= 12 ? 1 : 0;
  const top = tile.isHeaded ? HEADING : inset;
  return [x + inset, y + top, w - 2 * inset, h - top - inset];
}

function isSpeck(tile) {
  return tile.w * tile.h < SPECK;
}

function outline({ x, y, w, h }, gap) {
  const trim = Math.min(gap, w / 8, h / 8);
  return { x: x + trim, y: y + trim, width: w - 2 * trim, height: h - 2 * trim };
}

function drawTiles(tiles) {
  const specks = BANDS.map(() => []);
  const shapes = [];
  for (const tile of tiles) {
    if (tile.item.children) {
      if (tile.isHeaded) shapes.push(drawFolder(tile));
    } else if (isSpeck(tile)) {
      specks[tile.item.band].push(speckPath(tile));
    } else {
      shapes.push(drawFile(tile));
    }
  }
  const paths = specks.map((parts, band) => svg("path", { class: `band${band}`, d: parts.join("") }));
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

function drawFile(tile) {
  const { item, x, y, w, h } = tile;
  const room = Math.floor((h - 7) / LINE);
  const name = w >= 36 && room > 0 ? fileLabel(item.name, w - 9, Math.max(1, room - 1)) : [];
  const line = (index) => ({ x: x + 5.5, y: y + 2 + LINE * (index + 1) });
  const hasRisk = w >= 36 && room > name.length;
  return svg(
    "g",
    { class: `band${item.band}` },
    svg("rect", { ...outline(tile, 0.6), rx: Math.min(3, w / 10, h / 10) }),
    name.map((text, index) => svg("text", line(index), text)),
    hasRisk && svg("text", { class: "level", ...line(name.length) }, percent(item.risk)),
  );
}
