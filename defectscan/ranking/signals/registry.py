"""Which signals each stage weighs. More of a signal never means less risk."""

from collections.abc import Mapping, Sequence
from typing import Literal

from defectscan.ranking.signals.neighbours import FILE_NEIGHBOURS
from defectscan.ranking.signals.of_code import (
    CODE,
    FEW_IN_FILE,
    FEW_LOOKALIKES,
    FILE_CODE,
    FILE_CORE,
    FILE_VOCABULARY,
    SIZE,
)
from defectscan.ranking.signals.of_history import (
    COMMITS,
    FILE_COMMITS,
    FILE_FIXES,
    FILE_YOUTH,
    FIXES,
    LAST_EDIT,
    YOUTH,
)
from defectscan.ranking.signals.signal import Signal, of_its_file

FILE_SIGNALS = (
    FILE_CODE,
    FILE_VOCABULARY,
    FILE_CORE,
    FILE_COMMITS,
    FILE_FIXES,
    FILE_YOUTH,
    FILE_NEIGHBOURS,
)
FUNCTION_SIGNALS = (
    CODE,
    SIZE,
    FEW_LOOKALIKES,
    FEW_IN_FILE,
    of_its_file(FILE_VOCABULARY),
    of_its_file(FILE_CORE),
    FIXES,
    COMMITS,
    LAST_EDIT,
    YOUTH,
    of_its_file(FILE_COMMITS, "its file had"),
    of_its_file(FILE_FIXES, "its file was"),
    of_its_file(FILE_YOUTH, "its file is"),
    of_its_file(FILE_NEIGHBOURS),
)

# A stage is one set of weights. Those "by code" serve where there is no history.
StageName = Literal["files", "files_by_code", "functions", "functions_by_code"]
STAGES: Mapping[StageName, Sequence[Signal]] = {
    "files": FILE_SIGNALS,
    "files_by_code": [signal for signal in FILE_SIGNALS if not signal.needs_history],
    "functions": FUNCTION_SIGNALS,
    "functions_by_code": [signal for signal in FUNCTION_SIGNALS if not signal.needs_history],
}
