"""An explanation for a terminal."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import astuple
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from defectscan.history.dates import day_of
from defectscan.history.records import Move
from defectscan.ranking.explanation import Explanation, FunctionProfile, Measure, PastFix
from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.report.formats.terminal import Screen, bare_table, grid, plain, render
from defectscan.report.scan.table import fact_table, risk_bar
from defectscan.report.scan.words import history_words, labelled, model_words, tested, why_in_brief
from defectscan.wording import MOST_NAMED, counted, line_ranges, listed, percent

Section = tuple[str, RenderableType]

# The features that a person can act on. JSON has all 21.
_FEATURES = {
    "loc": "lines",
    "v(g)": "cyclomatic complexity, v(g)",
    "ev(g)": "essential complexity, ev(g)",
    "iv(g)": "design complexity, iv(g)",
}
_FILE_MEASURES = ("lines", "functions", "branches", "commits in a year", "fixes in a year")
_MOST_FUNCTIONS = 5


def explanation_table(found: Explanation, screen: Screen) -> str:
    parts: list[RenderableType] = []
    profile = found.function if found.subject == "function" else None
    for heading, body in _of_function(found, profile) if profile else _of_file(found):
        parts += [plain(heading, "bold"), Padding(body, (0, 0, 0, 2), expand=False), ""]
    facts = [("Model", model_words(found.model)), ("History", history_words(found.history))]
    return render(screen, *parts, fact_table(facts))


def _of_file(found: Explanation) -> Iterator[Section]:
    has_peers = found.of > 1
    place = [f"Rank {found.rank:,} of {found.of:,} files."] if has_peers else []
    yield found.path, _risk(found, found, place)
    yield "Why", _bullets(found.reasons)
    clean = sum(each.label == "clean" for each in found.functions)
    if shown := [each for each in found.functions if each.is_listed]:
        but = f", without the {clean:,} labelled clean" if clean else ""
        yield f"Its riskiest functions{but}", _functions(shown)
    elif clean:
        yield "Its functions", plain("All are labelled clean.")
    yield from _advice_and_fixes(found, found)
    if has_peers:
        measures = {name: each for name, each in found.measures.items() if name in _FILE_MEASURES}
        yield "Among the project's files", _measures(measures)


def _of_function(found: Explanation, ranked: FunctionProfile) -> Iterator[Section]:
    title = f"{ranked.function.name}, in {ranked.path}, {ranked.function.place}"
    among_files = f", and rank {found.rank:,} of {found.of:,}" if found.of > 1 else ""
    place = (
        f"Rank {ranked.rank:,} of {counted(ranked.of, 'function')}. Its file has a risk of "
        f"{percent(found.risk)}{among_files}."
    )
    yield (
        " ".join([title, *(f"({each})" for each in labelled(ranked))]),
        _risk(found, ranked, [place]),
    )
    yield "Why", _bullets(ranked.reasons)
    yield from _advice_and_fixes(found, ranked)
    if ranked.moves:
        yield "Where it came from", _bullets([_move(move, ranked.path) for move in ranked.moves])
    table = _measures({words: ranked.features[name] for name, words in _FEATURES.items()})
    yield "Among the project's functions", table


def _risk(found: Explanation, subject: RankedFile | RankedFunction, place: list[str]) -> Table:
    meaning = "The chance of a fix in the next 12 months"
    meaning += "." if found.history else ". With no history, it rests on the code alone."
    table = grid()
    table.add_row(risk_bar(subject.risk), plain(meaning))
    for line in (*place, *(f"Coverage: {words}." for words in tested(subject))):
        table.add_row("", plain(line))
    return table


def _advice_and_fixes(
    found: Explanation, subject: RankedFile | RankedFunction
) -> Iterator[Section]:
    if found.advice:
        yield "What to do", _bullets([each.text for each in found.advice])
    if found.fixes_since and not found.recent_fixes:
        yield "Its fixes", plain(f"None since {found.fixes_since}.")
    elif found.fixes_since:
        fixes = f"{counted(found.fix_count, 'fix', 'fixes')} since {found.fixes_since}"
        shown, rest = len(found.recent_fixes), "('defectscan fixes list' has them all)"
        is_cut = shown < found.fix_count
        heading = f"The latest {shown} of its {fixes} {rest}" if is_cut else f"Its {fixes}"
        yield heading, _fixes(found, subject)


def _functions(functions: Sequence[RankedFunction]) -> RenderableType:
    """The first few, and any other that has a label."""
    table = grid()
    for number, each in enumerate(functions):
        if number < _MOST_FUNCTIONS or each.label == "defective":
            name = plain(each.function.name, "cyan")
            words = Text.assemble(name, f", {each.function.place}: {why_in_brief(each)}")
            table.add_row(risk_bar(each.risk), Group(words, *map(plain, tested(each))))
    return table


def _bullets(lines: Sequence[str]) -> Table:
    table = grid()
    for line in lines:
        table.add_row("-", plain(line))
    return table


def _measures(measures: Mapping[str, Measure]) -> Table:
    table = bare_table("", ">Here", ">Median", ">More than")
    for name, measure in measures.items():
        value, median, place = astuple(measure)
        cells = f"{value:,.0f}", f"{median:,.0f}", f"{place}%"
        table.add_row(name, *cells, style="yellow" if place >= 90 else "")
    return table


def _fixes(found: Explanation, subject: RankedFile | RankedFunction) -> Table:
    table = grid()
    for fix in found.recent_fixes:
        where = [f"its code is on {line_ranges(fix.lines, MOST_NAMED)}"] if fix.lines else []
        tests = [f"Its test: {test.path}:{test.line}  {test.name}" for test in fix.tests[:1]]
        notes = ["; ".join([*where, *_changed(fix, subject)]), *tests, fix.why_no_test]
        lines = [plain(fix.subject), *(plain(note, "dim") for note in notes if note)]
        table.add_row(f"{fix.date} {fix.commit[:8]}", Text("\n").join(lines))
    return table


def _changed(fix: PastFix, subject: RankedFile | RankedFunction) -> list[str]:
    """For a file, which of its functions. For a function, which others, in any file."""
    if isinstance(subject, RankedFile):
        names = [each.name for each in subject.functions if each.name in fix.functions]
        return [f"changed {listed(list(dict.fromkeys(names)), MOST_NAMED)}"] if names else []
    names = [name for name in fix.functions if name != subject.name]
    paths = {subject.path, *(place.path for place in fix.elsewhere)}
    names += [f"{place.name} ({_end_of(place.path, paths)})" for place in fix.elsewhere]
    return [f"also changed {listed(list(dict.fromkeys(names)), MOST_NAMED)}"] if names else []


def _end_of(path: str, paths: Collection[str]) -> str:
    """The file with its folder, and as much more of its path as tells it from the others."""
    parts = path.split("/")
    ends = ("/".join(parts[-count:]) for count in range(2, len(parts)))
    return next((end for end in ends if sum(p.endswith(f"/{end}") for p in paths) == 1), path)


def _move(move: Move, path: str) -> str:
    origin = "another place in this file" if move.old_path == path else move.old_path
    if move.commit is None:
        return f"{origin}, in a move that is not yet committed"
    return f"{origin}, on {day_of(move.commit.time)}: {move.commit.id[:8]} {move.commit.subject}"
