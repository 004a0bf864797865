"""What stage two knows of each file. More of any signal never means less risk."""

import re
from collections.abc import Sequence

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Activity
from defectscan.ranking.code import CodeScores
from defectscan.ranking.neighbours import neighbourhood
from defectscan.records import SourceFile

Signals = dict[str, Floats]

# Those that each stage weighs. A file's commits say all that its folder would.
CODE_SIGNALS = ("code", "vocabulary", "core")
HISTORY_SIGNALS = ("code", "vocabulary", "commits", "fixes", "youth", "neighbours")

# About the code risk of one small function. It keeps a file with none from being infinitely safe.
_LEAST_CODE_RISK = 0.02
_SIDE_FOLDER = re.compile(
    r"(?i)(^|/)([\w-]{0,40}(examples?|samples?|demos?|playground|bench(marks?|es)?)|docs?)/"
    r"|^(scripts?|tools?)/"
)
# Below this, folders are a package's name, such as `com.example`.
_PACKAGES = re.compile(r"(?<=src/main/).*", re.DOTALL)


def code_signal(code_risk: Floats) -> Floats:
    return np.log(code_risk + _LEAST_CODE_RISK)


def vocabulary_signal(vocabulary: Floats) -> Floats:
    return np.log1p(vocabulary)


def code_signals(files: Sequence[SourceFile], code: CodeScores) -> Signals:
    return {
        "code": code_signal(code.totals),
        "vocabulary": vocabulary_signal(np.array([file.vocabulary for file in files], dtype=float)),
        "core": np.array([_is_core(file.path) for file in files], dtype=float),
    }


def _is_core(path: str) -> bool:
    return not _SIDE_FOLDER.search(_PACKAGES.sub("", path))


def history_signals(
    files: Sequence[SourceFile], activities: Sequence[Activity], members: int
) -> Signals:
    """The first `members` files are the project's own. The others are nobody's neighbours."""
    commits = np.log1p([activity.decayed_commits for activity in activities])
    return {
        "commits": commits,
        "fixes": np.log1p([activity.decayed_fixes for activity in activities]),
        "youth": np.array([activity.youth for activity in activities], dtype=float),
        "neighbours": neighbourhood([file.path for file in files], commits, members),
    }
