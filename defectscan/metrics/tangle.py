"""What the gate would refuse as new code. The ranking asks too, so this imports no parser."""

from defectscan.config import GateLimits
from defectscan.records import Function


def is_tangled(function: Function, limits: GateLimits) -> bool:
    """A flat `switch` has many branches and no tangle, and a few deep blocks have the reverse."""
    branches = function.counts.cyclomatic_complexity - 1
    return branches >= limits.min_branches and (
        min(branches, function.tangle) >= limits.risky_branches
        or function.tangle >= 2 * limits.risky_branches
    )
