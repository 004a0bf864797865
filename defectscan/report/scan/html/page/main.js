// Which folder and which file are shown, and the keys that work anywhere.

for (const element of document.querySelectorAll(".scripted")) element.hidden = false;

const treemap = new Treemap(choose);
const table = new FileTable(choose);
const shown = { folder: null, file: null, opener: null };

function choose(item) {
  if (item.children) {
    zoom(item);
    // The address holds the folder, so that Back and a shared link work.
    location.hash = `/${encodeURIComponent(item.path).replaceAll("%2F", "/")}`;
    return;
  }
  open(item);
  shown.opener = document.activeElement;
  byId("file").focus({ preventScroll: true });
  const { top } = byId("file").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("file").scrollIntoView({ block: "nearest" });
}

function zoom(folder) {
  if (folder === shown.folder) return;
  shown.folder = folder;
  showCrumbs(folder, choose);
  treemap.show(folder);
  table.show(folder);
  if (!shown.file?.path.startsWith(folder.path)) open(filesIn(folder)[0]);
}

function open(file) {
  shown.file = file;
  showFile(file, choose);
  treemap.mark(file);
  table.mark(file);
}

function followAddress() {
  if (shown.folder && location.hash && !location.hash.startsWith("#/")) return;
  const path = new URLSearchParams(`path=${location.hash.slice(2)}`).get("path");
  zoom(folders.find((folder) => folder.path === path) ?? root);
}

addEventListener("hashchange", followAddress);

addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("search")) {
    byId("search").focus();
    event.preventDefault();
  } else if (event.key === "Escape" && byId("file").contains(event.target)) {
    shown.opener?.focus();
  }
});

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
});

showLegend();
followAddress();
