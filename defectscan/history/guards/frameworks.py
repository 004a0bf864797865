"""How the usual test frameworks of each language name, group and skip a test.

These are patterns and no parsers, since `fixes list` reads thousands of old versions of test files.
A pattern of a head is matched after a line's indentation, and its name is its last group.
"""

from typing import NamedTuple

from defectscan.metrics.languages import language_of

# Comments and strings. Whatever starts with / or # is a comment.
_LINE_STRING = r""" "(?:[^"\\\n]++|\\[\s\S])*+" | '(?:[^'\\\n]++|\\[\s\S])*+' """
_LONG_STRING = r""" "(?:[^"\\]++|\\[\s\S])*+" """
_LONG_SINGLE_QUOTES = r""" '(?:[^'\\]++|\\[\s\S])*+' """
_TRIPLE_QUOTES = r""" "{3}[\s\S]*?"{3,} | '''[\s\S]*?'''+ """
_SLASHES = r" //.* | /\*[\s\S]*?\*/ "
_HASH = r" \#(?<![^\s;]\#)(?![\[{]).* "
_HEREDOC = r""" <<<?[-~]?['"]?(?P<end>[A-Z_][A-Z_\d]*+)['"]?.*\n(?:.*\n)*?[ \t]*(?P=end)\b """
_SCRIPT_TEXT = r""" `(?:[^`\\]++|\\[\s\S])*+` | [(,=:][ ]?/(?![/*])(?:[^/\\\n]++|\\.)++/ """
_RAW_CPP = r""" R"(?P<end>\w*)\([\s\S]*?\)(?P=end)" """
_RAW_SWIFT = r""" (?<=\#)"{3}[\s\S]*?\n[ \t]*"{3}\# | (?<=\#)".*"\# """
_RAW_RUST = r""" r(?P<end>\#*)"[\s\S]*?"(?P=end) | '(?:[^'\\\n]|\\.)' """

_TITLE = r""" (?: "((?:[^"\\\n]|\\.)++)" | '((?:[^'\\\n]|\\.)++)' | `([^`\n]++)` ) """
_PLAIN_TITLE = r""" "((?:[^"\\\n]|\\.)++)" """
_CALL = rf" (?:\.\w++)*+ (?: \s*\(\s* | [ ]+ ) {_TITLE}"
# As in `it.each([...])("name"`.
_TABLE_CALL = (
    r" (?:\.\w++)*? \.(?:each|for|skipIf|runIf|if)\b (?s:.{0,20000}?) [)`](?:\.\w+)*\(\s*" + _TITLE
)
# Playwright's groups and hooks start like a test, as in `test.describe("name"`.
_IT = r""" (?:await[ ])? (?:Deno\.|t\.|QUnit\.)? [xf]?(?:it|test|specify|scenario|testWidgets)
    (?!\.(?:describe|step|before|after)) """
# As in `test(row.title, () => {`, in a loop over a table.
_NAMED_BY_A_VALUE = r" (?:it|test)\(\s* ([\w.]++), \s*(?:async|function|\() "
_DESCRIBE = (
    r" (?:RSpec\.|test\.)? [xf]?(?:describe|context|suite|group|feature|shared_examples\w*) "
)
_CLASS = r" (?:\w++[ ])*? (?:class|object|struct|extension|mod)[ ] (?:[\w:]+::)?(\w++)"
# Annotations may stand on the line of the function that they mark.
_ARGUMENTS = r" \( (?: [^()\n]++ | \([^()\n]*+\) )*+ \) "
_ANNOTATIONS = rf" (?: (?: @[\w.]++(?:{_ARGUMENTS})? | \#?\[.*?\](?=[ ]\w|[ ]?\#?\[) ) [ ]*+ )*+ "
_TYPED_HEAD = rf"""{_ANNOTATIONS} (?:\w++[ ])*? (?:<[^(\n]*>[ ])?
    (?: void | (?:Value)?Task | \w+<Dynamic\w+> | public[ ](?:async[ ])?[^\s(]++ )
    [ ](\w++) (?:<[^(\n]*>)? \s*\("""
