"""Reading and working the HTML report, as its tests do."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from defectscan.report.scan.html import scan_html
from tests.report.samples import SCAN, changed


@contextmanager
def launched(kind, *programs, **options):
    """A browser of that kind, which is the first of those programs that the system has."""
    program = next(filter(None, map(shutil.which, programs)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs {kind} on PATH: apt-get install {programs[0]}")
    with sync_playwright() as playwright:
        yield getattr(playwright, kind).launch(executable_path=program, **options)


def of(files, **changes):
    """The page of a scan of these files."""
    return scan_html(changed(SCAN, **{"files": files, "total": len(files)} | changes))


def listed(page):
    return page.locator("#rows button").all_text_contents()


def crumbs(page):
    return page.locator("#crumbs button").all_text_contents()


def opened(page):
    return page.locator("#file h2").text_content()


def label(page, text):
    return page.locator("#map text").get_by_text(text, exact=True)


def sort_by(page, heading):
    page.locator("thead").get_by_role("button", name=heading).click()


def row(page, text):
    return page.locator("#rows").get_by_role("button", name=text)


def search(page, text):
    page.get_by_role("searchbox").fill(text)


def is_closed(page):
    expect(page.get_by_role("button", name="Close")).to_have_count(0)
    return "file=" not in page.url


def switch(page, group, name):
    page.get_by_role("group", name=group).get_by_role("button", name=name, exact=True).click()
