"""Which file a name in a report stands for."""

import pytest

from defectscan.errors import UserError

CODE = "def f():\n    return 1\n"
A, B = "a/src/main/java/com/x", "b/src/main/java/com/x"


def lcov(names):
    return "".join(f"SF:{name}\nDA:2,1\nend_of_record\n" for name in names.split())


@pytest.fixture
def matched(folder, read):
    def run(paths, report, place="report"):
        folder.write(dict.fromkeys(paths.split(), CODE) | {place: report})
        return read(place)

    return run


@pytest.mark.parametrize(
    ("paths", "names", "expected"),
    [
        ("src/a.py src/b.py", "/home/ci/x/src/a.py", "src/a.py"),
        ("src/a.py lib/a.py", "D:\\a\\x\\src\\a.py", "src/a.py"),
        ("src/a.py lib/a.py", "../src/./a.py", "src/a.py"),
        ("src/a.py lib/a.py", "file:///x/src/a.py", "src/a.py"),
        ("a.py src/a.py", "a.py", "a.py"),
        ("a.py src/a.py", "/ci/x/src/a.py", "src/a.py"),
        ("src/shop/a.py", "/venv/site-packages/shop/a.py", "src/shop/a.py"),
        ("api/a.py api/b.py", "/app/a.py /app/b.py", "api/a.py api/b.py"),
        # The checkout has the name of a package in it.
        ("a.py shop/a.py shop/b.py", "/ci/shop/a.py /ci/shop/shop/b.py", "a.py shop/b.py"),
        (f"{A}/A.py {B}/B.py", "com/x/A.py com/x/B.py", f"{A}/A.py {B}/B.py"),
        # The rest of the report shows which package it is of.
        (
            "p/i.py p/a.py p/b.py p/c.py q/i.py",
            "i.py a.py b.py c.py",
            "p/i.py p/a.py p/b.py p/c.py",
        ),
        # Namesakes: a test, a deleted file, and a library's.
        ("src/a.py src/u.py tests/u.py", "/ci/src/a.py /ci/tests/u.py", "src/a.py"),
        ("src/a.py src/u.py", "/ci/src/a.py /ci/old/u.py", "src/a.py"),
        ("a.py b.py u.py", "/ci/a.py /ci/b.py /lib/x/u.py /lib/x/v.py", "a.py b.py"),
        ("a.py b.py lib/u.py", "/ci/a.py /ci/b.py /ci/node_modules/x/lib/u.py", "a.py b.py"),
        ("a.py b.py u.py", "/ci/a.py /ci/b.py /opt/x/u.py", "a.py b.py"),
        ("a.py u.py", "/ci/a.py /venv/lib/python3.12/site-packages/x/u.py", "a.py"),
        ("a.py u.py", "/ci/a.py /usr/lib/python3.12/u.py", "a.py"),
        (
            "lib/a.py lib/b.py",
            "/v/site-packages/x/a.py /v/site-packages/x/b.py",
            "lib/a.py lib/b.py",
        ),
        # Tools on Windows may write in lower case.
        ("Src/Pump.py Lib/Pump.py", "d:\\ci\\src\\pump.py", "Src/Pump.py"),
        ("src/Pump.py src/pump.py", "src/pump.py", "src/pump.py"),
        ("a.py src/pump.py", "a.py src/Pump.py", "a.py"),
    ],
)
def test_names_find_their_files(matched, paths, names, expected):
    assert matched(paths, lcov(names)).known == set(expected.split())


@pytest.mark.parametrize("other", ["lib/u.py", "tests/u.py", "vendor/u.py"])
def test_two_files_of_one_name_are_not_guessed_between(matched, other):
    found = matched(f"src/a.py src/u.py {other}", lcov("a.py u.py"))
    assert found.known == {"src/a.py"}
    assert "1 of its 2 files matched" in found.notes and "not guessed at: u.py" in found.notes


def test_a_class_that_two_modules_of_one_report_have(matched):
    paths = [*(f"{A}/{name}.py" for name in "ACDEFU"), f"{B}/B.py", f"{B}/U.py"]
    found = matched(" ".join(paths), lcov(" ".join(f"com/x/{name}.py" for name in "ABCDEFU")))
    assert found.known == {path for path in paths if not path.endswith("U.py")}


def test_a_report_in_a_package_is_of_that_package(matched):
    paths = "src/i.py packages/a/src/i.py packages/b/src/i.py"
    found = matched(paths, lcov("src/i.py"), "packages/b/coverage/lcov.info")
    assert found.known == {"packages/b/src/i.py"}


def test_a_file_deleted_from_the_package_is_not_taken_from_its_neighbour(matched):
    paths = "packages/a/src/i.py packages/b/src/i.py packages/b/src/gone.py"
    found = matched(paths, lcov("src/i.py src/gone.py"), "packages/a/coverage/lcov.info")
    assert found.known == {"packages/a/src/i.py"}


