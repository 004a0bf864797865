"""The wording that the gate's formats share."""

from defectscan.discovery.conventions import TEST
from defectscan.gate.records import Verdict
from defectscan.records import Omission
from defectscan.wording import counted

ACCEPT = "defectscan: accept <reason>"


def headline(verdict: Verdict) -> str:
    """The outcome. It holds no text of other people's, so any format can show it as it is."""
    if verdict.passed and verdict.why_not_judged:
        return "Nothing was judged"
    failures = len(verdict.failures)
    parts = ["the change breaks defectscan's own files"] * bool(verdict.broken)
    parts += [f"{counted(failures, 'tangled function')} added or made worse"] * bool(failures)
    parts += [f"{counted(verdict.files, 'changed source file')} judged", *_tallies(verdict)]
    outcome = "Passed" if verdict.passed else "Would fail" if verdict.warn_only else "Failed"
    return f"{outcome}: {', '.join(parts)}"


def summary(verdict: Verdict) -> str:
    if verdict.passed and verdict.why_not_judged:
        return f"{headline(verdict)}: {why_not_judged(verdict)}"
    return f"{headline(verdict)} ({verdict.judged})."


def why_not_judged(verdict: Verdict) -> str:
    tallies = ", ".join(_tallies(verdict))
    return f"{verdict.why_not_judged}." + f" ({tallies})" * bool(tallies)


def named_left_out(verdict: Verdict) -> list[Omission]:
    """Tests are only counted. Any other file may be hand-written code that was taken amiss."""
    return [omission for omission in verdict.left_out if omission.reason != TEST]


def tests_left_out(verdict: Verdict) -> str | None:
    count = len(verdict.left_out) - len(named_left_out(verdict))
    return f"{counted(count, 'test file')} left out" if count else None


def omission_lines(verdict: Verdict) -> list[str]:
    return [
        *(f"Not measured: {path} ({why})" for path, why in verdict.skipped),
        *(f"Left out: {path} ({why})" for path, why in named_left_out(verdict)),
    ]


def _tallies(verdict: Verdict) -> list[str]:
    counts = (
        (len(verdict.findings) - len(verdict.failures), "accepted"),
        (len(verdict.skipped), "not measured"),
        (len(named_left_out(verdict)), "left out"),
    )
    tallies = [f"{number:,} {words}" for number, words in counts if number]
    return [*tallies, *filter(None, [tests_left_out(verdict)])]
