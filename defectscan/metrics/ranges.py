"""Ranges of token positions. Each holds its start and not its end."""

from defectscan.metrics.flow import Ranges


def joined(ranges: Ranges) -> Ranges:
    """The same positions, sorted and with no overlap."""
    found: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        elif start < end:
            found.append((start, end))
    return found


def without(ranges: Ranges, holes: Ranges) -> Ranges:
    """What is left of `ranges`. Both come sorted."""
    left = []
    index = 0
    for start, end in ranges:
        while index < len(holes) and holes[index][0] < end:
            hole, hole_end = holes[index]
            if start < hole:
                left.append((start, hole))
            start = max(start, hole_end)
            if hole_end > end:
                break
            index += 1
        if start < end:
            left.append((start, end))
    return left
