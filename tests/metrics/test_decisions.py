"""What decides and what only looks like it. Each v(g) is counted by hand."""

import pytest

# A switch of three arms whose first may have a guard, and how that guard is spelled.
SWITCHES = {
    "dart": ("f() => switch (a) { B() %s => 1, C() => 2, %s => 3 };", "when d", "D()", "_"),
    "java": (
        "class A { int f() { return switch (a) { case B b %s -> 1; case C c -> 2; %s -> 3; }; } }",
        "when b.d",
        "case D d",
        "default",
    ),
    "cs": (
        "class A { int f() => a switch { B b %s => 1, C => 2, %s => 3 }; }",
        "when b.d",
        "D",
        "_",
    ),
    "kt": ("fun f() = when (a) { is B %s -> 1; is C -> 2; %s -> 3 }", "if a.d", "is D", "else"),
    "rs": ("fn f() { match a { B(b) %s => 1, C => 2, %s => 3 } }", "if b.d", "D", "_"),
    "rb": (
        "def f\ncase a\nin B %s then 1\nin C then 2\n%s 3\nend\nend",
        "if d",
        "in D then",
        "else",
    ),
    "scala": (
        "def f() = a match {\n case B %s => 1\n case C => 2\n case %s => 3\n}",
        "if d",
        "D",
        "_",
    ),
    "swift": (
        "func f() {\n switch a {\n case .b %s: g()\n case .c: g()\n %s: g()\n }\n}",
        "where d",
        "case .d",
        "default",
    ),
}


@pytest.mark.parametrize("suffix", SWITCHES)
def test_three_arms_that_cover_everything_add_two_and_a_guard_adds_one(counts, suffix):
    text, guard, last_arm, catch_all = SWITCHES[suffix]
    for last in (last_arm, catch_all):
        assert counts(suffix, text % ("", last))[0] == 3
        assert counts(suffix, text % (guard, last))[0] == 4


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("php", "<?php function f() { return match ($a) { 1 => 1, 2 => 2, 3 => 3 }; }", 3),
        ("java", "class A { void f() { switch (a) { case B -> g(); case C -> g(); } } }", 3),
        ("java", "class A { void f() { switch (a) { case when: g(when); } } }", 2),
        ("cs", "class A { void f() { switch (a) { case B b when b.c: break; } } }", 3),
        ("dart", "f() { switch (a) { case 1: g(); case int b: g(); case var c: g(); } }", 3),
        ("sh", "f() { case $1 in up) g ;; down) g ;; *) g ;; esac; }", 3),
        ("sh", "f() { case $1 in up) g ;; '*') g ;; *.c) g ;; esac; }", 4),
        ("py", "def f():\n match a:\n  case 1 if b: g()\n  case 2: g()", 3),
    ],
)
def test_other_switches(counts, suffix, text, expected):
    assert counts(suffix, text)[0] == expected


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("swift", "func f(a: Int?) -> Int { a?.b ?? c ?? 0 }"),
        ("dart", "int f(int? a) => a?.b ?? c ?? 0;"),
        ("cs", "class A { int F(int? a) => a?.b ?? c ?? 0; }"),
        ("ts", "function f(a?: number) { return a?.b ?? c ?? 0 }"),
        ("php", "<?php function f(?int $a) { return $a?->b ?? $c ?? 0; }"),
        ("kt", "fun f(a: Int?) = a?.b ?: c ?: 0"),
    ],
)
def test_each_fallback_for_a_missing_value_decides(counts, suffix, text):
    assert counts(suffix, text)[0] == 3


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        ("static_assert(A && B);", 0),
        ("bool n = noexcept(a && b);", 0),
        ("void *p = &&done;", 0),
        ("auto g = []<class T>(T a) requires A<T> && B<T> {};", 0),
        ("run([&](job&& a) mutable -> job&& { return a; });", 0),
        ("std::map<int, std::function<int(job&& a)>> all;", 0),
        ("std::vector<int>&& a(make()); std::string&& b(make());", 0),
        ("void (*p)(job&& a); void g(job&& a);", 0),
        ("ready && run(a); DEBUG && log(a);", 2),
        ("bool ok(a && b); (*p)(a && b); table[i](a && b);", 3),
        ("x = a < b && g(c && d) > e;", 2),
        ("x = Ready && g(a);", 1),
        ("x = a && [&] { return b; }();", 1),
        ("x = requires && p->requires && b;", 2),
    ],
)
def test_only_an_and_that_runs_decides_in_cpp(counts, body, decisions):
    assert counts("cpp", f"void f() {{ {body} }}")[0] == 1 + decisions


@pytest.mark.parametrize(
    "code",
    [
        "if a { g() } else if b && c { for d in e { if d { break } } } else { h() }",
        "match a { B(b) if b => { if c { g() } } C => 2, _ => 3 }",
        "while let Some(B { b }) = a.next() { let Some(c) = b else { continue }; }",
        "g(|| a, move || b? || c, &&d)",
    ],
)
def test_code_in_a_rust_macro_counts_as_it_does_outside(measured, code):
    plain, wrapped = (
        measured("rs", f"fn f() {{ {body} }}").functions[0] for body in (code, f"m! {{ {code} }}")
    )
    assert (wrapped.counts[0], wrapped.tangle) == (plain.counts[0], plain.tangle)
    assert plain.counts[0] > 1


@pytest.mark.parametrize(
    ("body", "decisions"),
    [
        ("tokio::select! { _ = a => { if b { g() } } c = d => h(), }", 2),
        ("assert!(matches!(a, B(b) if b > 1));", 1),
        ("quote! { if a { b } }; m!(quote!(if a { b }));", 0),
        ("m! { impl A for B {} 1 => 2, 3 => 4 }", 0),
    ],
)
def test_rust_macros_with_a_syntax_of_their_own(counts, body, decisions):
    assert counts("rs", f"fn f() {{ {body} }}")[0] == 1 + decisions


@pytest.mark.parametrize("suffix", ["jsx", "tsx"])
@pytest.mark.parametrize("prose", ["R&D, sales", "a && b", "Q&A <b>AT&T</b> &", "&amp; &=", "&|"])
def test_an_ampersand_in_jsx_is_text(counts, suffix, prose):
    text = f'function f() {{ return a && b ? <p id="?a&b">{prose}</p> : c & 1 }}'
    assert counts(suffix, text)[0] == 3


@pytest.mark.parametrize(
    ("first_line", "goes_on"),
    [
        ("a combine", True),
        ("g(a) orElse", True),
        ("a to b zip", True),
        ("a combine b", False),
        ("if (a) b", False),
        ("a.b", False),
    ],
)
def test_a_kotlin_line_goes_on_after_an_infix_function(measured, first_line, goes_on):
    function = measured("kts", f"fun f() = {first_line}\n  g(c)\n").functions[0]
    assert (function.name, function.end_line) == ("f", 2 if goes_on else 1)


def test_scalas_bodies_end_with_their_indentation(measured):
    text = (
        "trait A:\n  def abstractOne(a: Int): Int\n  def size =\n    def inner(b: Int) =\n"
        "      if b then 1\n      else 2\n    while c do g()\n  end size\n  val d = 1\n"
        "  def last(\n    e: Int\n  ): Int = try {\n    g()\n  } catch {\n    case _: E => 1\n  }\n"
    )
    rows = [
        (f.name, f.start_line, f.end_line, f.counts[0]) for f in measured("scala", text).functions
    ]
    assert rows == [("A.size", 3, 8, 2), ("A.size.inner", 4, 6, 2), ("A.last", 10, 16, 2)]
