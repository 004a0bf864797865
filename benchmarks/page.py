"""The size of the HTML report for 20,000 files, and how long Chromium takes to answer in it.

python -m benchmarks.page
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from defectscan.report.scan.html import scan_html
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
    "sort by path": "document.querySelector('[data-sort=name]').click();",
    "sort by lines": "document.querySelector('[data-sort=lines]').click();",
    "zoom in": _KEY.format("Enter"),
    "zoom out": _KEY.format("Backspace"),
    "search": _TYPE.format("service19"),
    "clear the search": _TYPE.format(""),
    "sort by risk": "document.querySelector('[data-sort=risk]').click();",
    "list functions": "document.querySelector('[data-list=functions]').click();",
    "search functions": _TYPE.format("reconcileEntry7"),
    "clear that search": _TYPE.format(""),
    "list files": "document.querySelector('[data-list=files]').click();",
}


def find_chromium() -> str | None:
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def main() -> None:
    print("Milliseconds of the page's own thread, then by the clock. An action's median of 5.")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for name, folder_of in LAYOUTS.items():
            path = Path(folder, f"{name}.html")
            size = path.write_bytes(scan_html(large_scan(folder_of)).encode())
            print(f"{name}: {size / 2**20:.1f} MiB")
            with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                _drive(page, path)


def _drive(page: Page, path: Path) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    def cost(action: str) -> tuple[float, float]:
        before, clock = busy(), page.evaluate(_TIMED.format(action))
        return busy() - before, clock

    page.goto(path.as_uri(), timeout=0)
    cost("")
    print(f"  open: {busy():.0f}, {page.evaluate('performance.now()'):.0f}")
    rounds = [list(map(cost, _ACTIONS.values())) for _ in range(5)]
    for action, costs in zip(_ACTIONS, zip(*rounds, strict=True), strict=True):
        thread, clock = map(statistics.median, zip(*costs, strict=True))
        print(f"  {action}: {thread:.0f}, {clock:.0f}")


if __name__ == "__main__":
    main()
