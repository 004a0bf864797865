"""The HTML report keeps a reader's place, and says where they are."""

import pytest
from playwright.sync_api import expect

from defectscan.report.scan.html import scan_html
from tests.report.browsing import (
    crumbs,
    is_closed,
    label,
    listed,
    of,
    opened,
    row,
    search,
)
from tests.report.samples import FILES, SCAN, function, ranked

TOTALS, PAY, _, _ = (file.path for file in FILES)
PARTS = [
    ranked(n, f"shop/part{n}.py", 0.9 - n / 100, 50, [(function(f"build{n}", 1, 9), 0.5)])
    for n in range(1, 81)
]


def test_on_a_phone_a_link_to_a_function_shows_it(visit):
    page = visit(of(PARTS), width=390, address="#/?file=shop/part7.py&function=build7")
    expect(page.locator("#function code")).to_have_text("build7")
    expect(page.locator("#function")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("inner", "name"), [("tax", "tax/__init__.py"), ("tax" * 30, "…/__init__.py")]
)
def test_a_tile_in_a_folder_with_no_heading_is_not_taken_for_its_parents(visit, inner, name):
    sizes = {"shop/big.py": 3000, "shop/cart.py": 800, f"shop/{inner}/__init__.py": 36}
    files = [ranked(n, path, 0.005, size) for n, (path, size) in enumerate(sizes.items(), 1)]
    page = visit(of(files))
    expect(page.locator("#map .folder")).to_have_count(0)
    tiles = page.locator("#map g[class^=band]").all_text_contents()
    assert [text.removesuffix("<1%") for text in tiles] == ["big.py", "cart.py", name]


@pytest.mark.parametrize("key", ["ArrowUp", "Shift+Tab"])
def test_on_a_phone_the_focused_row_stays_below_the_heading(visit, key):
    page = visit(of(PARTS), width=390)
    row(page, "part25.py").focus()
    measure = """() => [document.activeElement, document.querySelector("thead")]
        .map((each) => each.getBoundingClientRect())"""
    for _ in range(20):
        page.keyboard.press(key)
        focused, heading = page.evaluate(measure)
        assert focused["top"] >= heading["bottom"]
    expect(row(page, "part5.py")).to_be_focused()


@pytest.mark.parametrize("width", [390, 1400])
def test_more_rows_are_still_there_on_coming_back(visit, width):
    page = visit(of(PARTS), width=width)
    page.get_by_role("button", name="Show more").click()
    row(page, "part40.py").click()
    page.get_by_role("button", name="Map its functions").click()
    assert listed(page) == ["build40"]
    page.go_back()
    expect(page.locator("#matches")).to_have_text("50 of 80 files")
    page.keyboard.press("Escape")
    expect(row(page, "part40.py")).to_be_focused()
    expect(row(page, "part40.py")).to_be_in_viewport()
    page.reload()
    assert len(listed(page)) == 50
    search(page, "part")
    assert len(listed(page)) == 25


@pytest.mark.parametrize("width", [390, 1400])
def test_one_escape_closes_the_panel_after_six_rows(visit, width):
    page = visit(of(PARTS), width=width)
    for number in range(4, 25, 4):
        row(page, f"part{number}.py").click()
        assert opened(page) == f"shop/part{number}.py"
    page.keyboard.press("Escape")
    assert is_closed(page)
    expect(row(page, "part24.py")).to_be_in_viewport()


def test_search_takes_what_people_paste(visit):
    page = visit(scan_html(SCAN))
    for typed in ("settle()", "settle(order, 2)", "./shop/pay.py", r".\shop\pay.py", "pay.py:7:1"):
        search(page, typed)
        assert listed(page) == [PAY], typed
    search(page, "./shop/cart/totals.py:round_up()")
    expect(page.locator("#rows code")).to_have_text("round_up")


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("#/?file=shop/<b>gone.py", "shop/<b>gone.py"),
        (f"#/?file={PAY}&function=gone", f"gone in {PAY}"),
        ("#/shop/gone/", "shop/gone/"),
    ],
)
def test_a_link_to_what_the_page_lacks_says_so_until_the_next_step(visit, address, name):
    page = visit(scan_html(SCAN), width=390, address=address)
    word = page.get_by_role("alert")
    expect(word).to_have_text(f"The link is to {name}, which this page does not hold.")
    expect(word).to_be_in_viewport()
    label(page, "cart").click()
    page.reload()
    assert crumbs(page)[-1] == "cart"
    expect(word).to_be_hidden()


def test_the_chosen_theme_outlives_a_reload_and_stays_out_of_the_address(visit):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page = visit(scan_html(SCAN))
    light = background()
    row(page, "pay.py").click()
    address = page.url
    page.get_by_role("button", name="light and dark").click()
    dark = background()
    assert (dark != light, page.url) == (True, address)
    page.reload()
    assert background() == dark
    page.keyboard.press("Escape")
    assert is_closed(page)
    page.reload()
    assert background() == dark
