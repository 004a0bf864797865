"""Compare the functions that defectscan finds, and their v(g), with those of real parsers.

python -m benchmarks.parsers FOLDER [--lizard] [--language NAME] [--show N]

Every source file of the corpus is read, tests included. `--lizard` adds plain lizard against the
same parsers, and `--show` lists a seeded sample of the disagreements, to be settled by reading.
"""

import argparse
import random
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import lizard

from benchmarks.corpus import clones
from benchmarks.parsers_reference import Found, Parsed, parse
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import Language, language_of
from defectscan.metrics.measure import measure
from defectscan.records import TOP_LEVEL

LANGUAGES = "Python C C++ Java Go Kotlin JavaScript TypeScript Rust C# Ruby PHP".split()
SPAN_TARGET, COMPLEXITY_TARGET = 0.99, 0.98


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)

    def add(self, path: Path, reference: Parsed, found: list[Found], strict: bool) -> None:
        """Unless `strict`, a function may start at any line from its declaration to its name."""
        by_end = defaultdict(list)
        for function in found:
            by_end[function.end_line].append(function)
        for right in sorted(reference.functions, key=lambda function: not function.is_parsed):
            first = right.start_line if strict else right.first_line
            same = [f for f in by_end[right.end_line] if first <= f.start_line <= right.start_line]
            match = min(same, key=lambda f: f.complexity != right.complexity, default=None)
            if match:
                by_end[right.end_line].remove(match)
            if not right.is_parsed:
                self.counts["unparsed"] += 1
                continue
            self.counts["functions"] += 1
            self.counts["spans"] += match is not None
            place = f"{path}:{right.start_line}-{right.end_line}"
            if match is None:
                self.disagreements.append(f"span  {place}")
            elif match.complexity != right.complexity:
                self.disagreements.append(
                    f"v(g)  {place} {match.complexity} for {right.complexity}"
                )
            else:
                self.counts["complexities"] += 1
        others = [function for functions in by_end.values() for function in functions]
        self.counts["extra" if reference.is_whole else "unparsed"] += len(others)
        if reference.is_whole:
            self.disagreements += [f"extra {path}:{f.start_line}-{f.end_line}" for f in others]

    @property
    def spans(self) -> float:
        return self.counts["spans"] / max(self.counts["functions"], 1)

    @property
    def complexities(self) -> float:
        return self.counts["complexities"] / max(self.counts["spans"], 1)


def sources(folder: Path, wanted: list[str]) -> Iterator[tuple[Path, Language, str, str]]:
    """Each file, its language, the name it is counted under, and the parser's dialect."""
    for clone in clones(folder):
        listing = subprocess.run(
            ["git", "-C", clone.path, "ls-files", "-z"], capture_output=True, text=True, check=True
        )
        for relative in listing.stdout.split("\0"):
            language, path = language_of(relative), clone.path / relative
            if language is None or not path.is_file():
                continue
            name, dialect = language.name, language.dialect.removesuffix("-script")
            if dialect == "header":
                name, dialect = ("C++", "cpp") if clone.language == "C++" else ("C", "c")
            if name in wanted:
                yield path, language, name, dialect


def by_defectscan(data: bytes, language: Language) -> tuple[list[Found], bool]:
    """The functions, and whether the file is in doubt or skipped."""
    try:
        measured = measure(data, language)
    except UnmeasurableError:
        return [], True
    return [
        Found(function.start_line, function.end_line, function.counts.cyclomatic_complexity)
        for function in measured.functions
        if function.name != TOP_LEVEL
    ], measured.doubt is not None


def by_lizard(data: bytes, path: Path, dialect: str) -> list[Found]:
    suffix = {"python": ".py", "ruby": ".rb", "typescript": ".ts", "cpp": ".cpp", "csharp": ".cs"}
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    found = lizard.analyze_file.analyze_source_code("a" + suffix.get(dialect, path.suffix), text)
    return [Found(f.start_line, f.end_line, f.cyclomatic_complexity) for f in found.function_list]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lizard", action="store_true")
    parser.add_argument("--language", action="append", choices=LANGUAGES)
    parser.add_argument("--show", type=int, default=0, metavar="N")
    options = parser.parse_args()

    ours = {name: Score() for name in options.language or LANGUAGES}
    plain = {name: Score() for name in ours}
    for path, language, name, dialect in sources(options.folder, list(ours)):
        data = path.read_bytes()
        reference = parse(data, dialect)
        found, is_doubted = by_defectscan(data, language)
        ours[name].add(path, reference, found, strict=True)
        ours[name].counts.update(files=1, doubted=is_doubted)
        if options.lizard:
            plain[name].add(path, reference, by_lizard(data, path, dialect), strict=False)

    heads = "Language|Files|In doubt|Functions|Unparsed|Span|v(g)|Extra".split("|")
    heads += ["lizard's span", "lizard's v(g)", "lizard's extra"] if options.lizard else []
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name, score in ours.items():
        cells = [f"{score.counts[key]:,}" for key in ("files", "doubted", "functions", "unparsed")]
        cells += [f"{score.spans:.2%}", f"{score.complexities:.2%}", str(score.counts["extra"])]
        if options.lizard:
            cells += [f"{plain[name].spans:.2%}", f"{plain[name].complexities:.2%}"]
            cells.append(f"{plain[name].counts['extra']:,}")
        print("|", " | ".join([name, *cells]), "|")
    for tool, scores in (("defectscan", ours), ("lizard", plain)):
        for name, score in scores.items():
            size = min(options.show, len(score.disagreements))
            for line in sorted(random.Random(0).sample(score.disagreements, size)):
                print(tool, name, line)
    return any(s.spans < SPAN_TARGET or s.complexities < COMPLEXITY_TARGET for s in ours.values())


if __name__ == "__main__":
    raise SystemExit(main())
