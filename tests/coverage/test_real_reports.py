"""Reports that real tools wrote. Expected values are what those tools printed."""

import re
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import UserError

PYTHON, SCRIPT, C = "py/shop/cart.py", "web/src/cart.js", "native/cart.c"
JAVA, GO = "java/src/main/java/com/example/shop/Cart.java", "service/cart/cart.go"
FIGURES = {
    "coverage-py.xml": (PYTHON, 17, 26),
    "coverage-py.lcov": (PYTHON, 17, 26),
    "nyc.xml": (SCRIPT, 9, 14),
    "nyc.lcov": (SCRIPT, 9, 14),
    "c8.lcov": (SCRIPT, 20, 27),
    "gcov.info": (C, 9, 15),
    "jacoco.xml": (JAVA, 5, 11),
    "go.out": (GO, 6, 11),
}
each_report = pytest.mark.parametrize("report", FIGURES)
FORMATS = "LCOV, Cobertura XML, JaCoCo XML or Go's cover profile"


@each_report
def test_a_file_has_the_figure_that_the_tool_gives(shop, read, report):
    path, *figure = FIGURES[report]
    found = read(report)
    assert list(found.coverage.of_file(path)) == figure
    assert not found.known & ({PYTHON, SCRIPT, C, JAVA, GO} - {path})


@pytest.mark.parametrize("report", ["coverage-py.xml", "coverage-py.lcov"])
def test_a_def_line_belongs_to_the_code_around_it(shop, read, report):
    assert read(report).figures(PYTHON) == {
        "<top level>": (1, 2, ((7, 7),)),
        "total": (3, 5, ((13, 15),)),
        "refund": (0, 3, ((25, 27),)),
        "sorter": (2, 2, ()),
        "sorter.key": (0, 2, ((32, 33),)),
        "double": None,
        "Cart.__init__": (1, 1, ()),
        "Cart.add": (0, 1, ((46, 46),)),
    }


@pytest.mark.parametrize("report", ["nyc.xml", "nyc.lcov", "c8.lcov"])
def test_an_arrow_function_is_not_tested_by_being_defined(shop, read, report):
    found = read(report).functions(SCRIPT)
    assert [found[name].share for name in ("refund", "double", "half")] == [0, 0, 1]
    assert found["total"].untested in (((10, 11),), ((10, 12),))


@pytest.mark.parametrize(
    ("report", "total", "refund"),
    [
        ("gcov.info", (6, 8, ((10, 11),)), (0, 4, ((16, 20),))),
        ("jacoco.xml", (5, 7, ((11, 12),)), (0, 3, ((19, 22),))),
        ("go.out", (5, 7, ((12, 13),)), (0, 3, ((20, 23),))),
    ],
)
def test_compiled_functions(shop, read, report, total, refund):
    assert list(read(report).figures(FIGURES[report][0]).values())[:2] == [total, refund]


def test_a_file_that_the_report_lacks_is_unknown(shop, read):
    found = read("go.out")
    assert found.coverage.of_file(C) is None
    assert found.lines(C, "total", 5, 6) == ([], [5, 6])
    assert set(found.functions(C).values()) == {None}
    assert "1 of its 1 file matched" in found.notes and "unknown for 5 of 6 files" in found.notes


def test_a_line_is_tested_if_any_report_ran_it(shop, read):
    shop.write({"more.info": "SF:C:\\build\\native\\cart.c\nDA:5,0\nDA:10,3\nend_of_record\n"})
    found = read("gcov.info", "more.info", "jacoco.xml")
    assert found.coverage.of_file(C) == (10, 15)
    assert found.coverage.of_file(JAVA) == (5, 11)


@pytest.mark.parametrize("report", ["gcov.info", "go.out"])
def test_reports_that_were_joined_end_to_end_to_over_a_mebibyte(shop, read, report):
    shop.write({report: (shop.path / report).read_bytes() * 5000})
    assert read(report).coverage.of_file(FIGURES[report][0]) == FIGURES[report][1:]


@each_report
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(shop, read, report, encoding):
    text = (shop.path / report).read_text().replace("\n", "\r\n")
    shop.write({"renamed.txt": text.encode(encoding)})
    assert read("renamed.txt").coverage.of_file(FIGURES[report][0]) == FIGURES[report][1:]


