"""What the page's script reads. Rows are lists, as keys would double the size of the page."""

import re
from collections.abc import Hashable
from typing import TypeVar

from defectscan.history.dates import day_of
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
    folders = lay_out_folders([(file.path, file.lines) for file in scan.files])
    return {
        "hasHistory": scan.history is not None,
        "hasCoverage": scan.coverage is not None,
        "hasBudget": scan.budget is not None,
        "list": "files" if scan.functions is None else "functions",
        "files": files,
        "side": SIDE,
        "folders": [(printable(path), tiles) for path, tiles in folders],
        "texts": [printable(text) for text in rows.texts],
        "commits": [(id_[:10], day_of(time), printable(text)) for id_, time, text in rows.commits],
    }


class _Rows:
    """The order within each row is that of `page/data.js`."""

    def __init__(self, scan: Scan) -> None:
        self.texts: _Shelf[str] = _Shelf()
        self.commits: _Shelf[tuple[str, int, str]] = _Shelf()
        functions = (function for file in scan.files for function in file.functions)
        in_order = scan.functions or sorted(functions, key=_place_in_list)
        self._doubts = {each.path: each.reason for each in scan.partly_understood}
        self._ranks = {_identity(function): rank for rank, function in enumerate(in_order, 1)}

    def file(self, file: RankedFile) -> list[object]:
        functions = [self._function(function) for function in file.functions]
        doubt = printable(self._doubts.get(file.path, ""))
        own = [printable(file.path), self.texts[file.language], doubt, functions]
        return [*own, file.rank, file.lines, *self._standing(file)]

    def _function(self, ranked: RankedFunction) -> list[object]:
        function = ranked.function
        name = _OWNER.sub("", function.name)
        owner = function.name.removesuffix(name)
        place = function.place if function.cell else function.start_line
        own = [self.texts[owner], printable(name), place, ranked.label or 0]
        return [*own, self._ranks[_identity(ranked)], ranked.lines, *self._standing(ranked)]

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
            words = self.texts[" ".join(tested(ranked))]
            return [*row, [_points(ranked.untested_risk), int(ranked.coverage is not None), words]]
        while len(row) > 2 and not row[-1]:
            row.pop()
        return row


def _identity(ranked: RankedFunction) -> tuple[str, str, int]:
    return ranked.path, ranked.function.name, ranked.function.start_line


def _place_in_list(ranked: RankedFunction) -> tuple[bool, float, float]:
    return ranked.label == "clean", -(ranked.untested_risk or 0), -ranked.risk


def _points(risk: float) -> float:
    """Rounded here, so that the page and the terminal show one figure. Only none at all is 0."""
    return round(risk * 100) or (0.5 if risk else 0)