def test_a_name_that_very_many_files_have(matched):
    own = {f"p77/{name}.py" for name in "abci"}
    paths = own | {f"p{number}/i.py" for number in range(80)}
    assert matched(" ".join(paths), lcov("a.py b.py c.py i.py")).known == own


def test_source_roots(matched):
    def cobertura(*roots):
        sources = "".join(f"<source>{root}</source>" for root in roots)
        line = '<lines><line number="2" hits="1"/></lines>'
        classes = "".join(f'<class filename="{name}">{line}</class>' for name in ("u.py", "v.py"))
        return f"<coverage><sources>{sources}</sources>{classes}</coverage>"

    paths = "u.py a/u.py b/u.py b/v.py"
    assert matched(paths, cobertura("C:\\ci\\b")).known == {"b/u.py", "b/v.py"}
    assert matched(paths, cobertura("/ci/a", "/ci/b")).known == {"b/v.py"}


def test_go_modules_are_found_by_their_names(folder, read):
    code = "package main\n\nfunc f() int {\n\treturn 1\n}\n"
    folder.write({"a/main.go": code, "b/main.go": code, "b/go.mod": "module example.com/a\n"})
    folder.write({"out": "mode: set\nexample.com/a/main.go:3.14,5.2 1 1\n"})
    assert read("out").known == {"b/main.go"}


def test_a_report_of_which_nothing_matches_is_an_error(matched):
    with pytest.raises(UserError, match=r"0 of its 2 files matched.* \.\.\./lib/a\.py"):
        matched("src/a.py", lcov("/other/lib/a.py /other/lib/z.py"))


def test_notes_hold_no_absolute_path(matched, folder):
    found = matched("src/a.py", lcov("src/a.py /home/me/x/lib/z.py C:\\Users\\me\\x\\y.py"))
    assert ".../lib/z.py and .../x\\y.py" in found.notes
    assert str(folder.path) not in found.notes and "report: 1 of its 3 files" in found.notes


@pytest.mark.parametrize(
    ("other", "share"),
    [
        ("/rustc/abc/test/src/u.py", 0),
        ("/opt/theirs/src/u.py", 0),
        ("/opt/theirs/src/u.py /opt/theirs/src/x.py /opt/theirs/src/y.py", 0),
        # The same project, tested on another machine.
        ("D:/w/src/u.py D:/w/src/a.py D:/w/src/b.py", 1),
    ],
)
def test_only_the_same_file_adds_its_hits(matched, other, share):
    own = "SF:/ci/src/u.py\nDA:2,0\nend_of_record\n" + lcov("/ci/src/a.py /ci/src/b.py")
    found = matched("src/u.py src/a.py src/b.py", own + lcov(other))
    assert found.coverage.of_file("src/u.py").share == share


def test_two_files_with_an_equal_claim_are_not_guessed_between(matched):
    report = "SF:/x/src/u.py\nDA:1,1\nDA:2,0\nend_of_record\n" + lcov("/y/src/u.py")
    with pytest.raises(UserError, match="not guessed at"):
        matched("src/u.py", report)


def jacoco(package, **hits):
    files = (
        f'<sourcefile name="{name}.kt"><line nr="4" mi="{1 - ran}" ci="{ran}"/></sourcefile>'
        for name, ran in hits.items()
    )
    return f'<package name="{package}">{"".join(files)}</package>'


def kotlin(package):
    return f"package {package}\n\nfun f(): Int {{\n    return 1\n}}\n"


@pytest.mark.parametrize("names", [("api", "worker"), ("shop-api", "Shop Worker")])
def test_a_group_tells_which_module_is_meant(folder, read, names):
    paths = [f"{module}/src/main/kotlin/com/x/Config.kt" for module in ("api", "worker")]
    groups = (
        f'<group name="{name}">{jacoco("com/x", Config=ran)}</group>'
        for name, ran in zip(names, (1, 0), strict=True)
    )
    folder.write(dict.fromkeys(paths, kotlin("com.x")))
    folder.write({"r.xml": f"<report>{''.join(groups)}</report>"})
    found = read("r.xml")
    assert [found.coverage.of_file(path).share for path in paths] == [1, 0]


def test_a_kotlin_file_is_known_by_its_package_line(folder, read):
    packages = {"src/Cart.kt": "com.x", "src/ui/Cart.kt": "com.x.ui", "src/Job.kt": "org.y"}
    folder.write({path: kotlin(package) for path, package in packages.items()})
    report = jacoco("com/x", Cart=1, Job=1) + jacoco("com/x/ui", Cart=0)
    folder.write({"r.xml": f"<report>{report}</report>"})
    found = read("r.xml")
    shares = {path: found.coverage.of_file(path).share for path in found.known}
    assert shares == {"src/Cart.kt": 1, "src/ui/Cart.kt": 0}
