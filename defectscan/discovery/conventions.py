"""What a path alone says of a file. `copies.py` and `suites.py` weigh the doubtful names."""

import re
from functools import lru_cache

TEST = "test"
VENDORED = "vendored"
GENERATED = "generated"
MINIFIED = "minified"

_VENDORED_FOLDER = re.compile(
    r"""(?x)
    (^|/)( _vendor | _?vendored | node_modules | bower_components | jspm_packages
         | (site|dist)-packages | \.venv | \.tox | \.nox | \.yarn
         | Carthage/(Checkouts|Build) | Godeps/_workspace
         | (\.build|SourcePackages)/checkouts | \.pub-cache | \.(plugin_)?symlinks )/
    | ^(?i: (third|3rd)[-_]?party )/
    """
)
_GENERATED_FOLDER = re.compile(
    r"""(?ix)
    (^|/)( _*generated_* | generated-(test-)?sources | \.next | \.nuxt | \.svelte-kit
         | \.ipynb_checkpoints | CMakeFiles | DerivedData | \.dart_tool | src_managed
         | autom4te\.cache | \.husky/_ )/
    """
)
_TEST_FOLDER = re.compile(
    r"""(?x)
    (^|/)( (?i: _*tests?_*
              | ([^/]+[-_.])?( unit | integration | integ | e2e | functional | acceptance | smoke
                             | regression | ui )[-_.]?tests?
              | test[-_]?(data|cases?|suites?|fixtures?|utils?|helpers?|support|mocks?)([-_][^/]*)?
              | __(tests?_?\w+|mocks|fixtures|snapshots)__ | cypress | test_driver )
         | src/(it|multi-jvm)(?=/(scala|java|kotlin))
         | [^/]+(\.Tests?|(Unit|Integration|UI)Tests?)
         | src/(test|[a-z][A-Za-z0-9]*Test)([A-Z]\w*)?
           (?=/(java|kotlin|scala[-\d.+]*|groovy|cpp|resources)/) )/
    | ^(?i: t | testing | fixtures | e2e )/
    """
)
# In other languages, and deeper in the tree, a "spec" is as often a specification.
_SPEC_FOLDER = re.compile(r"(^|/)spec/.*\.rb$|^(?i:specs?)/.*\.(rb|[cm]?[jt]sx?|lua|php|coffee)$")

# A test runner collects these, or nobody would give the name to anything else.
_TEST_FILE = re.compile(
    r"""(?x)
    ^(?i: .*\.(tests?|spec|test-d|e2e|e2e-spec|mocks?) | .*[-_]unittests? | conftest
        | (.*[-_.])?(?<!ab[-_])test(ing)?[-_.]?(utils?|helpers?|support|setup|harness)
        | setup[-_.]?tests? | (jest|vitest)[-_.]?(global)?setup | (rails|spec)_helper )\.\w+$
    | (?<![Aa][Bb])Test(Utils?|Helpers?|Support|Base|Case)\.\w+$
    | ^test_.*\.py$ | ^tests\.(py|rs)$ | _test\.(go|dart)$
    | ^(?i: test[-_].* | (.*[-_])?tests )\.(c|cc|cpp|cxx|h|hpp|cu)$
    | [a-z0-9]Tests\.(java|kt|cs|fs|php|scala|groovy|swift|cpp|cc|m)$
    """
)
# Nearly always a test, but `ab_test.rb` and `SpeedTest.java` are not.
_LIKELY_TEST_FILE = re.compile(
    r"""(?x)
    ^(?i: test[-_].* | (.*[-_])?tests? )\.\w+$
    | _spec\.(rb|lua|sh)$ | \.cy\.\w+$ | [a-z0-9](Spec|Suite)\.(scala|swift)$
    | [a-z0-9](Test|IT)\.(java|kt|cs|php|scala|groovy|swift|m|cpp|cc)$
    """
)
_GENERATED_FILE = re.compile(
    r"""(?ix)
    ( \.(pb|pb\.gw|gen|generated) | _pb2(_grpc)? )\.\w+$
    | \.(g|g\.i|designer)\.(cs|vb)$ | \.(g|grpc)\.swift$
    | \.(g|gr|freezed|chopper|drift|pbenum|pbgrpc|pbjson|pbserver)\.dart$
    | ^generated_?plugin_?registrant\. | ^flutter_export_environment\.sh$
    # What Gradle, Maven, Mill and the autotools put into a project.
    | ^(gradlew|mvnw|millw)(\.bat|\.cmd)?$ | ^(ltmain\.sh|install-sh|mkinstalldirs)$
    | _pb\.(rb|js|ts|d\.ts)$ | ^zz_generated | ^\.pnp\.
    """
)
_MINIFIED_FILE = re.compile(r"(?i)\.(min|bundle)\.[cm]?js$")

# Maven, Gradle, Rails and Laravel say that all below these is the product, whatever its name.
_PRODUCT_FOLDER = re.compile(
    r"""(?x)
    (^|/)( src/main/(java|kotlin|scala[-\d.+]*|groovy)/
         | app/(models|controllers|helpers|services|jobs|Models|Http|Services)/(?=.*\.(rb|php)$) )
    """
)


def kind_by_name(path: str) -> str | None:
    """Why a file of this path is not the project's own product code, where the path is enough.

    It reads nothing, so it also serves for files that are long gone.
    """
    return sure_kind(path) or (TEST if is_likely_test(path) else None)


def sure_kind(path: str) -> str | None:
    """As `kind_by_name`, without the names that a look into the file may still overrule."""
    folder, name = telling_folder(path), path.rpartition("/")[2]
    # In Python, `vendor` may also be a shop's Django app.
    if path.startswith("vendor/") and not path.endswith(".py"):
        return VENDORED
    by_folder = kind_of_folder(folder)
    if by_folder in (VENDORED, GENERATED):
        return by_folder
    if _GENERATED_FILE.search(name):
        return GENERATED
    if _MINIFIED_FILE.search(name):
        return MINIFIED
    if by_folder or _product_folder(path):
        return by_folder
    return TEST if _TEST_FILE.search(name) or _SPEC_FOLDER.search(path) else None


def is_likely_test(path: str) -> bool:
    name = path.rpartition("/")[2]
    return not _product_folder(path) and bool(_LIKELY_TEST_FILE.search(name))


def telling_folder(path: str) -> str:
    """The file's folder with its last `/`, cut where the names below say nothing any more."""
    return _product_folder(path) or path[: path.rfind("/") + 1]


# Several rules ask about one path in a row.
@lru_cache(maxsize=1)
def _product_folder(path: str) -> str | None:
    product = _PRODUCT_FOLDER.search(path)
    return path[: product.end()] if product else None


@lru_cache(maxsize=4096)
def kind_of_folder(folder: str) -> str | None:
    kinds = ((VENDORED, _VENDORED_FOLDER), (GENERATED, _GENERATED_FOLDER), (TEST, _TEST_FOLDER))
    return next((kind for kind, rule in kinds if rule.search(folder)), None)
