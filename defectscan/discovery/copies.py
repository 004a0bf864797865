"""Folders that may hold other people's code or a build's output, and the evidence that they do.

A shop has a `vendor`, a cluster has `pods` and a compiler a `target`, so the name is not enough.
"""

import re
from collections.abc import Iterable
from functools import cache

from defectscan.discovery.conventions import GENERATED, VENDORED, telling_folder
from defectscan.discovery.folders import Folders, folders_down_to, sample_source
from defectscan.discovery.headers import header_of

_VENDOR = re.compile(r"(?i)_?vendors?|_?(third|3rd)[-_]?party")
_DEPENDENCIES = re.compile(r"(?i)_?(deps|extern|externals?)")
# The folder of a package, whose package manager or build looks for copies beside these.
_MANIFESTS = """go.mod composer.json Gemfile Cargo.toml package.json bower.json deno.json setup.py
    pyproject.toml Podfile Package.swift CMakeLists.txt configure.ac meson.build""".split()
# With one of these in it, a folder is a package or a Django app of the project's own.
_OWN_PARTS = "package.json go.mod Cargo.toml pyproject.toml apps.py models.py views.py".split()
_LEFT_BY_A_TOOL = "modules.txt autoload.php vendor.txt vendor.json".split()
_LICENCE = re.compile(r"(?i)(^|/)((un)?licen[cs]e|copying|copyright)([-_]\w+)?(\.(md|txt|rst))?$")
_OWNERSHIP = re.compile(r"(?i)(copyright|@license|(vendored|copied) from)\b.*")
_STATIC_FOLDER = re.compile(r"(^|/)(static|assets|public|www|wwwroot|webapp|javascripts)/")
_BROWSER_FILE = re.compile(r"(?i)\.([cm]?js|d\.[cm]?ts)$")
_C_FILE = re.compile(r"(?i)\.(c|cc|cpp|cxx|h|hh|hpp|inl)$")

# A build tool's output: the folder, the manifests beside it, and the paths within it.
_OUTPUTS = [
    ("target", ["pom.xml", "build.sbt", "project.clj"], re.compile("")),
    ("target", ["Cargo.toml"], re.compile(r"(.*/)?(debug|release|doc)/|.*\.rs$")),
    ("build", ["setup.py", "pyproject.toml"], re.compile(r"(lib|temp|bdist)[^/]*/.*\.(py|c)$")),
    ("build", ["build.gradle", "build.gradle.kts"], re.compile(r"(classes|intermediates|tmp)/")),
]
_OUTPUT_NAMES = {name for name, _, _ in _OUTPUTS} | {"dist"}

# A documentation site says in its first page what wrote it. So does many a template that people
# copy, which is why the folder's name or the generator's must speak of documentation too.
_SITE_NOTICE = (
    r"(?is)(?:name=.?generator\b|[>.|-]\s{0,80}(?:documentation |book )?(?:generated|created"
    r"|built|made|powered)(?: on [^<>]{1,40}?)?\s+(?:by|with|using)\b)(?=(.{0,200}))"
)
_DOCS_FOLDER = re.compile(r"(?i)(^|/)(\w*docs?|documentation|api[-_]docs?|reference|_?site)/")
_DOCS_GENERATOR = re.compile(
    r"(?i)\b(jazzy|doxygen|sphinx|dokka|yard|mkdocs|mdbook|docfx"
    r"|(java|js|type|dart|rust|scala|p|r)doc)\b"
)


