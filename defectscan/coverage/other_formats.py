"""Well-known reports that are not read, and how their tools write one that is."""

import re

_COVERAGE_PY = "Run 'coverage xml', or pytest with '--cov-report=xml'"
_ISTANBUL = "Run 'jest --coverageReporters=lcov', 'vitest --coverage.reporter=lcov'"
_NYC = f"{_ISTANBUL} or 'nyc report --reporter=lcov'"
_GCOVR = "Run 'gcovr --lcov lcov.info', or 'lcov --capture --directory . --output-file lcov.info'"
_LLVM = "Run 'llvm-cov export -format=lcov', or 'cargo llvm-cov --lcov'"
_JACOCO = "Run 'mvn jacoco:report', or 'gradle jacocoTestReport' with 'xml.required = true'"
_COVERLET = "Run 'dotnet test --collect \"XPlat Code Coverage\"', for coverlet's Cobertura report"
_DOTNET = "Run 'dotnet-coverage merge FILE --output-format cobertura'"
_PHPUNIT = "'phpunit --coverage-cobertura coverage.xml'"
_GO = "Run 'go test -coverprofile=cover.out ./...'"

# What may come before the first element of an XML file.
_XML = r"(?:<[?!][^>]*+>\s*+)*+"
# How a file starts, what it is, and the way out. A byte that is no UTF-8 has become U+FFFD.
_FORMATS = (
    ("SQLite format 3|!coverage.py:", "coverage.py's own data", _COVERAGE_PY),
    (r'\{\s*"meta".*"(executed_lines|show_contexts)"', "coverage.py's JSON", _COVERAGE_PY),
    (r'\{.*"(statementMap|branchesTrue|pct)"', "Istanbul's JSON", _NYC),
    (r'\{\s*"result".*"scriptId"', "V8's own data", "Run 'c8 report --reporter=lcov'"),
    (r'\{.*"gcovr/', "gcovr's JSON", _GCOVR),
    (r"adcg|oncg|-:\s+0:Source:", "gcov's own data", _GCOVR),
    (r'\{\s*"data"\s*:\s*\[\s*\{\s*"files"', "llvm-cov's JSON", _LLVM),
    (r".rforpl|.lprofi", "LLVM's own data", _LLVM),
    (r'\{.*"traces"', "tarpaulin's JSON", "Run 'cargo tarpaulin --out Lcov'"),
    (r"\x01\ufffd\ufffd\x10", "JaCoCo's own data", _JACOCO),
    ("GROUP,PACKAGE,CLASS", "JaCoCo's CSV", _JACOCO),
    (_XML + "<scoverage", "scoverage's XML", "Give the cobertura.xml of 'sbt coverageReport'"),
    (_XML + "<CoverageSession", "OpenCover's XML", _COVERLET),
    (r'\{\s*"[^"]+\.dll"', "coverlet's JSON", _COVERLET),
    (_XML + r"<(CoverageDSPriv|results>\s*<modules)", "Visual Studio's XML", _DOTNET),
    ("PCH", "Visual Studio's own data", _DOTNET),
    (_XML + "<Root [^>]*DotCoverVersion", "dotCover's XML", _COVERLET),
    (_XML + "<phpunit", "PHPUnit's XML", f"Run {_PHPUNIT}"),
    (
        _XML + rf"<coverage[^>]*>\s*{_XML}<project",
        "in Clover's format",
        f"{_ISTANBUL} or {_PHPUNIT}",
    ),
    (_XML + r"<coverage[^>]*>\s*<file path", "SonarQube's XML", "Give the report it was made of"),
    (
        r'\{.*"(coverage"\s*:\s*\{\s*"(/|\w:)|simplecov_version)',
        "SimpleCov's JSON",
        "Add the gem simplecov-cobertura, and set SimpleCov::Formatter::CoberturaFormatter",
    ),
    (
        r'\{.*"(lineCoverage|coveredLines)"',
        "Xcode's JSON",
        "Run 'xcrun llvm-cov export -format=lcov'",
    ),
    (r'\{.*"type"\s*:\s*"CodeCoverage"', "Dart's own data", "Run 'flutter test --coverage'"),
    (r"\x00(cvm|cwm)", "Go's own data", "Run 'go tool covdata textfmt -i=FOLDER -o=cover.out'"),
    (r"\S+\.go:\d+:\s+\w+\s+[\d.]+%", "Go's summary", _GO),
    (_XML + "<html.*coverage_html", "coverage.py's HTML", _COVERAGE_PY),
    (_XML + "<html.*<title>Code coverage report for", "Istanbul's HTML", _NYC),
    (_XML + "<html.*jacoco-resources", "JaCoCo's HTML", _JACOCO),
    (_XML + "<html", "a web page", "Have the tool that wrote it write LCOV or Cobertura XML too"),
    (_XML + "<testsuites?[ >]", "the results of tests", "Run them again with coverage"),
)
_START_LENGTH = 4000


def advice(start: str) -> str | None:
    """What the report that starts so is, and the way out. It goes on from the report's name."""
    for pattern, kind, way_out in _FORMATS:
        if re.match(pattern, start[:_START_LENGTH], re.DOTALL):
            return f"is {kind}, which defectscan does not read. {way_out}"
    return None
