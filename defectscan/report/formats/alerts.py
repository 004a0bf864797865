"""What SARIF, GitLab's report and GitHub's annotations are made from."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from defectscan.records import Omission

Level = Literal["error", "warning", "note"]


class AlertRule(NamedTuple):
    id: str
    title: str
    description: str
    help: str


class Alert(NamedTuple):
    rule: AlertRule
    level: Level
    path: str
    line: int
    # Plain text. Each format escapes it in its own way.
    message: str
    # What the alert is about in its file, such as a function's name. Never a line, as lines move.
    fingerprint: str = ""
    # The reason for which a comment in the source accepts it.
    accepted: str | None = None


_NOT_MEASURED = AlertRule(
    "not-measured",
    "File not measured",
    "This source file could not be measured in full, so its risk is unknown.",
    "Mend the cause that the message names, or list the file under 'exclude' in the configuration.",
)


def not_measured(skipped: Iterable[Omission], level: Level) -> list[Alert]:
    return [Alert(_NOT_MEASURED, level, path, 1, f"Not measured: {why}.") for path, why in skipped]


def with_fingerprints(alerts: Iterable[Alert]) -> Iterator[tuple[Alert, str]]:
    """Each alert with a hash of its own, also where two functions have one name."""
    seen: Counter[tuple[str, ...]] = Counter()
    for alert in alerts:
        key = (alert.rule.id, alert.path, alert.fingerprint)
        seen[key] += 1
        yield alert, hashlib.sha256(json.dumps([*key, seen[key]]).encode()).hexdigest()[:32]