_JVM_MARK = r"@(?:[\w.]+\.)?(?:\w*Test|TestFactory|TestTemplate|Theory|Property)\b"


class Frameworks(NamedTuple):
    """The patterns of one language, in verbose mode."""

    # Comments and strings, in which nothing is a test.
    hidden: str
    tests: tuple[str, ...]
    groups: tuple[str, ...] = ()
    # It is sought in a test's head and annotations, and in the outermost statements of its body.
    skip: str = r"^\s*(?:xit|pending)\b | @tag[ ]:skip"
    # A function with the first pattern for its head is a test if the second is in its annotations.
    marked: tuple[str, str] | None = None
    # A file of source is searched for tests only if it holds these bytes.
    inline: bytes | None = None
    # Whether a `def` may stand in another, where no runner collects it.
    nests_functions: bool = False


_PYTHON = Frameworks(
    f"{_TRIPLE_QUOTES} | {_LINE_STRING} | \\#.*",
    (r"(?:async[ ])? def[ ] (test\w*+)",),
    (r"class[ ] (?=\w*Test|.*\(.*Test) (\w++)",),
    r"""@[\w.]*\b(?: skip\b | (?i:skipif)\(\s*True | expectedFailure
                   | xfail\b(?!\(\s*(?!reason|strict)\w) )
    | ^\s*(?: pytest\.(?:skip|xfail)\( | self\.skipTest\( | raise[ ][\w.]*SkipTest
            | pytestmark\b.*\.skip\b )""",
    inline=b"(unittest.TestCase)",
    nests_functions=True,
)
_SCRIPT = Frameworks(
    f"{_SLASHES} | {_LINE_STRING} | {_SCRIPT_TEXT}",
    (_IT + _TABLE_CALL, _IT + _CALL, _NAMED_BY_A_VALUE, r"\w*[tT]ester\w*\.run\(\s*" + _TITLE),
    (_DESCRIBE + _TABLE_CALL, _DESCRIBE + _CALL),
    r"""^\s*(?:x(?:it|test|describe|context|specify)\b
             | (?:it|test|describe|context|suite|this|t|ctx)(?:\.\w+)*?
               \.(?:skip|todo|fixme|fails|failing)\b(?!\(\s*\w) )
    | \{\s*skip:\s*(?:true|['"])""",
    inline=b"import.meta.vitest",
)
# The rest of a head in C. A declaration has no body.
_TO_BODY = r"[^;{]{0,200}+ \{"
_C = Frameworks(
    f"{_SLASHES} | {_RAW_CPP} | {_LINE_STRING}",
    (
        # GoogleTest, Boost, Check, Criterion and the like. The name is the last or the first word.
        r"(?:TYPED_|Z)?(?:TEST|Test)(?:_[FP])? \s*\(\s* \w++,\s* (\w++) " + _TO_BODY,
        r"(?!INSTANTIATE) (?:[A-Z]+_)*?TEST(?:_[A-Z]+)* (?<!_SUITE) \s*\(\s* (\w++) " + _TO_BODY,
        rf"(?!INSTANTIATE) (?:\w*TEST_CASE\w*|SCENARIO) \s*\( [^\"\n]*+ {_PLAIN_TITLE}",
        r"(?:static[ ])? (?:void|int|bool)\s (?:\w+::)? (test\w++|\w+_test)\s*\( " + _TO_BODY,
    ),
    skip=r"""\bDISABLED_ | \[\.[\]\w] | doctest::skip\(\) | ::disabled\(\)
    | ^\s*(?:GTEST_SKIP|RETURN_SKIP|SKIP|QSKIP|TEST_IGNORE\w*|skip)\(""",
    inline=b"TEST_CASE(",
)
_JAVA = Frameworks(
    f"{_SLASHES} | {_TRIPLE_QUOTES} | {_LINE_STRING}",
    (rf"def[ ] {_TITLE} \s*\(",),
    (_ANNOTATIONS + _CLASS,),
    r"@(?:[\w.]+\.)?(?:Disabled|Ignore)\b | enabled\s*=\s*false",
    (_TYPED_HEAD, _JVM_MARK),
)
_KOTLIN = _JAVA._replace(
    tests=(rf"x?(?:it|test|should|[tT]hen|expect|scenario) {_CALL}", _PLAIN_TITLE + r"[ ]*\{"),
    groups=(
        _ANNOTATIONS + _CLASS,
        _DESCRIBE + _CALL,
        rf"x?`?(?:[gG]iven|[wW]hen)`? {_CALL}",
        _PLAIN_TITLE + r"[ ](?:-|should|[wW]hen)[ ]\{",
    ),
    skip=rf"""{_JAVA.skip} | ^\s*x(?:it|test|should|describe|context)\b | ^\s*(?:\w+\()?"!""",
    marked=(_ANNOTATIONS + r"(?:\w++[ ])*? fun[ ] (?:`([^`\n]++)`|(\w++))", _JVM_MARK),
)
_SCALA = _JAVA._replace(
    tests=(
        rf"(?:test|it|they|ignore|property|[sS]cenario|test[A-Z]\w*|\w+\.test) \s*\(\s* s?{_TITLE}",
        rf"""(?:(?:it|they|ignore|"[^"\n]*+")[ ](?:should|must|can)[ ])? {_PLAIN_TITLE}
            [ ]*(?:taggedAs[^{{\n]*?)? (?:in\b|ignore\b|>>|-[ ]\{{)""",
    ),
    groups=(_CLASS, _DESCRIBE + _CALL, _PLAIN_TITLE + r"[ ](?:should|must|can|when)[ ]\{"),
    skip=r"""@Ignore\b | ^\s*(?:ignore|pending|skipped)\b | "[ ]ignore\b | "\.ignore\b""",
    marked=(_ANNOTATIONS + r"def[ ] (?:`([^`\n]++)`|(\w++))", _JVM_MARK),
)
_CSHARP = Frameworks(
    rf"""{_SLASHES} | {_TRIPLE_QUOTES} | @\$?"(?:[^"]++|"")*+" | {_LINE_STRING}""",
    (),
    (_ANNOTATIONS + _CLASS,),
    r"\bSkip\s*= | [\[,]\s*(?:Ignore|Explicit)\b | ^\s*Assert\.(?:Ignore|Skip)\(",
    (_TYPED_HEAD, r"[\[,]\s*(?:[\w.]+\.)?\w*(?:Fact|Theory|Test|TestCase\w*|TestMethod)\b"),
)
_GO = Frameworks(
    f"{_SLASHES} | `[^`]*+` | {_LINE_STRING}",
    (
        r"func[ ] (?:\([^)\n]*\)[ ])? ((?:Test(?!Main\b)|Fuzz|Example)(?![a-z])\w*+)\(",
        rf"[FPX]?(?:It|Specify|DescribeTable) {_CALL}",
    ),
    (rf"(?:var[ ]_[ ]=[ ])? [FPX]?(?:Describe|Context|When) {_CALL}",),
    r"^\s*(?: (?:\w+(?:\.T\(\))?\.)?Skip(?:f|Now)?\( | [PX](?:It|Describe|Context)\b )",
)
_RUST = Frameworks(
    f"{_SLASHES} | {_RAW_RUST} | {_LONG_STRING}",
    (),
    (_CLASS.replace("class|object|struct|extension|", "") + r"[ ]*\{",),
    r"\#\[ignore\b",
    (
        _ANNOTATIONS + r"(?:pub\S*[ ])? (?:async[ ])? fn[ ] (\w++)",
        r"\#\[(?:\w+::)*(?:\w*test|test_case|quickcheck)\b",
    ),
    inline=b"test",
)
_RUBY = Frameworks(
    f"{_HASH} | {_HEREDOC} | {_LINE_STRING}",
    (
        r"def[ ] (test_\w++)",
        r"[xf]?(?:it|its|test|specify|scenario|example|should|skip|pending)"
        + _CALL
        + r".*(?:do|\{|\\|,)",
    ),
    (_DESCRIBE + _CALL, _DESCRIBE + r"[ (] ([\w:]++)", _CLASS),
    r"""^\s*(?: x(?:it|specify|describe|context|scenario|example)\b
              | (?:skip|pending|omit)\b(?!.*\b(?:if|unless)[ ][^'"]*$) )
    | ,[ ](?::skip\b|(?:skip|pending):)""",
)
_PHP = Frameworks(
    f"{_SLASHES} | {_HASH} | {_HEREDOC} | {_LONG_STRING} | {_LONG_SINGLE_QUOTES}",
    (r"(?:final[ ])?(?:public[ ])? function[ ] (test\w++)", _IT + _CALL),
    (_CLASS, _DESCRIBE + _CALL),
    r"^\s*(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete) | ->(?:skip|todo)\(",
    (_ANNOTATIONS + r"(?:public[ ])? function[ ] (\w++)", r"[\[\\,][ ]?Test\b(?!\w) | @test\b"),
)
_SWIFT = Frameworks(
    f"{_SLASHES} | {_RAW_SWIFT} | {_TRIPLE_QUOTES} | {_LINE_STRING}",
    (_ANNOTATIONS + r"(?:public[ ])? func[ ] (test\w++)\(\)", r"[xf]?it" + _CALL),
    (_ANNOTATIONS + _CLASS, _DESCRIBE + _CALL),
    r"\.disabled\((?!if) | ^\s*(?:throw[ ]XCTSkip\( | try[ ]XCTSkipIf\(true | x(?:it|describe)\b)",
    (_ANNOTATIONS + r"(?:\w++[ ])*? func[ ] (?:`([^`\n]++)`|(\w++))", r"@Test\b"),
)
_DART = Frameworks(
    f"{_SLASHES} | {_TRIPLE_QUOTES} | {_LINE_STRING}",
    (rf"(?:test\w*|\w+Test) (?:<.*>)? \(\s* r?{_TITLE}", _NAMED_BY_A_VALUE),
    (_DESCRIBE + _CALL,),
    r"""\bskip:\s*(?:true|['"]) | @Skip\b""",
)
_SHELL = Frameworks(
    f"{_HASH} | {_HEREDOC} | {_LINE_STRING}",
    (
        rf"(?:@test|It|test_expect_\w+)[ ]+ {_TITLE}",
        r"(?:function[ ]+)? (test[\w:-]++) [ ]*(?:\(\)|\{)",
    ),
    (rf"(?:Describe|Context)[ ]+ {_TITLE}",),
    r"^\s*(?:skip|Skip|startSkipping)\b(?![ ]if)",
)
# Lua, Elixir, Tcl, Zig and others mostly name a test as `test "name"` or `it("name"`.
_OTHER = Frameworks(
    f"{_HASH} | {_LINE_STRING}",
    (_IT + _CALL, r"test[ ]+ \{([^{}\n]++)\}"),
    (_DESCRIBE + _CALL,),
)

