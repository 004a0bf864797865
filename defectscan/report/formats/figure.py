"""What every plot shares: the style, and saving. matplotlib is loaded only to draw."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.errors import UserError
from defectscan.storage import write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart, and three more.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000"),
    *("#882255", "#999933", "#888888"),
)
# With no date in it, the same figure is the same file.
_METADATA: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}


def require_plotting(path: Path) -> None:
    """Raise UserError now, before any work, if a figure could not be saved at `path`."""
    if path.suffix.lower() not in _METADATA:
        raise UserError(f"Cannot tell the format of {path}. End its name in .png, .svg or .pdf.")
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give --plot the name of a file.")


@contextmanager
def saved_figure(path: Path, width: float = 9, height: float = 4.5) -> Iterator["Figure"]:
    """A figure of that size in inches to draw on. It is saved at `path` when the block ends."""
    require_plotting(path)
    from matplotlib import rcsetup, style
    from matplotlib.figure import Figure

    look = {
        "axes.axisbelow": True,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "axes.prop_cycle": rcsetup.cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
        "svg.hashsalt": "defectscan",
        # A name with two dollar signs is a name, not a formula.
        "text.parse_math": False,
    }
    with style.context(["default", look]):
        figure = Figure(figsize=(width, height), dpi=100, layout="constrained")
        yield figure
        suffix = path.suffix.lower()
        picture = io.BytesIO()
        figure.savefig(picture, format=suffix[1:], metadata=_METADATA[suffix])
    write_atomically(path, picture.getvalue())
