"""Telling tests, vendored code and machine-written code by their names and their headers."""

import re
from functools import lru_cache

import webencodings

TEST = "test"
VENDORED = "vendored"
GENERATED = "generated"
MINIFIED = "minified"

_VENDORED_FOLDER = re.compile(
    r"""(?ix)
    (^|/)( _?vendor(ed)? | (third|3rd)[-_]?party | node_modules | bower_components
         | (site|dist)-packages | \.?venv | \.tox | \.nox | \.yarn | pods | carthage )/
    | ^(deps|extern|externals?)/
    """
)
_GENERATED_FOLDER = re.compile(
    r"(?i)(^|/)(_*generated_*|generated-sources|\.next|\.nuxt|\.ipynb_checkpoints)/"
    r"|^(build/(lib|temp|classes)[^/]*|target)/"
)
# These say so only of what browsers load. In other languages they are ordinary names.
_WEB_FOLDER = re.compile(r"(?i)(^|/)(dist|(vendors))/.*\.([cm]?js|d\.[cm]?ts)$")
_TEST_FOLDER = re.compile(
    r"""(?x)
    (^|/)( (?i: _*(unit|integration|e2e)?[-_]?tests?_* | [^/]+[-_.](unit|integration)?tests?
              | test[-_]?(data|cases?|suites?|fixtures?|utils?|helpers?|support)([-_][^/]*)?
              | __(tests?_\w+|mocks|fixtures|snapshots)__ | e2e | cypress )
         | [^/]*[a-z]Tests? )/
    | ^(?i:t|testing|specs?|fixtures)/
    """
)
_SPEC_FOLDER = re.compile(r"(^|/)spec/.*\.(rb|[cm]?[jt]sx?)$")
_TEST_FILE = re.compile(
    r"""(?x)
    ^(?i: test[-_].* | tests? | conftest | .*[-_.](unit)?tests? | .*\.(spec|cy|test-d)
        | test(utils?|helpers?) | .*[-_]test[-_]?(utils?|helpers?)
        | (jest|vitest)[-_.]?(global)?setup )\.\w+$
    | _spec\.rb$
    | [a-z0-9](Tests?|TestCase|IT)\.(java|kt|cs|php|scala|groovy|swift|cpp|cc|m)$
    """
)
_GENERATED_FILE = re.compile(
    r"(?i)(\.(pb|pb\.gw|g|g\.i|designer|gen)|[._]generated|_pb2(_grpc)?|_pb)\.\w+$"
    r"|^zz_generated|^\.pnp\."
)
_MINIFIED_FILE = re.compile(r"(?i)[.-](min|bundle)\.[cm]?js$")
_SCRIPT = re.compile(r"(?i)\.[cm]?js$")

# Maven and Gradle say that all below this is the product, and packages take any name.
_PRODUCT_FOLDER = re.compile(r"(^|/)src/main/(java|kotlin|scala|groovy)/")

_HEAD_BYTES = 4096
# Only what stands before the code counts: a generator holds the same words in its strings.
_HEADER = re.compile(
    r"""(?sx)
    (?: \s+ | <\?php | (?://|\#|--)[^\n]* | /\*.*?(?:\*/|\Z) | package\ [\w.]+;?
      | \"\"\".*?(?:\"\"\"|\Z) )*+
    """
)
_GENERATED_NOTICE = re.compile(
    r"""(?imx)
    @generated\b | <auto-?generated
    | \bthis\ (source\ )?(file|code)\ (is|was|has\ been)\ (auto(matically)?[- ]?|machine[- ])?
      generated\b
    | ^[^\w\n]{0,12}( auto(matically)?[- ]?generated\ (by|from|file|code|with)\b
                    | (file\ )?generated\ automatically | a\ bison\ parser,\ made\ by
                    | a\ lexical\ scanner\ generated | generated\ by\ (django|cython|re2c) )
    | generated\b[^\0]{0,160}?\b(do\ not|don't)\ (edit|modify)
      (?!\ (?!this|it|the\ (file|code)|by|manually|directly|or|as|because|any|unless|here)[a-z])
    | \b(do\ not|don't)\ (edit|modify)\b[^\0]{0,160}?generated\b
    """
)
_MINIFIED_LINE_BYTES = 250


def kind_by_name(path: str) -> str | None:
    """Why a file of this path is not the project's own product code, if it is not."""
    folder, slash, name = path.rpartition("/")
    by_folder, is_product = _kind_of_folder(folder + slash)
    if by_folder in (VENDORED, GENERATED):
        return by_folder
    if web := _WEB_FOLDER.search(path):
        return VENDORED if web[3] else GENERATED
    if _GENERATED_FILE.search(name):
        return GENERATED
    if _MINIFIED_FILE.search(name):
        return MINIFIED
    if by_folder or (not is_product and (_TEST_FILE.search(name) or _SPEC_FOLDER.search(path))):
        return TEST
    return None


@lru_cache(maxsize=4096)
def _kind_of_folder(folder: str) -> tuple[str | None, bool]:
    product = _PRODUCT_FOLDER.search(folder)
    above = folder[: product.end()] if product else folder
    kinds = ((VENDORED, _VENDORED_FOLDER), (GENERATED, _GENERATED_FOLDER), (TEST, _TEST_FOLDER))
    return next((kind for kind, rule in kinds if rule.search(above)), None), bool(product)


def kind_by_content(path: str, data: bytes) -> str | None:
    """Whether a machine wrote this file, by its header and the length of its lines."""
    head, _ = webencodings.decode(data[:_HEAD_BYTES], "utf-8")
    header = _HEADER.match(head.replace("\r", "\n"))
    text = header[0].lower() if header else ""
    if ("generated" in text or "bison" in text) and _GENERATED_NOTICE.search(text):
        return GENERATED
    if _SCRIPT.search(path):
        lines = max(data.count(b"\n"), data.count(b"\r")) + 1
        if len(data) > _MINIFIED_LINE_BYTES * (lines + 1):
            return MINIFIED
    return None