class Copies:
    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._doubtful_folders = cache(_doubtful_folders)
        self._holds_copies = cache(self._find_copies)
        self._is_docs_site = cache(self._find_docs_site)

    def kind(self, path: str) -> str | None:
        """VENDORED or GENERATED, if a folder above the file proves to be so."""
        for parent, name in self._doubtful_folders(telling_folder(path)):
            if name in _OUTPUT_NAMES:
                if self._is_output(parent, name, path):
                    return GENERATED
            elif _is_copied_by_custom(parent, name, path) or self._holds_copies(parent, name):
                return VENDORED
        if path.endswith(".js"):
            above = (f"{parent}{name}/" for parent, name in folders_down_to(path))
            return GENERATED if any(map(self._is_docs_site, above)) else None
        return None

    def _find_docs_site(self, folder: str) -> bool:
        page = self._folders.text(f"{folder}index.html")
        if page is None or self._folders.has(f"{folder}package.json"):
            return False
        return any(
            _DOCS_GENERATOR.search(found[1])
            or (_DOCS_FOLDER.search(folder) and "generat" in found[0].lower())
            for found in re.finditer(_SITE_NOTICE, page)
        )

    def _is_output(self, parent: str, name: str, path: str) -> bool:
        if name == "dist":
            is_served = not parent or _STATIC_FOLDER.search(parent)
            is_built = is_served or self._folders.holds_any(parent, ["package.json", "bower.json"])
            return bool(is_built and _BROWSER_FILE.search(path))
        within = path.removeprefix(f"{parent}{name}/")
        return any(
            name == folder and paths.match(within) and self._folders.holds_any(parent, manifests)
            for folder, manifests, paths in _OUTPUTS
        )

    def _find_copies(self, parent: str, name: str) -> bool:
        folders, folder = self._folders, f"{parent}{name}/"
        if name == "Pods":
            return folders.has(f"{parent}Podfile") or folders.has(f"{folder}Manifest.lock")
        if name in ("venv", "env"):
            return folders.has(f"{folder}pyvenv.cfg")
        if folders.holds_any(folder, _OWN_PARTS):
            return False
        if folder == "vendor/":
            return True
        if name == "deps" and folders.holds_any(parent, ["mix.exs", "rebar.config"]):
            return True
        is_vendor = _VENDOR.fullmatch(name)
        # "Vendors" are more often those of a shop, even beside a manifest.
        if is_vendor and not name.endswith("s") and folders.holds_any(parent, _MANIFESTS):
            return True
        inside = folders.below(folder)
        if folders.holds_any(folder, _LEFT_BY_A_TOOL) or any(map(_LICENCE.search, inside)):
            return True
        return bool(is_vendor or not parent) and self._names_other_owners(parent, folder)

    def _names_other_owners(self, parent: str, folder: str) -> bool:
        """Whether most files in it carry a copyright that the files around it do not."""
        inside = sample_source(self._folders.below(folder))
        ours: set[str] = set()
        for above in {parent, ""}:
            around = [path for path in self._folders.below(above) if not path.startswith(folder)]
            ours.update(self._owners(sample_source(around)))
        foreign = [path for path in inside if set(self._owners([path])) - ours]
        return 2 * len(foreign) >= len(inside) > 0

    def _owners(self, paths: Iterable[str]) -> Iterable[str]:
        for path in paths:
            for line in _OWNERSHIP.finditer(header_of(self._folders.text(path) or "")):
                # Without the years, which differ from file to file.
                yield re.sub(r"[\W\d]+", "", line[0].lower())


def _doubtful_folders(folder: str) -> list[tuple[str, str]]:
    return [
        (parent, name)
        for parent, name in folders_down_to(folder)
        if name in (*_OUTPUT_NAMES, "Pods", "venv", "env")
        or _VENDOR.fullmatch(name)
        or _DEPENDENCIES.fullmatch(name)
    ]


def _is_copied_by_custom(parent: str, name: str, path: str) -> bool:
    """C and a web server's static files have no package manager, so libraries are copied in."""
    if _C_FILE.search(path):
        return "party" in name.lower() or (not parent and bool(_DEPENDENCIES.fullmatch(name)))
    is_served = _STATIC_FOLDER.search(parent) and _BROWSER_FILE.search(path)
    return bool(is_served and name.islower() and _VENDOR.fullmatch(name))
