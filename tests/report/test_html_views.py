"""Finding one's way in the HTML report: its address, steps back, search, functions and coverage."""

import re

import pytest
from playwright.sync_api import expect

from defectscan.ranking.records import CoverageSummary, Since
from defectscan.records import Omission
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
    sort_by,
    switch,
)
from tests.report.samples import FILES, SCAN, budget, changed, fix, function, ranked

TOTALS, PAY, SALES, NAMES = (file.path for file in FILES)


def many(count=30):
    """Each file has a function whose name holds `total`, and the last the one that is so named."""
    names = [[f"total{n}"] for n in range(1, count)]
    names.append([*(f"Cart.subtotal{n}" for n in range(12)), "Cart.Total", "Cart.total"])
    return [
        ranked(
            rank,
            f"{'shop' if rank < count else 'web'}/part{rank}.py",
            0.9 - rank / 50,
            100 + rank,
            [(function(name, 50 * n + 1, 9), 0.5 - n / 50) for n, name in enumerate(own)],
        )
        for rank, own in enumerate(names, 1)
    ]


@pytest.fixture
def page(visit):
    return visit(scan_html(SCAN))


def test_the_address_holds_the_whole_view(page, visit):
    label(page, "shop").click()
    row(page, "names.py").click()
    search(page, "cart/ .py")
    sort_by(page, "Lines")
    sort_by(page, "Lines")
    other = visit(scan_html(SCAN))
    other.goto(page.url)
    page.reload()
    for each in (page, other):
        expect(each.get_by_role("searchbox")).to_have_value("cart/ .py")
        expect(each.locator("th[aria-sort=ascending]")).to_have_text("Lines")
        assert (crumbs(each), listed(each)) == (["market", "shop"], [NAMES, TOTALS])
        assert opened(each) == NAMES


def test_an_address_of_another_report_shows_the_nearest_thing(page):
    page.goto(f"{page.url}#/shop/gone/?file={PAY}&function=gone&sort=untested&list=x&colour=%")
    expect(page.locator("#crumbs button")).to_have_text(["market", "shop"])
    assert (opened(page), listed(page)) == (PAY, [TOTALS, PAY, NAMES])


def test_back_closes_the_file_and_forward_opens_it(page):
    row(page, "pay.py").click()
    search(page, "totals.py:round_up")
    page.go_back()
    assert is_closed(page) and opened(page) == TOTALS
    assert listed(page) == [TOTALS] and "search=totals" in page.url
    page.go_forward()
    expect(page.locator("#file h2")).to_have_text(PAY)
    page.get_by_role("button", name="Close").click()
    assert is_closed(page)


def test_escape_undoes_each_click_and_never_leaves_the_report(page):
    label(page, "cart").click()
    label(page, "names.py").click()
    page.locator("#crumbs").get_by_role("button", name="market").click()
    page.keyboard.press("Escape")
    expect(page.locator("#crumbs button")).to_have_text(["market", "shop", "cart"])
    assert opened(page) == NAMES
    page.keyboard.press("Escape")
    assert is_closed(page) and len(crumbs(page)) == 3
    press = "dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}));"
    page.evaluate(press * 4)
    expect(page.locator("#crumbs button")).to_have_text(["market"])
    label(page, "shop").click()
    assert crumbs(page) == ["market", "shop"]


def test_escape_after_a_shared_link_closes_and_then_zooms_out(page):
    page.goto(f"{page.url}#/shop/cart/?file={NAMES}")
    expect(page.locator("#file h2")).to_have_text(NAMES)
    page.keyboard.press("Escape")
    assert is_closed(page)
    page.keyboard.press("Escape")
    assert crumbs(page) == ["market", "shop"]


def test_an_exact_name_comes_first_and_shows_when_its_row_opens(visit):
    page = visit(of(many()))
    for typed, name in [
        ("total", "Cart.total"),
        ("Total", "Cart.Total"),
        ("web cart.total", "Cart.Total"),
    ]:
        search(page, typed)
        expect(page.locator("#rows code").first).to_have_text(name)
        page.locator("#rows button").first.click()
        expect(page.locator("#function code")).to_have_text(name)
        expect(page.locator("#function")).to_be_in_viewport()
    search(page, "total")
    page.get_by_role("button", name="Functions", exact=True).click()
    assert listed(page)[:3] == ["Cart.total", "Cart.Total", "total1"]


