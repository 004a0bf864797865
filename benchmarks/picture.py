"""The README's picture: a real scan of scrapy, as a terminal shows it.

python -m benchmarks.picture FOLDER
"""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from benchmarks.corpus import clones

PICTURE = Path(__file__).parent.parent / "docs" / "scan.svg"
_WIDTH = 110


def main(folder: Path) -> None:
    [clone] = clones(folder, ("scrapy",))
    command = [sys.executable, "-m", "defectscan", "scan", "--top", "3"]
    environment = os.environ | {"FORCE_COLOR": "1", "COLUMNS": str(_WIDTH)}
    output = subprocess.check_output(command, cwd=clone.path, env=environment, text=True)
    console = Console(file=io.StringIO(), width=_WIDTH, record=True)
    console.print(Text.from_ansi(output.rstrip()))
    picture = console.export_svg(title="defectscan scan --top 3", theme=MONOKAI)
    # Rich's template would load a font from the network.
    PICTURE.write_text(re.sub(r"@font-face \{[^}]*\}", "", picture))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
