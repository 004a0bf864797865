"""GitHub's workflow commands, which become annotations on a pull request."""

from collections.abc import Sequence

from defectscan.report.formats.alerts import Alert
from defectscan.report.formats.text import printable

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})
_SHOWN_OF_A_LEVEL = 10


def render_annotations(alerts: Sequence[Alert], closing_lines: Sequence[str]) -> str:
    """Give the alerts in order of importance, since a step shows only the first few."""
    lines = [_command(alert) for alert in alerts]
    for level, command in _COMMANDS.items():
        count = sum(alert.level == level for alert in alerts)
        if count > _SHOWN_OF_A_LEVEL:
            lines.append(f"GitHub annotates {_SHOWN_OF_A_LEVEL} of these {count} {command}s.")
    return "\n".join([*lines, *map(printable, closing_lines)]) + "\n"


def _command(alert: Alert) -> str:
    properties = {"file": alert.path, "line": str(alert.line), "title": alert.rule.title}
    listed = ",".join(
        f"{name}={printable(value.translate(_IN_PROPERTIES))}" for name, value in properties.items()
    )
    return (
        f"::{_COMMANDS[alert.level]} {listed}::{printable(alert.message).translate(_IN_MESSAGES)}"
    )
