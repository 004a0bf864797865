"""What the gate would refuse as new code. The ranking asks too, so this imports no parser."""

from defectscan.config import GateLimits
from defectscan.records import Function


def is_tangled(function: Function, limits: GateLimits) -> bool:
    return is_tangled_at(function.counts.cyclomatic_complexity - 1, function.tangle, limits)


def is_tangled_at(branches: int, tangle: int, limits: GateLimits) -> bool:
    """A flat `switch` has many branches and no tangle, and a few deep blocks have the reverse."""
    return branches >= limits.min_branches and (
        min(branches, tangle) >= limits.risky_branches or tangle >= 2 * limits.risky_branches
    )
