"""An explanation for a terminal."""

from collections.abc import Collection, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from defectscan.history.dates import day_of
from defectscan.history.records import Move
from defectscan.ranking.explanation import Explanation, FunctionProfile, Measure, PastFix
from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.report.formats.terminal import Screen, bare_table, grid, plain, render
from defectscan.report.metrics.table import short_number
from defectscan.report.scan.table import fact_table, risk_bar
from defectscan.report.scan.words import history_words, labelled, model_words, tested, why_in_brief
from defectscan.wording import MOST_NAMED, counted, listed, percent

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
    profile = found.function if found.is_of_function else None
    for heading, body in _of_function(found, profile) if profile else _of_file(found):
        parts += [plain(heading, "bold"), Padding(body, (0, 0, 0, 2), expand=False), ""]
    facts = [("Model", model_words(found.model)), ("History", history_words(found.history))]
    return render(screen, *parts, fact_table(facts))


def _of_file(found: Explanation) -> Iterator[Section]:
    file = found.file
    yield (
        file.source.path,
        _risk(found, file, f"Rank {file.rank:,} of {counted(found.total, 'file')}."),
    )
    yield "Why", _bullets([reason.text for reason in file.reasons])
    if file.functions:
        yield "Its riskiest functions", _functions(file.functions)
    yield from _advice_and_fixes(found, file)
    measures = [measure for measure in found.measures if measure.name in _FILE_MEASURES]
    yield "Among the project's files", _measures(measures)


def _of_function(found: Explanation, profile: FunctionProfile) -> Iterator[Section]:
    file, ranked = found.file, profile.ranked
    title = f"{ranked.function.name}, in {ranked.path}, {ranked.function.place}"
    place = (
        f"Rank {profile.rank:,} of {counted(profile.total, 'function')}. Its file has a risk of "
        f"{percent(file.risk)}, and rank {file.rank:,} of {found.total:,}."
    )
    yield (
        " ".join([title, *(f"({each})" for each in labelled(ranked))]),
        _risk(found, ranked, place),
    )
    yield "Why", _bullets([reason.text for reason in ranked.reasons])
    yield from _advice_and_fixes(found, ranked)
    if profile.moves:
        yield "Where it came from", _bullets([_move(move, ranked.path) for move in profile.moves])
    main = [m._replace(name=_FEATURES[m.name]) for m in profile.features if m.name in _FEATURES]
    table = _measures(main)
    index = f"{profile.maintainability_index:.0f}"
    table.add_row(f"maintainability index, grade {profile.grade}", index)
    yield "Among the project's functions", table


def _risk(found: Explanation, subject: RankedFile | RankedFunction, place: str) -> Table:
    meaning = "The chance of a fix in the next 12 months"
    meaning += "." if found.history else ". With no history, it rests on the code alone."
    table = grid()
    table.add_row(risk_bar(subject.risk), plain(meaning))
    for line in (place, *(f"Coverage: {words}." for words in tested(subject))):
        table.add_row("", plain(line))
    return table


def _advice_and_fixes(
    found: Explanation, subject: RankedFile | RankedFunction
) -> Iterator[Section]:
    total = len(subject.fixes) + len(subject.older_fixes)
    nothing = "Its past and its code point" if found.history else "Its code alone points"
    advice = [each.text for each in found.advice]
    yield (
        "What to do",
        _bullets(advice) if advice else plain(f"{nothing} to nothing in particular."),
    )
    if found.history:
        is_cut = len(found.fixes) < total
        heading = f"The latest {len(found.fixes)} of its {total:,} fixes" if is_cut else "Its fixes"
        since = found.history.functions_since if found.is_of_function else found.history.since
        if is_cut:
            heading += " ('defectscan fixes list' has them all)"
        yield heading, _fixes(found, subject) if found.fixes else plain(f"None since {since}.")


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


def _measures(measures: Sequence[Measure]) -> Table:
    table = bare_table("", ">Here", ">Median", ">More than")
    for name, value, median, place in measures:
        cells = short_number(value), short_number(median), f"{place}%"
        table.add_row(name, *cells, style="yellow" if place >= 90 else "")
    return table


def _fixes(found: Explanation, subject: RankedFile | RankedFunction) -> Table:
    table = grid()
    for fix in found.fixes:
        notes = [*_changed(fix, subject), *([] if fix.changes_a_test else ["no test"])]
        lines = [plain(fix.commit.subject), *([plain("; ".join(notes), "dim")] if notes else [])]
        table.add_row(f"{day_of(fix.commit.time)} {fix.commit.id[:8]}", Text("\n").join(lines))
    return table


def _changed(fix: PastFix, subject: RankedFile | RankedFunction) -> list[str]:
    """For a file, which of its functions. For a function, which others, in any file."""
    if isinstance(subject, RankedFile):
        changed = {function for path, function in fix.functions if path == subject.source.path}
        names = [each.function.name for each in subject.functions if each.function in changed]
        return [f"changed {listed(names, MOST_NAMED)}"] if names else []
    here = subject.path
    names = [f.name for path, f in fix.functions if path == here and f != subject.function]
    paths = {path for path, _ in fix.functions}
    names += [f"{f.name} ({_end_of(path, paths)})" for path, f in fix.functions if path != here]
    return [f"also changed {listed(names, MOST_NAMED)}"] if names else []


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
