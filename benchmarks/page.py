"""The size of the HTML report for 20,000 files, and how long Chromium takes to answer in it.

python -m benchmarks.page
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from defectscan.report.html import scan_html
from tests.report.samples import LAYOUTS, large_scan

# From the action to the end of the frame that shows its result.
_TIMED = """async () => {{
  const start = performance.now();
  {}
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}}"""
_KEY = (
    "document.querySelector('.cursor').dispatchEvent(new KeyboardEvent('keydown', {{key: '{}'}}));"
)
_TYPE = "search.value = '{}'; search.dispatchEvent(new Event('input'));"
_ACTIONS = {
    "sort by path": "document.querySelector('[data-key=path]').click();",
    "sort by lines": "document.querySelector('[data-key=lines]').click();",
    "zoom in": _KEY.format("Enter"),
    "zoom out": _KEY.format("Escape"),
    "search": _TYPE.format("service19"),
    "clear the search": _TYPE.format(""),
}


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, folder_of in LAYOUTS.items():
            path = Path(folder, f"{name}.html")
            size = path.write_bytes(scan_html(large_scan(folder_of)).encode())
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(path.as_uri())
            print(f"{name}: {size / 2**20:.1f} MiB")
            print(f"  open: {page.evaluate('performance.now()'):.0f} ms")
            rounds = [
                [page.evaluate(_TIMED.format(a)) for a in _ACTIONS.values()] for _ in range(5)
            ]
            for action, times in zip(_ACTIONS, zip(*rounds, strict=True), strict=True):
                print(f"  {action}: {statistics.median(times):.0f} ms, at most {max(times):.0f}")
            page.close()


if __name__ == "__main__":
    main()
