"""What the page's script reads. Rows are lists, as keys would double the size of the page."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

from defectscan.history.dates import day_of
from defectscan.ranking.folders import ROOT, total_folders
from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.formats.text import printable
from defectscan.report.scan.html.treemap import SIDE, lay_out_folders
from defectscan.report.scan.words import tested

# What a function belongs to, such as `Cart.` or `shop::`.
_OWNER = re.compile(r"^.*(?:\.|::|#)(?=.)")

_Item = TypeVar("_Item", bound=Hashable)


class _Shelf(dict[_Item, int]):
    """Numbers what many rows share, so that the page holds it once."""

    def __missing__(self, item: _Item) -> int:
        self[item] = len(self)
        return self[item]


def page_data(scan: Scan) -> dict[str, object]:
    rows = _Rows(scan)
    files = [rows.file(file) for file in scan.files]
    return {
        "hasHistory": scan.history is not None,
        "hasCoverage": scan.coverage is not None,
        "hasBudget": scan.budget is not None,
        "list": "files" if scan.functions is None else "functions",
        "files": files,
        "side": SIDE,
        "folders": list(_folders(scan.files)),
        "texts": [printable(text) for text in rows.texts],
        "commits": [(id_[:10], day_of(time), printable(text)) for id_, time, text in rows.commits],
    }


def _folders(files: Sequence[RankedFile]) -> Iterator[tuple[object, ...]]:
    untested = {file.path: file.untested_risk for file in files if file.untested_risk is not None}
    risks = ((file, file.risk) for file in files)
    totals = {total.path: total for total in total_folders(risks, untested)}
    for path, tiles in lay_out_folders([(file.path, file.lines) for file in files]):
        total = totals[path.removesuffix("/") or ROOT]
        yield printable(path), tiles, total.expected_fixed_files, total.untested_risk


class _Rows:
    """The order within each row is that of `page/data.js`."""

    def __init__(self, scan: Scan) -> None:
        self.texts: _Shelf[str] = _Shelf()
        self.commits: _Shelf[tuple[str, int, str]] = _Shelf()
        held = (each for file in scan.files for each in file.functions)
        in_order = sorted(held, key=_place_in_list) if scan.functions is None else scan.functions
        listed = (each for each in in_order if each.is_listed)
        self._doubts = {each.path: each.reason for each in scan.partly_understood}
        self._picks = {_identity(function): pick for pick, function in enumerate(listed, 1)}

    def file(self, file: RankedFile) -> list[object]:
        functions = [self._function(f) for f in file.functions if _identity(f) in self._picks]
        clean = sum(function.label == "clean" for function in file.functions)
        doubt = printable(self._doubts.get(file.path, ""))
        own = [printable(file.path), self.texts[file.language], [doubt, clean], functions]
        return [*own, file.rank, file.lines, *self._standing(file)]

    def _function(self, ranked: RankedFunction) -> list[object]:
        function = ranked.function
        name = _OWNER.sub("", function.name)
        owner = function.name.removesuffix(name)
        place = function.place if function.cell else function.start_line
        listing = [self._picks[_identity(ranked)], int(ranked.label == "defective")]
        own = [self.texts[owner], printable(name), place, listing]
        return [*own, ranked.rank, ranked.lines, *self._standing(ranked)]

    def _standing(self, ranked: RankedFile | RankedFunction) -> list[object]:
        """What files and functions both have. Most have none of the last, which are left off."""
        row: list[object] = [
            _points(ranked.risk),
            [self.texts[reason] for reason in ranked.reasons],
            ranked.commits,
            ranked.fixes,
            [self.commits[fix.id, fix.time, fix.subject] for fix in ranked.past_fixes],
        ]
        if ranked.untested_risk is not None:
            words = self.texts[" ".join(tested(ranked, most_ranges=None))]
            return [*row, [_points(ranked.untested_risk), int(ranked.coverage is not None), words]]
        while len(row) > 2 and not row[-1]:
            row.pop()
        return row


def _identity(ranked: RankedFunction) -> tuple[str, str, int]:
    return ranked.path, ranked.function.name, ranked.function.start_line


def _place_in_list(ranked: RankedFunction) -> tuple[bool, float, float]:
    return ranked.label != "defective", -(ranked.untested_risk or 0), -ranked.risk


def _points(risk: float) -> float:
    """Rounded here, so that the page and the terminal show one figure. Only none at all is 0."""
    return round(risk * 100) or (0.5 if risk else 0)
