"""A real browser, in which any error, request or dialog fails the test."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs Chromium on PATH: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def troubles():
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, troubles, tmp_path):
    """`visit(text, **options)` saves a page, and opens it with those options of a context."""
    path = tmp_path / "report.html"

    def note_request(request):
        if request.url.partition("#")[0] != path.as_uri():
            troubles.append(request.url)

    def open_page(text, width=1400, **options):
        path.write_text(text, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", note_request)
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