_BY_LANGUAGE = {
    **dict.fromkeys(("JavaScript", "TypeScript"), _SCRIPT),
    **dict.fromkeys(("C", "C++", "C/C++"), _C),
    **dict.fromkeys(("Java", "Groovy"), _JAVA),
    "Python": _PYTHON,
    "Kotlin": _KOTLIN,
    "Scala": _SCALA,
    "C#": _CSHARP,
    "Go": _GO,
    "Rust": _RUST,
    "Ruby": _RUBY,
    "PHP": _PHP,
    "Swift": _SWIFT,
    "Dart": _DART,
    "Shell": _SHELL,
    "Zig": _OTHER._replace(inline=b'test "'),
}
# JUnit 3 knows a test by its name alone.
_JUNIT_3 = _JAVA._replace(tests=(r"public[ ]void[ ] (test\w*+)\(\)",))


def frameworks_of(path: str, text: str = "") -> Frameworks | None:
    """None for a file that is no source. A script without a suffix is taken for the shell's."""
    if language := language_of(path):
        found = _BY_LANGUAGE.get(language.name, _OTHER)
        return _JUNIT_3 if found is _JAVA and "TestCase" in text and "@Test" not in text else found
    return _SHELL if path.endswith(".bats") or "." not in path.rpartition("/")[2] else None
