"""SARIF 2.1.0, with all that GitHub's code scanning asks for."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote

from defectscan.git.repository import for_git
from defectscan.records import Omission
from defectscan.report.formats.alerts import Alert, AlertRule, Level, with_fingerprints
from defectscan.report.formats.text import inert_json, printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Code scanning refuses a run with more.
_MOST_RESULTS = 25_000


def render_sarif(
    alerts: Sequence[Alert],
    rules: Sequence[AlertRule] = (),
    skipped: Sequence[Omission] = (),
    *,
    left_out: Sequence[Omission] = (),
    notes: Sequence[str] = (),
    has_run: bool = True,
) -> str:
    """Give the alerts in order of importance. `rules` are listed even if no alert uses them.

    Code scanning ignores `suppressions`, and would open an alert for each accepted function. So
    those are notifications, and no results.
    """
    # Imported here, since it is slow to load, and a commit hook loads this file.
    from importlib.metadata import version

    results = [alert for alert in alerts if alert.accepted is None]
    kept = results[:_MOST_RESULTS]
    listed = list(dict.fromkeys([*rules, *(alert.rule for alert in kept)]))
    notifications = [
        *(_notification("warning", f"Not measured: {why}", path) for path, why in skipped),
        *(_notification("note", f"Left out: {why}", path) for path, why in left_out),
        *(_notification("note", a.message, a.path, a.line) for a in alerts if a.accepted),
        *(_notification("note" if has_run else "error", note) for note in notes),
    ]
    if len(results) > len(kept):
        message = f"Only the first {len(kept)} of {len(results)} results are listed."
        notifications.append(_notification("warning", message))
    driver = {
        "name": "defectscan",
        "version": version("defectscan"),
        "rules": [_rule(rule) for rule in listed],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": has_run, "toolExecutionNotifications": notifications}
        ],
        "results": [
            _result(alert, listed.index(alert.rule), fingerprint)
            for alert, fingerprint in with_fingerprints(kept)
        ],
    }
    return inert_json(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})) + "\n"


def _notification(level: Level, message: str, path: str = "", line: int = 1) -> dict[str, object]:
    place = {"locations": [_at(path, line)]} if path else {}
    return {"level": level, "message": _text(message), **place}


def _rule(rule: AlertRule) -> dict[str, object]:
    return {
        "id": rule.id,
        "name": rule.id.title().replace("-", ""),
        "shortDescription": _text(rule.title),
        "fullDescription": _text(rule.description),
        "help": _text(rule.help),
        "properties": {"tags": ["maintainability"]},
    }


def _result(alert: Alert, rule_index: int, fingerprint: str) -> dict[str, object]:
    return {
        "ruleId": alert.rule.id,
        "ruleIndex": rule_index,
        "level": alert.level,
        "message": _text(alert.message),
        "locations": [_at(alert.path, alert.line)],
        # GitHub's upload adds `primaryLocationLineHash`, and warns where it finds another's.
        "partialFingerprints": {"defectscan/v1": fingerprint},
    }


def _at(path: str, line: int) -> dict[str, object]:
    artifact = {"uri": quote(for_git(path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}


def _text(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}
