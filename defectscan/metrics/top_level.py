"""What of the code outside a file's functions is counted, as the row `<top level>`."""

from bisect import bisect_left

from defectscan.metrics.flow import Ranges
from defectscan.metrics.ranges import joined, without
from defectscan.metrics.reading import Reading


def counted(reading: Reading, outside: Ranges) -> Ranges:
    """The parts of `outside` that count, or none if it only imports and declares."""
    top, flow, words = reading.top_level, reading.flow, reading.tokens.words
    outside = without(outside, joined(top.imports))
    # In a doubtful file, what was not read as a function must still weigh.
    if not reading.tokens.doubt:
        running = top.statements + flow.constructs(outside)
        if not running:
            return []
        calls = flow.calls_in(outside)
        running += [
            (start, end)
            for start, end in top.values
            if bisect_left(calls, start) < bisect_left(calls, end)
        ]
        outside = without(outside, without([(0, len(words))], joined(running)))
    return outside if any(any(words[start:end]) for start, end in outside) else []