def test_a_function_is_found_in_a_file_of_its_own_name(visit):
    functions = [(function("prepay", 1, 9), 0.5), (function("pay", 20, 9), 0.1)]
    page = visit(of([ranked(1, "pay.py", 0.5, 50, functions)]))
    search(page, "pay")
    expect(page.locator("#rows code")).to_have_text("pay")


def test_a_search_in_a_folder_tells_of_matches_elsewhere(visit):
    page = visit(of(many()))
    label(page, "shop").click()
    search(page, "total")
    expect(page.locator("#elsewhere")).to_contain_text(
        "1 match elsewhere, with a function of exactly"
    )
    page.get_by_role("button", name="Search everywhere").click()
    assert listed(page)[0] == "web/part30.py"
    expect(page.locator("#elsewhere")).to_be_hidden()


def test_on_a_phone_nothing_is_hidden_and_a_file_opens_at_its_name(visit):
    page = visit(of(many(), coverage=CoverageSummary(["a.xml"], 0, 30)), width=390)
    for cell in page.locator("th, #rows tr:first-child td").all():
        box = cell.bounding_box()
        assert box["width"] > 20 and box["x"] + box["width"] <= 390
    row(page, "part20.py").click()
    expect(page.locator("#file h2")).to_be_in_viewport(ratio=1)
    expect(page.locator("#file .verdict")).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(row(page, "part20.py")).to_be_in_viewport()


def test_on_a_phone_a_long_name_keeps_its_end(visit):
    name = "CustomerOrderHistoryReconciliationService.recalculateOutstandingTotals"
    page = visit(of([ranked(1, "a.py", 0.5, 9, [(function(name, 1, 9), 0.5)])]), width=390)
    is_whole = "e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth"
    assert page.locator("#rows code").evaluate(is_whole)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"total": 40}, "the first 2 of 40 files"),
        ({"paths": ["shop/"]}, "what lies in shop/"),
        ({"since": Since("v4.3", "e" * 40, 3, 2)}, "the functions that changed since v4.3"),
        (
            budget(80, 72, 0.2, 0.5, [*FILES[1].functions, *FILES[0].functions]),
            "the functions that a budget of 80 lines picks",
        ),
    ],
)
def test_a_selection_says_so_and_counts_only_its_own_fixes(visit, changes, words):
    page = visit(of(FILES[:2], **changes))
    expect(page.locator("#selection")).to_contain_text(
        f"not the whole project. It holds only {words}"
    )
    expect(page.locator("#selection")).to_be_in_viewport()
    expect(page.locator(".figures")).to_contain_text(re.compile(r"\b[02] past fixes to them"))
    if "budget" in changes:
        assert listed(page) == ["settle", "Cart.total", "round_up"]


def test_a_whole_project_is_no_selection(page):
    expect(page.locator("#selection")).to_have_count(0)
    expect(page.locator(".figures")).to_contain_text("150 past fixes")


def test_every_fix_that_a_reason_counts_can_be_listed(visit):
    older = [fix(400 + 30 * n, f"Fix number {n}") for n in range(43)]
    page = visit(of([changed(FILES[1], past_fixes=older)]))
    expect(page.locator("#file")).to_contain_text("43 since 2019, none in the last year")
    page.get_by_role("button", name="Show all 43 fixes").click()
    assert page.locator("#file .fixes p").all_text_contents() == [each.subject for each in older]


@pytest.mark.parametrize("width", [390, 1400])
def test_a_cut_name_shows_it_and_the_riskiest_tiles_have_one(visit, width):
    sizes = [1, 3, 8, *range(20, 900, 6)]
    files = [ranked(n, f"OrderHistory{n}.ts", 0.9 / n, size) for n, size in enumerate(sizes, 1)]
    page = visit(of(files), width=width)
    tiles = page.locator("#map g[class^=band]").all_text_contents()
    names = {re.sub(r"<?\d+%$", "", text) for text in tiles} - {""}
    cut = names - {file.path for file in files}
    assert cut and all(name.endswith("…") for name in cut)
    for file in files[:3]:
        label(page, file.path).click()
        assert opened(page) == file.path


