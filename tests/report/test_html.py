"""The HTML report, driven in Chromium."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from defectscan.report.scan.html import scan_html
from tests.gate.samples import PYTHON
from tests.report.browsing import crumbs, label, listed, opened, sort_by
from tests.report.samples import FILES, LAYOUTS, SCAN, changed, fix, function, large_scan, ranked

TOTALS, PAY, SALES, NAMES = (file.path for file in FILES)


@pytest.fixture
def page(visit):
    return visit(scan_html(SCAN))


def test_the_page_opens_on_the_riskiest_file(page):
    assert page.title() == "Defect risk in market"
    assert listed(page) == [TOTALS, PAY, SALES, NAMES]
    assert page.locator("#rows .meter").all_inner_texts() == ["81%", "31%", "6%", "<1%"]
    assert opened(page) == TOTALS
    assert page.locator("#file .reasons li").all_inner_texts() == [
        "2 fixes in the last year",
        "Cart.total, line 30: 40 lines, 10 branches",
        "400 lines",
    ]
    expect(page.locator("#file .functions li")).to_have_text(
        ["Cart.totalline 30 · 40 lines62%", "round_upline 4 · 8 lines12%"]
    )
    expect(page.locator("#file .fixes li")).to_have_text(
        [
            "Fix the total of an empty cart2024-02-29 · 1aaaaaaaaa",
            "Fix rounding2024-02-28 · 2aaaaaaaaa",
        ]
    )


def test_a_heading_sorts_and_a_second_click_reverses(page):
    for heading, order, direction in [
        ("Lines", [SALES, TOTALS, PAY, NAMES], "descending"),
        ("Lines", [NAMES, PAY, TOTALS, SALES], "ascending"),
        ("File", [SALES, NAMES, TOTALS, PAY], "ascending"),
        ("Commits", [PAY, TOTALS, SALES, NAMES], "descending"),
        ("Risk", [TOTALS, PAY, SALES, NAMES], "descending"),
    ]:
        sort_by(page, heading)
        assert listed(page) == order
        expect(page.locator(f"th[aria-sort={direction}]")).to_have_text(heading)


def test_search_finds_paths_and_functions(page):
    for words, found in [("CART/", [TOTALS, NAMES]), ("(", []), ("shop round", [TOTALS])]:
        page.get_by_role("searchbox").fill(words)
        assert listed(page) == found
    expect(page.locator("#rows code")).to_have_text("round_up")


def test_zooming_narrows_the_table_and_there_are_ways_back(page):
    label(page, "cart").click()
    assert (crumbs(page), listed(page)) == (["market", "shop", "cart"], [TOTALS, NAMES])
    expect(label(page, "pay.py")).to_have_count(0)
    page.locator("#crumbs").get_by_role("button", name="shop").click()
    assert listed(page) == [TOTALS, PAY, NAMES]
    page.go_back()
    expect(page.locator("#crumbs button")).to_have_text(["market", "shop", "cart"])
    page.reload()
    assert listed(page) == [TOTALS, NAMES]


def test_a_tile_or_a_row_opens_its_file(page):
    label(page, "sales.ipynb").hover()
    expect(page.locator("#tip")).to_have_text(f"{SALES}Risk 6%, 900 lines")
    label(page, "sales.ipynb").click()
    expect(page.locator("#file .functions")).to_contain_text("cell 3, line 2")
    page.locator("#rows").get_by_role("button", name="names.py").click()
    expect(page.locator("#file")).to_contain_text("Partly understood: a bracket on line 9")
    page.get_by_title("Zoom to this folder").click()
    assert (crumbs(page), opened(page)) == (["market", "shop", "cart"], NAMES)


def test_area_is_lines_and_colour_is_the_legends(page):
    def tile(name):
        return label(page, name).locator("../*[1]")

    label(page, "cart").click()
    large, small = (tile(name).bounding_box() for name in ("totals.py", "names.py"))
    ratio = large["width"] * large["height"] / (small["width"] * small["height"])
    assert ratio == pytest.approx(400 / 60, rel=0.03)
    for name, key in [("totals.py", "75% to 100%"), ("names.py", "0% to 5%")]:
        swatch = page.get_by_title(key, exact=True).locator("i")
        colour = swatch.evaluate("swatch => getComputedStyle(swatch).backgroundColor")
        expect(tile(name)).to_have_css("fill", colour)


def test_the_keyboard_alone_zooms_opens_searches_and_sorts(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.locator(":focus")

    cursor = page.locator("#map [role=button]")
    while not cursor.evaluate("cursor => cursor === document.activeElement"):
        press("Tab")
    expect(press("ArrowRight")).to_have_accessible_name(
        "shop/ 580 lines in 3 files, of which 1.1 are expected to need a fix"
    )
    expect(press("Enter", "ArrowRight")).to_have_accessible_name("pay.py Risk 31%, 120 lines")
    expect(press("Enter")).to_have_id("file")
    assert (crumbs(page), opened(page)) == (["market", "shop"], PAY)
    expect(press("Escape", "Escape")).to_have_accessible_name(re.compile("^shop/"))
    assert crumbs(page) == ["market"]
    press("/", *"cart/", "Tab", "Enter")
    assert listed(page) == [NAMES, TOTALS]
    press(*["Tab"] * 5, "ArrowDown", "Enter")
    assert opened(page) == TOTALS


def luminance(colour):
    """As WCAG 2 defines it."""
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_lightness_alone_orders_the_colours_and_labels_can_be_read(visit, theme):
    risks = (0.9, 0.6, 0.4, 0.3, 0.15, 0.07, 0.01)
    files = [ranked(n, f"{n}.py", risk, 10) for n, risk in enumerate(risks, 1)]
    page = visit(scan_html(changed(SCAN, files=files)), color_scheme=theme)
    read = "text => [text, text.previousSibling].map(shape => getComputedStyle(shape).fill)"
    inks, fills = zip(*(label(page, f.path).evaluate(read) for f in files), strict=True)
    assert sorted(fills, key=luminance, reverse=theme == "dark") == list(fills)
    assert min(contrast(*pair) for pair in pairwise(fills)) > 1.04
    assert min(map(contrast, inks, fills)) >= 4.5

    def is_dark():
        return luminance(page.evaluate("getComputedStyle(document.body).backgroundColor")) < 0.1

    assert is_dark() == (theme == "dark")
    page.get_by_role("button", name="light and dark").click()
    assert is_dark() == (theme == "light")


def test_the_page_says_what_it_rests_on_and_what_it_lacks(page):
    expect(page.get_by_role("list", name="Notes")).to_contain_text("History is cut short.")
    for heading, entry in [
        ("Skipped", "shop/huge.py larger than 10 MiB"),
        ("Partly understood", f"{NAMES} a bracket on line 9 is never closed"),
        ("Left out", "vendor/six.py vendored"),
    ]:
        page.locator("summary", has_text=heading).click()
        expect(page.get_by_text(entry)).to_be_visible()
    for fact in ("Tri_SSDPM", "3,710", "1,200 commits", "2021-06-01"):
        expect(page.locator("#about dl")).to_contain_text(fact)


def test_long_lists_come_in_parts_and_long_names_fit_a_phone(visit):
    functions = [(function("VeryLongName" * 9 + str(n), n + 1, 5), 0.5) for n in range(40)]
    fixes = [fix(n, "Fix" + "x" * 200) for n in range(14)]
    paths = (f"{'folder' * 12}/{'name' * 30}{n}.py" for n in range(30))
    files = [ranked(n, path, 0.5, 123_456, functions, fixes) for n, path in enumerate(paths, 1)]
    page = visit(scan_html(changed(SCAN, files=files, project="p" * 80)), width=340)
    page.get_by_role("button", name="Show more").click()
    page.get_by_role("button", name="Show all 40").click()
    assert (len(listed(page)), page.locator("#file .functions li").count()) == (30, 40)
    expect(page.locator("#file")).to_contain_text("14 in the last year")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_scan_without_history_or_without_files_has_a_page(visit):
    page = visit(scan_html(changed(SCAN, history=None)))
    assert page.locator("th").all_text_contents() == ["#", "Risk", "File", "Lines"]
    expect(page.locator("#file")).not_to_contain_text("Fixes")
    page = visit(scan_html(changed(SCAN, files=(), total=0)))
    expect(page.locator("#about")).to_contain_text("shop/huge.py")


def test_the_riskiest_files_show_without_javascript(visit):
    page = visit(scan_html(SCAN), java_script_enabled=False)
    assert f"81% {TOTALS}: 2 fixes in the last year" in page.locator("body").inner_text()


def test_names_and_subjects_stay_text_and_the_source_stays_out(repo, visit):
    name, folder = "<img src=x onerror=alert(1)>.py", "<!--<script>50% & #1+caf\udce9"
    subject = "Fix </script><script>alert(2)</script> {{ 7 * 7 }} in totals"
    secret = '    token = "private-literal"  # private-remark\n'
    repo.commit("Start", {f"{folder}/{name}": "x = 1\n", "b.py": "", f"tests/{name}": ""})
    repo.commit(subject, {f"{folder}/{name}": PYTHON.function("total", 9, first=secret)})
    text = repo.run("scan", "--format", "html").out
    assert not re.search("private-|weigh\\(|example.invalid|" + re.escape(str(repo.path)), text)
    page = visit(text)
    shown = folder.replace("\udce9", r"\xe9")
    label(page, shown).click()
    page.reload()
    assert (crumbs(page), listed(page)) == (["repo", shown], [f"{shown}/{name}"])
    label(page, name).click()
    expect(page.locator("#file .fixes p")).to_have_text(subject)
    expect(page.locator(".omissions code")).to_have_text(f"tests/{name}")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_the_policy_stops_a_script_that_is_not_ours(visit, troubles):
    page = visit(scan_html(SCAN).replace("<body>", "<body><script>window.ran = true</script>"))
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in troubles.pop()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_twenty_thousand_files_make_a_small_page_of_few_elements(visit, layout):
    scan = large_scan(LAYOUTS[layout])
    text = scan_html(scan)
    assert len(text.encode()) < 20 << 20
    page = visit(text)
    sort_by(page, "Lines")
    assert listed(page)[0] == max(scan.files, key=lambda file: file.lines).path
    page.locator("#map .folder text").get_by_text(re.compile("^part7")).click()
    inside = sum(file.path.startswith("part7/") for file in scan.files)
    expect(page.locator("#matches")).to_have_text(f"25 of {inside:,} files")
    # The browser's work goes with the elements, and they are bounded by the screen.
    assert page.locator("*").count() < 6000
