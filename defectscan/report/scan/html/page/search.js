// Finding files and functions by words of their paths and names.

// Some systems store an accent apart from its letter, and people type the two as one. Windows writes
// paths with backslashes.
function folded(text) {
  return text.normalize().toLowerCase().replaceAll("\\", "/");
}

// People paste `./src/a.py`, `a.py:12` and `build()` from a terminal, a log or the code.
function plain(text) {
  return text.trim().normalize().replace(/^\.[\\/]/, "").replace(/(?<=[\p{L}\d_])(\(.*|(:\d+)+:?)$/u, "");
}

class Search {
  #typed;
  #words;
  #wholeName;

  constructor(text) {
    this.#typed = plain(text);
    // A lone colon parts words too, as in `shop/cart.py:total`.
    this.#words = folded(this.#typed).split(/\s+|(?<!:):(?!:)/).filter(Boolean);
    // It may be a function's name with spaces, or a name among words of the path.
    const names = [folded(this.#typed), ...this.#words].map((name) => name.replace(/\W/g, "\\$&"));
    this.#wholeName = new RegExp(`[\\n.:#](?:${names.join("|")})\\n`);
  }

  get isEmpty() {
    return !this.#words.length;
  }

  // The folders, files or functions that match, as `list` asks, of the places that `isWanted` takes.
  find(list, isWanted) {
    if (list === "folders") {
      return folders.filter((each) => isWanted(each) && this.#words.every((word) => folded(each.path).includes(word)));
    }
    const found = files.filter((file) => isWanted(file) && this.#words.every((word) => searchable(file).includes(word)));
    if (list === "files") return found;
    return found.flatMap((file) => {
      const left = this.#words.filter((word) => !folded(file.path).includes(word));
      if (!left.length) return file.functions;
      return file.functions.filter(({ name }) => left.every((word) => folded(name).includes(word)));
    });
  }

  // How well a function, or the best of a file's, answers to the search. 0 unless by a whole name.
  exactness(item) {
    if (this.isEmpty || item.kind === "folder" || !this.#wholeName.test(searchable(item.file))) return 0;
    if (item.kind === "file") return item.functions.reduce((most, each) => Math.max(most, this.#exactly(each)), 0);
    return this.#exactly(item);
  }

  #exactly({ name, ownName }) {
    if (name.normalize() === this.#typed) return 4;
    if (ownName.normalize() === this.#typed) return 3;
    if (folded(name) === folded(this.#typed)) return 2;
    return this.#wholeName.test(`\n${folded(name)}\n`) ? 1 : 0;
  }

  // The function for which the search found this file, if it was not found by its path alone.
  functionIn(file) {
    const best = this.exactness(file);
    if (best) return file.functions.find((each) => this.#exactly(each) === best);
    const left = this.#words.filter((word) => !folded(file.path).includes(word));
    const having = (quantifier) => file.functions.find(({ name }) => left[quantifier]((word) => folded(name).includes(word)));
    return left.length ? (having("every") ?? having("some")) : undefined;
  }
}

function searchable(file) {
  return (file.searchable ??= folded([file.path, ...file.functionNames, ""].join("\n")));
}
