"""What the page's script reads. Rows are lists, as keys would double the size of the page."""

from collections.abc import Hashable
from typing import TypeVar

from defectscan.history.dates import day_of
from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.formats.text import printable
from defectscan.report.scan.html.treemap import SIDE, lay_out_folders

_MOST_FIXES = 10

_Item = TypeVar("_Item", bound=Hashable)


class _Shelf(dict[_Item, int]):
    """Numbers what many files share, so that the page holds it once."""

    def __missing__(self, item: _Item) -> int:
        self[item] = len(self)
        return self[item]


def page_data(scan: Scan) -> dict[str, object]:
    """The order within each row is that of `page/data.js`."""
    texts: _Shelf[str] = _Shelf()
    commits: _Shelf[tuple[str, int, str]] = _Shelf()
    files = [_file(file, texts, commits) for file in scan.files]
    folders = lay_out_folders([(file.source.path, file.source.lines) for file in scan.files])
    return {
        "hasHistory": scan.history is not None,
        "files": files,
        "side": SIDE,
        "folders": [(printable(path), tiles) for path, tiles in folders],
        "texts": [printable(text) for text in texts],
        "commits": [(id_[:10], day_of(time), printable(subject)) for id_, time, subject in commits],
    }


def _file(
    file: RankedFile, texts: _Shelf[str], commits: _Shelf[tuple[str, int, str]]
) -> list[object]:
    source = file.source
    return [
        printable(source.path),
        file.rank,
        _points(file.risk),
        source.lines,
        texts[source.language],
        file.commits,
        len(file.fixes),
        [texts[reason.text] for reason in file.reasons],
        [_function(scored) for scored in file.functions],
        [commits[fix.id, fix.time, fix.subject] for fix in file.fixes[:_MOST_FIXES]],
        *([texts[source.doubt]] if source.doubt else []),
    ]


def _function(scored: RankedFunction) -> list[object]:
    function = scored.function
    place = function.place if function.cell else function.start_line
    return [printable(function.name), _points(scored.risk), place, function.counts.lines]


def _points(risk: float) -> int:
    """Rounded here, so that the page and the terminal show one figure."""
    return round(risk * 100)
