"""A line of source is shown as it is written, but for its strings."""

import pytest

from defectscan.change.tokens import read_tokens
from defectscan.history.verdicts.excerpts import excerpt
from defectscan.metrics.languages import language_of


@pytest.mark.parametrize(
    ("suffix", "text", "shown"),
    [
        ("sh", "export KEY=s3cret; a=(s3cret)", 'export KEY="..."; a=("...")'),
        ("sh", "sql -p s3cret -ps3cret --force <<<s3cret", 'sql -p "..." "..." --force <<<"..."'),
        ("sh", 'echo "a $(b s3cret)" 2>&1 | wc -l', 'echo "..." 2>&1 | wc -l'),
        ("sh", "[[ $b -gt 3 ]] && n=$((n + 1)) m=`date`", None),
        ("sh", "case $1 in 1) run ;; *) x=$(usage) ;; esac", None),
        ("swift", 'print("\\(g("s3cret")) \\(x)"); use(x)', 'print("..."); use(x)'),
        ("dart", "var a = g('$b ${c('s3cret')}', b);", 'var a = g("...", b);'),
        ("scala", 'val a = g(s"$b ${c}") + b', 'val a = g(s"...") + b'),
        ("py", 'ok = a == "" or a == "b"', 'ok = a == "" or a == "..."'),
        ("cpp", '#define K R"({"key": "s3cret"})"', '#define K R"..."'),
        ("svelte", "<p>it's <a b='s3cret'>", ""),
        ("vue", "<template><a b='s3cret\ns3cret'></template>", ""),
        ("go", 'var ok = a != ""', None),
        ("scala", "def f =\n  a()\n  b - 1", None),
    ],
)
def test_a_line_keeps_its_code_and_loses_its_strings(suffix, text, shown):
    language = language_of(f"a.{suffix}")
    found = excerpt(text.split("\n"), read_tokens(text.encode(), language), [1, 2, 3], language)
    assert "\n".join(found.lines) == (text if shown is None else shown)