@each_report
@pytest.mark.parametrize("change", ["longer", "shorter"])
def test_lines_that_no_longer_fit_are_named_and_not_used(shop, read, report, change):
    path = FIGURES[report][0]
    lines = (shop.path / path).read_text().splitlines(keepends=True)
    shop.write({path: "".join(["\n", "\n", *lines] if change == "longer" else lines[:14])})
    found = read(report)
    assert path not in found.known
    assert f"do not fit today's code in 1 file, where they are not used: {path}" in found.notes


@pytest.mark.parametrize("report", ["coverage-py.lcov", "nyc.xml", "gcov.info", "jacoco.xml"])
def test_functions_that_swapped_places_do_not_fit(shop, read, report):
    path = FIGURES[report][0]
    text = (shop.path / path).read_text()
    swapped = {"total": "refund", "refund": "total"}
    shop.write({path: re.sub("total|refund", lambda name: swapped[name[0]], text)})
    assert "do not fit today's code" in read(report).notes


def test_a_function_past_the_end_of_the_report_is_told_of(shop, read):
    assert "ends before" not in read("coverage-py.xml").notes
    added = "\n\ndef tax(amount):\n    rate = 2\n    return rate * amount\n"
    shop.write({PYTHON: (shop.path / PYTHON).read_text() + added})
    found = read("coverage-py.xml")
    assert f"ends before the last function of {PYTHON}" in found.notes
    assert found.functions(PYTHON)["tax"] is None


@each_report
def test_a_cut_off_report_is_refused(shop, read, report):
    whole = (shop.path / report).read_bytes()
    shop.write({report: whole[:-6]})
    with pytest.raises(UserError, match=f"{report} is cut off.*{FORMATS}"):
        read(report)


@pytest.mark.parametrize(
    "content",
    [
        "",
        '{"meta": {"format": 3}}',
        b"SQLite format 3\0\xff",
        "<html><body>Not found</body></html>",
        '<coverage><file name="a.js"><class name="A"/><line num="1"/></file></coverage>',
        '<coverage><class filename="cart.c"><line number="x" hits="1"/></class></coverage>',
        "SF:native/cart.c\nDA:five,1\nend_of_record\n",
        "mode: set\n",
    ],
)
def test_a_foreign_file_gets_the_names_of_the_formats(shop, read, content):
    shop.write({"report": content})
    with pytest.raises(UserError, match=FORMATS):
        read("report")


def test_entities_are_refused(shop, read):
    text = (shop.path / "jacoco.xml").read_text()
    declared = text.replace('"report.dtd">', '"report.dtd" [<!ENTITY name "Cart.java">]>')
    shop.write({"jacoco.xml": declared.replace('"Cart.java"><line', '"&name;"><line')})
    with pytest.raises(UserError, match="declares XML entities"):
        read("jacoco.xml")


def test_the_dtd_that_a_report_names_is_not_fetched(shop, read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        text = (shop.path / "nyc.xml").read_text()
        shop.write({"nyc.xml": text.replace("cobertura.sourceforge.net", host)})
        assert read("nyc.xml").known == {SCRIPT}
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_missing_or_oversized_report_is_refused_unread(shop, read):
    with pytest.raises(UserError, match=r"absent\.xml: no such file"):
        read("absent.xml")
    with pytest.raises(UserError, match="it is a folder"):
        read("py")
    with open(shop.path / "large.info", "wb") as stream:
        stream.truncate((200 << 20) + 1)
    with pytest.raises(UserError, match="over the 200 MiB"):
        read("large.info")


@settings(max_examples=60)
@given(st.sampled_from(list(FIGURES)), st.floats(0, 1), st.text('0129-,:.\n <>"e', max_size=12))
def test_a_damaged_report_is_read_or_refused(shop, read, report, where, noise):
    text = (shop.path / report).read_text()
    at = int(where * len(text))
    shop.write({"damaged": text[:at] + noise + text[at + 3 :]})
    try:
        found = read("damaged")
    except UserError as error:
        assert "damaged" in str(error)
    else:
        shares = [f.share for path in found.known for f in found.functions(path).values() if f]
        assert all(0 <= share <= 1 for share in shares)
