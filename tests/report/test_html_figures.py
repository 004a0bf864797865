"""The HTML report lists what the other reports list, with the same figures."""

import re

import pytest
from playwright.sync_api import expect

from defectscan.ranking.records import CoverageSummary
from tests.report.browsing import crumbs, label, listed, of, opened, row, switch
from tests.report.samples import changed, function, ranked
from tests.samples import function as source_of

COVERAGE = CoverageSummary(["coverage.xml"], 2, 0)


@pytest.fixture
def shop(repo):
    """The riskiest file is in one folder, and more risk in all is in the other."""
    repo.write({"tax/rates.py": source_of("rate", 90) + source_of("refund", 70)})
    repo.write({f"cart/part{n}.py": source_of(f"step{n}", 3 + n, n) for n in range(8)})
    return repo


def page_of(shop, *options):
    return shop.run("scan", "--format", "html", *options).out


def test_folders_have_the_totals_and_the_order_of_the_terminal(shop, visit):
    totals = re.findall(r"(?m)^ +([\d.]+) .* (\w+/)$", shop.run("scan", "--folders").out)
    assert [name for _, name in totals] == ["cart/", "tax/"]
    page = visit(page_of(shop))
    assert opened(page) == "tax/rates.py"
    switch(page, "List", "Folders")
    shown = page.locator("td.risk").all_inner_texts()
    assert list(zip(shown, listed(page), strict=True))[1:] == totals
    assert page.locator("th:visible").all_inner_texts() == ["Expected", "Folder", "Lines"]
    label(page, "cart").hover()
    expect(page.locator("#tip")).to_contain_text(f"8 files, of which {totals[0][0]} are expected")
    row(page, "cart/").click()
    assert crumbs(page)[-1] == "cart"


def test_a_functions_rank_is_that_of_explain_on_a_page_of_one_path(shop, visit):
    explained = shop.run("explain", "cart/part7.py:step7", "--format", "json").json["function"]
    assert explained["rank"] == 3
    page = visit(page_of(shop, "cart", "--functions"))
    assert (listed(page)[0], page.locator("td.rank").first.inner_text()) == ("step7", "3")
    row(page, "step7").click()
    expect(page.locator("#function")).to_contain_text("Rank 3 ·")
    # The method's own figure for the code is not a second risk here, and there is no grade.
    shown = page.locator("#function").inner_text()
    assert re.findall(r"\d+%", shown) == [f"{explained['risk']:.0%}"]
    assert not re.search("(?i)grade|code risk", page.locator("body").inner_text())


def test_a_budgets_page_numbers_its_picks_and_does_not_call_them_ranks(shop, visit):
    picked = shop.run("scan", "--budget", 60, "--format", "json").json["budget"]["functions"]
    page = visit(page_of(shop, "--budget", 60))
    assert listed(page) == [each["name"] for each in picked]
    assert page.locator(".rank").all_inner_texts()[:3] == ["Pick", "1", "2"]


def test_a_clean_function_is_hidden_until_it_changes_and_a_defective_one_is_first(shop, visit):
    shop.run("label", "add", "tax/rates.py:rate", "clean")
    shop.run("label", "add", "cart/part0.py:step0", "defective")
    page = visit(page_of(shop))
    expect(page.locator("#rows code").first).to_have_text("refund")
    expect(page.locator("#file .functions code")).to_have_text(["refund"])
    expect(page.locator("#file")).to_contain_text("1 function labelled clean is hidden.")
    switch(page, "List", "Functions")
    assert listed(page) == ["step0", "refund", *(f"step{n}" for n in range(7, 0, -1))]
    expect(page.locator("#rows tr").first).to_contain_text("labelled defective")
    expect(page.locator("#ranking")).to_contain_text("1 function labelled clean is hidden.")

    shop.write({"tax/rates.py": source_of("rate", 91) + source_of("refund", 70)})
    page = visit(page_of(shop, "--functions"))
    assert listed(page)[:3] == ["step0", "rate", "refund"]
    expect(page.locator("main")).not_to_contain_text("labelled clean")


@pytest.mark.parametrize("options", [(), ("--functions",)])
def test_every_count_of_functions_is_that_of_the_rows_whatever_the_page_lists(shop, visit, options):
    shop.write({"version.py": "NUMBER = parse('1.2')\nprint(NUMBER)\n"})
    shop.run("label", "add", "tax/rates.py:rate", "clean")
    page = visit(page_of(shop, *options))
    switch(page, "List", "Functions")
    assert listed(page) == ["refund", *(f"step{n}" for n in range(7, -1, -1))]
    counts = re.findall(r"(\d+)\s+functions", page.locator("header").inner_text())
    assert counts == ["9"] * (1 + len(options))


def test_the_top_level_is_listed_only_where_it_has_logic(folder, visit):
    checks = "".join(f"if mode == {n}:\n    start({n})\n" for n in range(3))
    folder.write({"version.py": "NUMBER = parse('1.2')\n", "start.py": checks})
    page = visit(page_of(folder))
    assert listed(page) == ["start.py", "version.py"]
    switch(page, "List", "Functions")
    expect(page.locator("#rows tr")).to_have_text([re.compile("<top level>start.py")])


def covered(file, *shares, untested=()):
    """The file with one share of tested lines for each function, and their mean as its own."""
    functions = [
        changed(f, coverage=share, untested=untested, untested_risk=f.risk * (1 - share))
        for f, share in zip(file.functions, shares, strict=True)
    ]
    share = sum(shares) / len(shares)
    in_order = sorted(functions, key=lambda f: -f.untested_risk)
    return changed(file, functions=in_order, coverage=share, untested_risk=file.risk * (1 - share))


def test_every_untested_range_is_shown(visit):
    ranges = [(line, line + 2) for line in range(10, 200, 10)]
    file = ranked(1, "a.py", 0.5, 300, [(function("settle", 1, 200), 0.5)])
    page = visit(of([covered(file, 0.7, untested=ranges)], coverage=COVERAGE))
    page.locator("#file").get_by_role("button", name="settle").click()
    shown = re.findall(r"(\d+)-(\d+)", page.locator("#function .tests").inner_text())
    assert [(int(first), int(last)) for first, last in shown] == ranges


def test_the_map_the_table_and_the_panel_all_follow_the_switch(visit):
    def state():
        return (
            label(page, "tested.py").locator("..").get_attribute("class"),
            listed(page),
            page.locator("#rows code").all_inner_texts(),
            page.locator("th[aria-sort]").inner_text(),
            page.locator("#file .eyebrow").text_content(),
            opened(page),
        )

    pair = [(function("large", 1, 90), 0.6), (function("small", 100, 9), 0.2)]
    tested, bare = ranked(1, "tested.py", 0.8, 100, pair), ranked(2, "bare.py", 0.6, 100, pair[1:])
    files = [covered(bare, 0.0), covered(tested, 1.0, 0.75)]
    page = visit(of(files, coverage=COVERAGE))
    untested = state()
    assert untested == (
        "band2",
        ["bare.py", "tested.py"],
        ["small", "small"],
        "Untested",
        "The first to test here",
        "bare.py",
    )
    switch(page, "Go by", "Risk")
    assert state() == (
        "band6",
        ["tested.py", "bare.py"],
        ["large", "small"],
        "Risk",
        "The riskiest file here",
        "tested.py",
    )
    switch(page, "Go by", "Untested risk")
    assert state() == untested
