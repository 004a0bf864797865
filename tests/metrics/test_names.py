"""No name holds a literal, a closure's name is short, and the longer spelling still matches."""

import random

import pytest

from defectscan.records import TOP_LEVEL


def only(measurement):
    (function,) = (row for row in measurement.functions if row.name != TOP_LEVEL)
    return function


# The last column is what 83d522e called the function, and so what a stored label says.
@pytest.mark.parametrize(
    ("suffix", "text", "name", "stored"),
    [
        ("js", "open('a?k=KEY').onload = () => {}", "onload", "open('a?k=KEY').onload"),
        ("js", "cache['KEY'] = function () {}", "cache[...]", "cache['KEY']"),
        ("js", "this.pins[4711].check = () => {}", "pins[...].check", "pins[4711].check"),
        ("js", "a[`KEY${b}`] = () => {}", "a[...]", "a[`KEY${b}`]"),
        ("js", "/KEY/.test = () => {}", "test", "/KEY/.test"),
        ("ts", "const a = { 'KEY': { b() {} } }", "a.<literal>.b", "a.KEY.b"),
        ("ts", "class A { 'KEY'() {} }", "A.<literal>", "A.KEY"),
        ("ts", "class A { ['KEY'] = () => {} }", "A.<literal>", "A.['KEY']"),
        ("js", "a = { 'default': { b() {} } }", "a.b", "a.b"),
        ("js", "handlers[kind] = () => {}", "handlers[kind]", "handlers[kind]"),
        ("php", "<?php $this->to['a->KEY'] = function () {};", "to[...]", "KEY']"),
        ("php", "<?php $a = ['KEY' => function () {}];", "<literal>", "KEY"),
        ("go", 'package p\nvar a = M{"KEY": func() {}}', "<literal>", "KEY"),
        ("go", "package p\nvar a = M{`KEY`: func() {}}", "<literal>", "`KEY`"),
        ("cpp", 'ROUTE(get, R"(a"KEY)") { f(); }', "ROUTE(get,<literal>)", 'ROUTE(get,R"(a"KEY)")'),
        ("groovy", 'class A { def "KEY"() { f() } }', "A::<literal>", 'A::"KEY"'),
        ("erl", "'KEY'(A) -> A.", "<literal>", "'KEY'"),
        ("c", "int PREFIX(scan)(int a) { f(); }", "scan", "PREFIX"),
        ("c", "int scan OF((int a)) { f(); }", "scan", "OF"),
        ("cpp", "int A::PREFIX(scan)(int a) { f(); }", "A::scan", "A::PREFIX"),
        ("pkb", 'CREATE PROCEDURE "Pay" IS BEGIN a; END;', "Pay", '"Pay"'),
        ("lua", "function Door:open()\nend", "Door.open", "Door"),
        ("cpp", 'long operator""_km(long a) { f(); }', 'operator""_km', 'operator""_km'),
        ("kt", "fun `isn't 'a'`() {}", "isn't 'a'", "isn't 'a'"),
    ],
)
def test_a_name_holds_no_literal_and_answers_to_the_stored_one(
    measured, suffix, text, name, stored
):
    function = only(measured(suffix, text))
    assert function.name == name
    assert function.answers_to(stored) and function.answers_to(name)
    assert not function.answers_to(stored + "s")


@pytest.mark.parametrize(
    ("suffix", "text", "name"),
    [
        ("groovy", "class A { def '''KEY'''() { f() } }", "A::<literal>"),
        ("groovy", r"class A { def 'it\'s KEY'() { f() } }", "A::<literal>"),
        ("erl", r"'it\'s KEY'(A) -> A.", "<literal>"),
        ("rs", 'impl T for m!(r#"a"KEY"#) { fn f() {} }', "m!(<literal>)::f"),
    ],
)
def test_a_quote_within_a_literal_does_not_end_it(measured, suffix, text, name):
    assert only(measured(suffix, text)).name == name


def test_no_target_of_javascript_lets_a_literal_through(measured):
    chance = random.Random(0)
    literals = ["'KEY'", '"a.KEY.b"', "`KEY`", "/KEY/", "4711", f"'{'KEY' * 40}'"]
    steps = [".b", "[%s]", "(%s).c", "[d + %s]", "[d(%s)]", ".e`KEY`.f"]
    for _ in range(200):
        path = "".join(chance.choices(steps, k=chance.randint(1, 4)))
        target = chance.choice(("a", "this", "(%s)", "new A(%s)")) + path
        target = target.replace("%s", chance.choice(literals))
        value = chance.choice(("() => {}", "{ m() {} }", "class { m() {} }", "wrap(() => {})"))
        name = only(measured("js", f"{target} = {value}")).name
        assert "KEY" not in name and "4711" not in name, target


def test_a_deep_closure_keeps_where_it_is_and_what_it_is(measured):
    text = "function drain() {" + "a.then(() => {" * 9 + "a.map(() => {})" + "})" * 9 + "}"
    functions = measured("js", text).functions
    assert max(len(function.name) for function in functions) <= 80
    (deepest,) = (row for row in functions if row.name.endswith("...<map callback>"))
    assert deepest.name.startswith("drain.")
    assert deepest.answers_to("drain" + ".<then callback>" * 9 + ".<map callback>")


def test_a_methods_own_long_name_is_kept(measured):
    name = "rejects" + "AndAgain" * 12
    assert only(measured("java", f"class A {{ void {name}() {{}} }}")).name == f"A.{name}"
