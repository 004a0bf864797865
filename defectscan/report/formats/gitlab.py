"""GitLab's Code Quality report."""

import json
from collections.abc import Sequence

from defectscan.git.repository import for_git
from defectscan.records import Omission
from defectscan.report.formats.alerts import Alert, not_measured, with_fingerprints
from defectscan.report.formats.text import inert_json, printable

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render_gitlab(alerts: Sequence[Alert], skipped: Sequence[Omission] = ()) -> str:
    entries = [
        {
            "description": printable(alert.message),
            "check_name": f"defectscan/{alert.rule.id}",
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[alert.level],
            "location": {
                # GitLab reads UTF-8 alone, so any other byte is spelled out.
                "path": for_git(alert.path).decode(errors="backslashreplace"),
                "lines": {"begin": alert.line},
            },
        }
        for alert, fingerprint in with_fingerprints([*alerts, *not_measured(skipped, "note")])
    ]
    return inert_json(json.dumps(entries)) + "\n"
