"""Labels still find the Swift, Dart and Scala functions that 0.2.0 named and counted otherwise."""

import pytest

CODE = {
    "a.scala": """\
object A { def outer = { def inner(x: Int) = x + 1; 2 }
  object B { def half(x: Int) = x / 2 }
}
""",
    "a.swift": """\
struct A { var n: Int { get { m } set { m = newValue } }
  func `default`() { reset() }
}
""",
    "a.dart": """\
class A {
  T get<T>(int i) => items[i];
  void operator []=(int i, int v) { items[i] = v; }
}
""",
}
# As `label add` of 0.2.0 wrote it.
LABELS = """\
path,function,label,commit,source,fingerprint
a.scala,half,clean,,user,v8:e740f9ee 7a6676a5:1.1.1.1.0.0.0.5.4.5.5
a.swift,set,clean,,user,v8:08ea705f 772e79e5:1.1.1.1.0.0.0.4.7.7.8
a.swift,`default`,clean,,user,v8:c258c82f 1af70eda:1.1.1.1.0.0.0.3.2.4.2
a.dart,A::get<T>,clean,,user,v8:7a567ad2 4133f9b9:1.1.1.1.0.0.0.6.5.6.7
a.dart,A::operator [ ] =,clean,,user,v8:5203f20b ac79da4b:1.1.1.1.0.0.0.7.5.9.8
"""


@pytest.mark.parametrize("has_fingerprints", [True, False])
def test_each_label_shows_on_its_function(folder, has_fingerprints):
    rows = [row.split(",")[: None if has_fingerprints else 3] for row in LABELS.splitlines()]
    folder.write({**CODE, ".defectscan/labels.csv": "\n".join(map(",".join, rows))})
    files = folder.run("scan", "--format", "json").json["files"]
    labelled = {f["name"] for file in files for f in file["functions"] if f["label"]}
    assert labelled == {"A.B.half", "A.n.set", "A.default", "A.get", "A.operator []="}
