"""A scan as one HTML file that loads nothing and holds no source text."""

import base64
import hashlib
from importlib import resources

import jinja2

from defectscan.ranking.records import Scan
from defectscan.report.formats.text import printable
from defectscan.report.scan.html.data import page_data
from defectscan.report.scan.html.selection import figures, limits
from defectscan.report.scan.words import facts, headline
from defectscan.wording import counted, percent

# They become one script, so each comes after those that it builds on.
_SCRIPTS = "data elements address search table labels tiles shapes map panel main".split()


def scan_html(scan: Scan) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"printable": printable, "percent": percent, "counted": counted}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    style, script = _read("page.css"), "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    page = environment.from_string(_read("page.html")).render(
        scan=scan,
        headline=headline(scan),
        facts=facts(scan),
        limits=list(limits(scan)),
        figures=figures(scan),
        data=page_data(scan),
        style=style,
        script=script,
        policy=_policy(style, script),
    )
    return page + "\n"


def _read(name: str) -> str:
    return (resources.files(__name__) / "page" / name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """The browser runs these two alone, requests nothing, and turns no string into markup."""
    return (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
