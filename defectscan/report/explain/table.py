"""An explanation for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from defectscan.history.dates import day_of
from defectscan.ranking.explanation import Explanation, FunctionProfile, Measure, PastFix
from defectscan.report.formats.terminal import Screen, bare_table, grid, plain, render
from defectscan.report.metrics.table import short_number
from defectscan.report.scan.table import fact_table, risk_bar
from defectscan.report.scan.words import history_words, model_words
from defectscan.wording import counted, percent

_SIGNALS = {
    "code": "its functions",
    "vocabulary": "its distinct names",
    "core": "its folder",
    "commits": "its recent commits",
    "fixes": "its past fixes",
    "youth": "its age",
    "neighbours": "work on files with similar paths",
}
_FEATURES = {
    "loc": "lines",
    "v(g)": "cyclomatic complexity",
    "ev(g)": "essential complexity",
    "iv(g)": "design complexity",
    "n": "length",
    "v": "volume",
    "l": "level",
    "d": "difficulty",
    "i": "content",
    "e": "effort",
    "b": "Halstead's bug estimate",
    "t": "Halstead's time estimate",
    "lOCode": "lines of code alone",
    "lOComment": "lines of comment alone",
    "lOBlank": "blank lines",
    "locCodeAndComment": "lines with both",
    "uniq_Op": "distinct operators",
    "uniq_Opnd": "distinct operands",
    "total_Op": "operators",
    "total_Opnd": "operands",
    "branchCount": "ways out of decisions",
}
# For a file, its riskiest function is shown by these alone.
_MAIN_FEATURES = ("loc", "v(g)", "ev(g)", "iv(g)", "uniq_Opnd", "d")
_MOST_FUNCTIONS = 5
_MOST_NAMES = 3


def explanation_table(found: Explanation, screen: Screen) -> str:
    parts: list[RenderableType] = []
    for heading, body in _of_function(found) if found.is_of_function else _of_file(found):
        parts += [plain(heading, "bold"), Padding(body, (0, 0, 0, 2), expand=False), ""]
    facts = [("Model", model_words(found.model)), ("History", history_words(found.history))]
    return render(screen, *parts, fact_table(facts))


def _of_file(found: Explanation) -> Iterator[tuple[str, RenderableType]]:
    file = found.file
    place = f"Rank {file.rank:,} of {counted(found.total, 'file')}."
    yield file.source.path, _risk(file.risk, f"{place} The chance of a fix in the next 12 months.")
    yield "Why", _bullets([reason.text for reason in file.reasons])
    factors = [f"x{factor:.1f} for {_SIGNALS[name]}" for name, factor in found.factors.items()]
    if notable := [text for text in factors if not text.startswith("x1.0 ")]:
        yield "Its odds, against this project's usual file", plain(", ".join(notable))
    yield "The file among the project's", _measures(found.measures)
    if function := found.function:
        table = grid()
        for _, each, risk, *_ in file.functions[:_MOST_FUNCTIONS]:
            table.add_row(
                risk_bar(risk), Text.assemble(plain(each.name, "cyan"), f", {each.place}")
            )
        yield "Its riskiest functions", table
        main = [measure for measure in function.features if measure.name in _MAIN_FEATURES]
        yield f"{function.scored.function.name} among the project's", _measures(main, function)
    yield from _past_and_advice(found, "Its latest fixes")


def _of_function(found: Explanation) -> Iterator[tuple[str, RenderableType]]:
    file, profile = found.file, found.function
    assert profile
    _, function, risk, *_ = profile.scored
    words = (
        f"Rank {profile.rank:,} of {counted(profile.total, 'function')}, by the code alone: "
        f"{profile.standout}. Its file has a risk of {percent(file.risk)}, and rank {file.rank:,} "
        f"of {found.total:,}."
    )
    yield f"{function.name}, in {file.source.path}, {function.place}", _risk(risk, words)
    yield "Its features among the project's", _measures(profile.features, profile)
    yield from _past_and_advice(found, "The latest fixes of its file")


def _past_and_advice(found: Explanation, heading: str) -> Iterator[tuple[str, RenderableType]]:
    if found.history:
        subject = found.function.scored.function.name if found.function else None
        yield heading, _fixes(found.fixes, subject) if found.fixes else plain("None is known.")
    steps = [
        f"{text}: the {'file' if of_file else 'function'}'s risk goes from {percent(before)} to "
        f"about {percent(after)}."
        for text, before, after, of_file in found.advice
    ] or ["No ordinary rewrite would lower it by much."]
    if untested := sum(not fix.changes_a_test for fix in found.fixes):
        steps.append(
            f"Fixes above that changed no test file: {untested} of {len(found.fixes)}. A test for "
            "each moves no risk, but keeps its bug from coming back."
        )
    yield "What would lower it most, by the model's estimate", _bullets(steps)


def _risk(risk: float, words: str) -> Table:
    table = grid()
    table.add_row(risk_bar(risk), plain(words))
    return table


def _bullets(lines: Sequence[str]) -> Table:
    table = grid()
    for line in lines:
        table.add_row("-", plain(line))
    return table


def _measures(measures: Sequence[Measure], profile: FunctionProfile | None = None) -> Table:
    table = bare_table("", ">Here", ">Median", ">More than")
    for name, value, median, place in measures:
        label = f"{name}: {_FEATURES[name]}" if profile else name
        cells = short_number(value), short_number(median), f"{place}%"
        table.add_row(label, *cells, style="yellow" if place >= 90 else "")
    if profile:
        index = f"{profile.maintainability_index:.0f}"
        table.add_row(f"maintainability index, grade {profile.grade}", index)
    return table


def _fixes(fixes: Sequence[PastFix], subject: str | None) -> Table:
    table = grid()
    for commit, _, functions in fixes:
        text = plain(commit.subject)
        if names := sorted(functions or (), key=lambda name: name != subject):
            more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
            changed = f"changed {', '.join(names[:_MOST_NAMES])}{more}"
            text = Text("\n").join([text, plain(changed, "cyan" if subject in names else "dim")])
        table.add_row(f"{day_of(commit.time)} {commit.id[:8]}", text)
    return table
