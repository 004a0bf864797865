"""The manual's pictures: real output on scrapy, as a terminal and a browser show it.

python -m benchmarks.picture FOLDER
"""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from benchmarks.corpus import clones
from benchmarks.page import find_chromium

_DOCS = Path(__file__).parent.parent / "docs"
_WIDTH = 110
_COMMANDS = {
    "scan.svg": "scan --top 3",
    "functions.svg": "scan --functions --top 4",
    "review.svg": "review ad4549673",
}


def main(folder: Path) -> None:
    [clone] = clones(folder, ("scrapy",))
    for name, command in _COMMANDS.items():
        (_DOCS / name).write_text(_terminal(command, _run(command, clone.path)), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_content(_run("scan --format html", clone.path))
        page.screenshot(path=_DOCS / "report.png")


def _run(command: str, repository: Path) -> str:
    arguments = [sys.executable, "-m", "defectscan", *command.split()]
    environment = os.environ | {"FORCE_COLOR": "1", "COLUMNS": str(_WIDTH)}
    return subprocess.check_output(arguments, cwd=repository, env=environment, encoding="utf-8")


def _terminal(command: str, output: str) -> str:
    console = Console(file=io.StringIO(), width=_WIDTH, record=True)
    console.print(Text.from_ansi(output.rstrip()))
    picture = console.export_svg(title=f"defectscan {command}", theme=MONOKAI)
    # Rich's template would load a font from the network.
    return re.sub(r"@font-face \{[^}]*\}", "", picture)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
