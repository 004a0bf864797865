"""Functions as the parsers of scalafmt and shfmt see them. Neither shares anything with ours."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.parsers_reference import Found, Parsed

# Reads paths, and prints a line for each: the lines of its functions, or null if it does not parse.
_SCALAMETA = """
const fs = require("fs"), { parseSource } = require("scalameta-parsers");
for (const path of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const text = fs.readFileSync(path, "utf8"), found = [];
  const line = (offset) => text.slice(0, offset).split("\\n").length;
  const visit = (node, marker) => {
    if (["Defn.Def", "Defn.Macro", "Ctor.Secondary"].includes(node.type)) {
      // scalameta takes `end name` for a statement of its own.
      const isClosed = marker?.type == "Term.EndMarker" && marker.name.value == node.name.value;
      const end = isClosed ? marker.pos.end : node.pos.end;
      found.push([line(node.name.pos.start), line(text.slice(0, end).trimEnd().length)]);
    }
    const parts = Object.values(node);
    parts.forEach((part, at) => part && typeof part == "object" && visit(part, parts[at + 1]));
  };
  let tree = parseSource(text, { dialect: "Scala213Source3" });
  if (tree.error || /^\\s*end \\w+$|:$/m.test(text)) {
    const modern = parseSource(text, { dialect: "Scala3" });
    tree = modern.error ? tree : modern;
  }
  visit(tree);
  console.log(JSON.stringify(tree.error ? null : found));
}
"""


def by_scalameta(paths: list[Path]) -> Iterator[Parsed]:
    """It gives lines alone, and so a v(g) of 0."""
    listed = json.dumps(list(map(str, paths)))
    run = subprocess.run(
        ["node", "-e", _SCALAMETA], input=listed, stdout=subprocess.PIPE, text=True, check=True
    )
    for spans in map(json.loads, run.stdout.splitlines()):
        yield Parsed([Found(start, end, 0, start) for start, end in spans or ()], spans is not None)


def by_shfmt(paths: list[Path]) -> Iterator[Parsed]:
    for path in paths:
        source = path.read_bytes()
        command = ["shfmt", "--language-dialect=bash", "--to-json"]
        run = subprocess.run(command, input=source, capture_output=True)
        found: list[Found] = []
        if not run.returncode:
            _decisions(json.loads(run.stdout), source, found)
        yield Parsed(found, not run.returncode)


def _decisions(node: Any, source: bytes, functions: list[Found]) -> int:
    """The decisions in a part of shfmt's tree, without those of the functions that it holds."""
    if isinstance(node, list):
        return sum(_decisions(part, source, functions) for part in node)
    if not isinstance(node, dict):
        return 0
    inside, kind = _decisions(list(node.values()), source, functions), node.get("Type")
    if kind == "FuncDecl":
        start = node["Name"]["Pos"]["Line"]
        functions.append(Found(start, node["End"]["Line"], 1 + inside, start))
        return 0
    if "Patterns" in node:
        return inside + all(_spelled(pattern) != ["*"] for pattern in node["Patterns"])
    if kind in ("BinaryCmd", "BinaryTest", "BinaryArithm"):
        return inside + source.startswith((b"&&", b"||", b"?"), node["OpPos"]["Offset"])
    return inside + ("Cond" in node or kind == "ForClause")


def _spelled(word: dict[str, Any]) -> list[str | None]:
    return [part["Value"] if part["Type"] == "Lit" else None for part in word["Parts"]]
