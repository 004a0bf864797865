// The treemap: what the pointer and the keys do in it, its breadcrumbs and its legend.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Treemap {
  #element = byId("map");
  #tip = byId("tip");
  #halo = svg("rect", { class: "halo", rx: 3 });
  #opened = svg("rect", { class: "opened", rx: 3 });
  #pointed = svg("rect", { class: "pointed", rx: 3 });
  // One element takes the focus for whichever tile the keys have reached.
  #cursor = svg("rect", { class: "cursor", rx: 3, tabindex: 0, role: "button" });
  #drawing = svg("g", {});
  #tiles = [];
  #tags = [];
  #place;
  #colour;
  #open;
  #reached;

  // `choose` is told of each tile that is clicked or entered.
  constructor(choose, zoomOut) {
    const map = this.#element;
    map.append(this.#drawing, this.#halo, this.#opened, this.#pointed, this.#cursor);
    map.addEventListener("pointermove", (event) => this.#point(event));
    map.addEventListener("pointerleave", () => this.#point());
    map.addEventListener("click", (event) => {
      const tile = event.target === this.#cursor ? this.#reached : this.#target(event);
      this.#point();
      if (tile) choose(tile.item);
    });
    this.#cursor.addEventListener("keydown", (event) => this.#press(event, choose, zoomOut));
    this.#cursor.addEventListener("focus", () => this.#describe(this.#reached));
    this.#cursor.addEventListener("blur", () => this.#point());
    new ResizeObserver(() => this.#draw(this.#reached?.item)).observe(map);
  }

  show(place, colour) {
    const cameFrom = place === this.#place ? this.#reached.item : this.#place;
    [this.#place, this.#colour] = [place, colour];
    this.#draw(cameFrom);
  }

  mark(open) {
    this.#open = open;
    const tile = open ? this.#tiles.find(({ item }) => item === open || item === open.file) : undefined;
    frame(this.#halo, tile);
    frame(this.#opened, tile);
  }

  #draw(toReach) {
    const { width, height } = this.#element.getBoundingClientRect();
    this.#tiles = placeTiles(this.#place, width, height);
    const shapes = drawTiles(this.#tiles, this.#colour);
    this.#tags = placeTags(this.#tiles, this.#colour, width, height);
    this.#drawing.replaceChildren(shapes, drawTags(this.#tags));
    this.mark(this.#open);
    frame(this.#pointed);
    const trail = trailTo(toReach);
    this.#reach(this.#outermost().find((tile) => trail.includes(tile.item)) ?? this.#tiles[0]);
  }

  #outermost() {
    return this.#tiles.slice(0, this.#place.children?.length);
  }

  #reach(tile) {
    this.#reached = tile;
    frame(this.#cursor, tile);
    this.#cursor.setAttribute("aria-label", `${tile.item.name} ${summary(tile.item)}`);
    if (document.activeElement === this.#cursor) this.#describe(tile);
  }

  #press(event, choose, zoomOut) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in DIRECTIONS) {
      this.#reach(neighbour(this.#reached, this.#outermost(), DIRECTIONS[event.key]));
    } else if (event.key === "Enter" || event.key === " ") {
      choose(this.#reached.item);
    } else if (event.key === "Backspace") {
      zoomOut();
    } else {
      return;
    }
    event.preventDefault();
  }

  // The innermost tile under the pointer. A speck is too small to aim at, so its folder stands in.
  #target({ clientX, clientY }) {
    const { left, top } = this.#element.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    const isUnder = (t) => x >= t.x && x < t.x + t.w && y >= t.y && y < t.y + t.h;
    const under = this.#tiles.filter(isUnder);
    return this.#tags.find(isUnder)?.tile ?? under.findLast((tile) => !isSpeck(tile)) ?? under[0];
  }

  #point(event) {
    const tile = event && this.#target(event);
    frame(this.#pointed, tile);
    this.#describe(tile, event);
  }

  #describe(tile, pointer) {
    this.#tip.hidden = !tile;
    if (!tile) return;
    const { item } = tile;
    const title = item.kind === "function" ? `${item.name}, ${item.place}` : item.path;
    refill(this.#tip, [html("b", {}, breakable(title)), summary(item)]);
    const map = this.#element.getBoundingClientRect();
    const x = pointer?.clientX ?? map.left + tile.x + tile.w / 2;
    const y = pointer?.clientY ?? map.top + tile.y + tile.h / 2;
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const left = Math.max(map.left, Math.min(x + 14, map.right - width));
    const top = y + 18 + height > map.bottom ? y - height - 12 : y + 18;
    this.#tip.style.translate = `${left + scrollX}px ${top + scrollY}px`;
  }
}

function frame(element, tile = { x: 0, y: 0, w: 0, h: 0 }) {
  filled(element, outline(tile, 0.5), []);
}

// The nearest tile beyond that edge of `from`. Of those that touch it, the most in line.
function neighbour(from, tiles, [across, down]) {
  const [start, size, side, breadth] = across ? ["x", "w", "y", "h"] : ["y", "h", "x", "w"];
  const middle = (tile) => tile[side] + tile[breadth] / 2;
  let [best, least] = [from, Infinity];
  for (const tile of tiles) {
    const [first, second] = across + down > 0 ? [from, tile] : [tile, from];
    const gap = second[start] - first[start] - first[size];
    const offset = Math.abs(middle(tile) - middle(from));
    const apart = Math.max(0, offset - (tile[breadth] + from[breadth]) / 2 + 0.5);
    const cost = 1000 * (Math.abs(gap) + apart) + offset;
    if (tile !== from && gap > -0.5 && cost < least) [best, least] = [tile, cost];
  }
  return best;
}

function showCrumbs(place, zoom) {
  const project = document.querySelector("h1").textContent;
  const crumbs = trailTo(place).map((step) => {
    const name = (step === root ? `${project}/${root.path}` : step.name).replace(/\/$/, "");
    const current = step === place ? { "aria-current": "location" } : {};
    return html("li", {}, button(current, () => zoom(step), breakable(name)));
  });
  const hadFocus = byId("crumbs").contains(document.activeElement);
  refill(byId("crumbs"), crumbs);
  if (hadFocus) crumbs.at(-1).firstChild.focus();
  byId("folder-size").textContent = summary(place);
}

function showLegend(colour) {
  const keys = BANDS.map((floor, band) => {
    const range = `${floor}% to ${BANDS[band + 1] ?? 100}%`;
    return html("li", { title: range }, html("i", { class: `band${band}` }), `${floor}%`);
  });
  const unknown = html("li", { title: "Not in the coverage report" }, html("i", { class: "unknown" }), "unknown");
  refill(byId("legend"), [keys, colour === "untested" && unknown]);
  showChoice("colour", colour);
}
