"""What the gate would refuse as new code. The ranking asks too, so this imports no parser."""

from defectscan.config import GateLimits
from defectscan.records import Function


def is_tangled(function: Function, limits: GateLimits) -> bool:
    return function.tangle >= limits.risky_branches