def test_see_why_opens_the_list_and_the_folder_brings_the_map_back(visit):
    page = visit(of(many()))
    row(page, "part25.py").click()
    expect(page.locator("#map")).not_to_be_in_viewport()
    page.get_by_title("Zoom to this folder").click()
    expect(page.locator("#map")).to_be_in_viewport(ratio=1)
    for link, reason in [("See why", "larger than 10 MiB"), ("See which", "never closed")]:
        page.get_by_role("link", name=link).click()
        expect(page.locator(".omissions li", has_text=reason)).to_be_in_viewport()
    page.reload()
    assert opened(page) == "shop/part25.py"


def test_the_map_zooms_into_the_functions_of_a_file(page):
    label(page, "totals.py").click()
    label(page, "totals.py").click()
    assert (crumbs(page)[-1], listed(page)) == ("totals.py", ["Cart.total", "round_up"])
    large, small = (label(page, name).locator("../*[1]").bounding_box() for name in listed(page))
    ratio = large["width"] * large["height"] / (small["width"] * small["height"])
    assert ratio == pytest.approx(40 / 8, rel=0.03)
    label(page, "round_up").click()
    page.reload()
    expect(page.locator("#function")).to_have_text(
        "12%round_upRank 4 · line 4 · 8 lines8 lines, 2 branches"
    )


def test_functions_are_listed_across_the_project_without_the_clean_ones(visit):
    total, round_up = FILES[0].functions
    functions = [
        changed(round_up, commits=3, fixes=1, past_fixes=[fix(2, "Fix rounding")]),
        changed(total, label="clean"),
    ]
    page = visit(of([changed(FILES[0], functions=functions), *FILES[1:]]))
    page.get_by_role("button", name="Functions", exact=True).click()
    assert listed(page) == ["settle", "forecast", "round_up"]
    expect(page.locator("#clean")).to_have_text("1 function labelled clean is hidden.")
    sort_by(page, "Fixes")
    expect(page.locator("#rows tr").first).to_have_text(f"412%round_up{TOTALS}, line 4831")
    row(page, "round_up").click()
    expect(page.locator("#function .fixes p")).to_have_text("Fix rounding")


def test_coverage_colours_by_untested_risk_and_what_it_lacks_is_unknown(visit):
    def covered(file, share):
        untested = 0.5 if share is None else 1 - share
        changes = {"coverage": share, "untested": [(8, 12), (20, 20)] if share else []}
        functions = [changed(f, **changes, untested_risk=f.risk * untested) for f in file.functions]
        return changed(
            file, functions=functions, coverage=share, untested_risk=file.risk * untested
        )

    def colour(name):
        return label(page, name).locator("..").get_attribute("class")

    files = [covered(FILES[1], 0.25), covered(FILES[2], None), covered(FILES[0], 1.0)]
    page = visit(of(files, coverage=CoverageSummary(["coverage.xml"], 2, 1)))
    names = ("pay.py", "sales.ipynb", "totals.py")
    assert listed(page) == [PAY, SALES, TOTALS]
    assert page.locator("td.untested").all_inner_texts() == ["23%", "unknown", "0%"]
    assert list(map(colour, names)) == ["band3", "unknown", "band0"]
    page.locator("#file").get_by_role("button", name="settle").click()
    expect(page.locator("#function")).to_contain_text("no test runs lines 8-12 and 20")
    switch(page, "Go by", "Risk")
    page.reload()
    assert list(map(colour, names)) == ["band3", "band1", "band6"]


def test_the_panel_starts_on_the_riskiest_file_and_tells_of_a_doubt(visit):
    first, *others = many(3)
    doubt = Omission(first.path, "a brace is never closed")
    panel = visit(of([first, *others], partly_understood=[doubt])).locator("#file")
    expect(panel).to_contain_text("The riskiest file here")
    expect(panel.get_by_role("heading", level=2)).to_contain_text("part1.py")
    expect(panel).to_contain_text("Partly understood: a brace is never closed.")
    is_closed(panel.page)
