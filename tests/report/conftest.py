"""A real browser, in which any error, request or dialog fails the test."""

import pytest

from tests.report.browsing import launched


@pytest.fixture(scope="module")
def browser():
    # The headless shell is Chromium without its windows, and opens a page at a third of the cost.
    with launched("chromium", "chromium-headless-shell", "chromium", "chromium-browser") as made:
        yield made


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

    def open_page(text, width=1400, address="", **options):
        path.write_text(text, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("request", note_request)
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
