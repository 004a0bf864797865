"""A trend as JSON."""

from defectscan.history.dates import day_of
from defectscan.report.formats.machine import render_json
from defectscan.report.trend.words import closing_sentence
from defectscan.trend.movers import Mover
from defectscan.trend.run import Trend


def trend_json(trend: Trend) -> str:
    points = [
        {
            "revision": point.revision,
            "commit": point.commit,
            "date": day_of(point.time),
            "lines": point.lines,
            "functions": point.functions,
            "tangled_share": round(point.tangled_share, 6),
            "tangled_functions": point.tangled_functions,
            "fixes": point.fixes,
        }
        for point in trend.points
    ]
    worse, better = (list(map(_mover, movers)) for movers in (trend.worse, trend.better))
    summary = closing_sentence(trend.points)
    return render_json({"points": points, "worse": worse, "better": better, "summary": summary})


def _mover(mover: Mover) -> dict[str, object]:
    path, function = mover.place
    return {
        "path": path,
        "name": function.name,
        "line": function.start_line,
        "tangle_before": mover.before and mover.before.function.tangle,
        "tangle_after": mover.after and mover.after.function.tangle,
    }
