"""SARIF 2.1.0, with all that GitHub's code scanning asks for."""

import json
import os
import re
from collections.abc import Sequence
from urllib.parse import quote

from defectscan.records import Omission
from defectscan.report.formats.alerts import Alert, AlertRule, with_fingerprints
from defectscan.report.formats.text import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Code scanning refuses a run with more.
_MOST_RESULTS = 25_000


def render_sarif(
    alerts: Sequence[Alert], rules: Sequence[AlertRule] = (), skipped: Sequence[Omission] = ()
) -> str:
    """Give the alerts in order of importance. `rules` are listed even if no alert uses them."""
    # Imported here, since it is slow to load, and a commit hook loads this file.
    from importlib.metadata import version

    kept = alerts[:_MOST_RESULTS]
    listed = list(dict.fromkeys([*rules, *(alert.rule for alert in kept)]))
    notifications: list[dict[str, object]] = [
        {"level": "warning", "message": _text(f"Not measured: {why}"), "locations": [_at(path, 1)]}
        for path, why in skipped
    ]
    if len(alerts) > len(kept):
        message = f"Only the first {len(kept)} of {len(alerts)} results are listed."
        notifications.append({"level": "warning", "message": _text(message)})
    driver = {
        "name": "defectscan",
        "version": version("defectscan"),
        "rules": [_rule(rule) for rule in listed],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [
            _result(alert, listed.index(alert.rule), fingerprint)
            for alert, fingerprint in with_fingerprints(kept)
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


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
    result: dict[str, object] = {
        "ruleId": alert.rule.id,
        "ruleIndex": rule_index,
        "level": alert.level,
        "message": _text(alert.message),
        "locations": [_at(alert.path, alert.line)],
        # Code scanning reads no key but the first, and other readers expect a versioned one.
        "partialFingerprints": dict.fromkeys(
            ("primaryLocationLineHash", "defectscan/v1"), fingerprint
        ),
    }
    if alert.accepted is not None:
        result["suppressions"] = [{"kind": "inSource", "justification": printable(alert.accepted)}]
    return result


def _at(path: str, line: int) -> dict[str, object]:
    artifact = {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}}


def _text(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}
