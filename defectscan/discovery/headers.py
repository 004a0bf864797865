"""What a file's own text says: that a program wrote it, or packed it."""

import re

import webencodings

from defectscan.discovery.conventions import GENERATED, MINIFIED

# An API's whole description may stand before its generator's notice.
_HEAD_BYTES = 16_384
# Only what stands before the code counts: a generator holds the same words in its strings.
_HEADER = re.compile(
    r"""(?sx)
    (?: \s+ | <\?php | declare\(\w+=1\); | (?:package|namespace)\ [\w.\\]+;? | ["']use\ strict["'];?
      | (?://|\#|--|%|!)[^\n]* | /\*.*?(?:\*/|\Z) | \(\*.*?(?:\*\)|\Z) | <!--.*?(?:-->|\Z)
      | =begin.*?(?:\n=end|\Z) | r?\"\"\".*?(?:\"\"\"|\Z) | r?'''.*?(?:'''|\Z) )*+
    """
)
_WORTH_READING = ("generated", "antlr", "bison", "gperf", "object code", "do not edit")
_COMMENT_MARKS = re.compile(r"(?m)^(?:[^\w\n@<`]|<!--)+|[ \t*/#=\"'-]+$")
# A line that goes on in lower case belongs to the sentence before it.
_WRAPPED = re.compile(r"(?<=[\w,(])\n(?=[a-z])")
_SENTENCE_END = re.compile(r"\n|(?<=[.!;:]) +| -+>? ")

_GENERATED = r"(auto(matically|magically)?[- ]?|machine[- ])?@?generated\b(?!-)"
_THIS = r"(this|the(?=\ file\ \w+\ auto))"
_THIS_FILE = rf"{_THIS}\ ((source|header|\w+\ source)\ )?(file|source\ code|class|module|header)"
_GENERATORS = """antlr, openapi, open api, swagger, the swagger, django, cython, re2c, javacc
    , jjtree, jflex, cup, peg.js, peggy, jison, nearley, coffeescript, rescript, haxe, swig, jooq
    , the protocol buffer, protoc, the grpc, thrift, flex, gperf, ragel, lemon, sqlc, orval, nswag
    , datamodel-codegen, wayland-scanner, swiftgen, sourcery, flutterfire, purs, valac
    , https://openapi-generator, https://github.com/openapitools, https://github.com/swagger-api"""
_GENERATOR = "|".join(re.escape(name.strip()) for name in _GENERATORS.split(","))
# Any other generator's notice says where the code came from: a file, a command, a description of
# the code, or a tool that has a version or "gen" in its name.
_SOME_FILE = r"""["'`]*[\w./\\:-]+\w\.(?!(com|org|net|io|ai|dev)\b)[a-z]\w{0,9}(?![\w(]|\.\w)"""
_SOURCE = rf"""(running\ |the\ )?([\w@/.-]+\ ){{0,2}}?
    ( {_SOME_FILE} | [\w.]+/[\w/-]+(?![\w/.-]*\w\.\w) | `[^`]+` | [\w-]*gen(erate)?\b
    | (spec|specification|schema|grammar|compiler)\W*($|\ by\b|\ from\b)
    | [\w@/.-]+\ \(?(v|version\ )?\d+\.\d )"""
# Few files get as far as the next four, so `re` compiles them at first use and not at start-up.
# A sentence that starts like this is a generator's notice.
_NOTICE = rf"""(?ix)
      @generated\b(?!\ not) | <auto-?generated | (automatically|file\ is)\ @generated
    | {_THIS_FILE}\ (is|was|has\ been)\ {_GENERATED}
    | (this|the\ following)\ code\ (is|was|has\ been)\ (auto|machine)\w*[- ]?generated
    | this\ is\ (an?\ )?{_GENERATED}\ (source\ )?(file|code) | generated\ file\W*$
    | auto(matically)?[- ]?generated(\ by\b|\ (file|code)\b(?!\ \w+s\b)|\W*$)
    | ((this\ )?file\ )?generated\ automatically(\ (by|from)\b|\W*$)
    | (th(is|e)\ (following\ )?code\ (below\ )?(is|was)\ |code\ |file\ |parser\ |\S+\.c\ )?
      {_GENERATED}(\ from\ .+?|\ (on|at)\ .*?\d\S*)?\ (by|from|with|using)[: ]*(our\ )?
      (({_GENERATOR})\b|{_SOURCE})
    | ANTLR\ 3\.\S+\ \S+\.g\b | a\ bison\ parser,\ made\ by
    | a\ lexical\ scanner\ generated | \S+\ code\ produced\ by\ gperf
    | form\ (implementation\ )?generated\ from\ reading | (meta|resource)\ object\ code\b
    """
# These two make a notice only together, and each must speak of the file itself.
_SAYS_GENERATED = (
    rf"(?i)(^|(^|\bth(is|e) (\w+ )?)(file|code|class|module|this|contents?) "
    r"((is|was|are|has been) )?)"
    rf"{_GENERATED}"
    r"(?! (?!by|from|with|using|automatically|file|code|data|source|on|at|do|and|via)[a-z])"
    # Any other verb, such as "compiled" or "built", needs the name of a file after it.
    rf"|^(this file (is|was) )?(automatically )?(built|\w+ed) (by|from) {_SOME_FILE}"
)
_WARNS = r"""(?ix)
    \b(do\ not|don't|never|should\ not\ be)\ (manually\ |hand[- ])?(edit|modify|modifie|change)e?d?
    ( \s*($|[^\w\s]) | \ (it|by\ hand|manually|directly|or|unless|this\W*$)\b
    | \ (this|the)\ (file|code|class|line)\b | \ \S+\.\w+\ (manually|by\ hand) )
    | \bwill\ be\ (overwritten|lost)
    """
# A project's first files are often generated once, and are then the team's own.
_INVITES_EDITS = (
    r"(?i)feel free to (edit|modify|change)|safe to (edit|modify)|gradle '?init"
    r"|(edited|modified|maintained) (by hand|manually) (since|from|now)"
    r"|(has been|since|then) (modified|edited)\b|edit (it )?as you"
    r"|will not be (regenerated|overwritten)"
    # These write a project's first files.
    r"|'django-admin|(?:by|using|with) (angular cli|cookiecutter|yeoman|generator-|create-)"
    # What a language model wrote is maintained like any other code.
    r"|(?:by|using|with) (\w+ )?(\w*gpt|claude|copilot|gemini|ai)\b"
)
_ONLY_IN_PART = re.compile(r"(?i)\b(part|half|bottom|rest|section) of this file\b")
# On a class. With no arguments it is Lombok's, which teams add to keep code out of coverage.
_JAVA_ANNOTATION = re.compile(r"(?m)^@((javax|jakarta)\.annotation\.(processing\.)?)?Generated\(")
# Automake copies in scripts of such common names as `compile` and `missing`, each with this line.
_AUTOMAKE_SCRIPT = re.compile(r"(?m)^scriptversion=\d{4}-\d\d-\d\d\.\d\d;? +# UTC")
# `flutter gen-l10n` writes no notice, but always this line and a class of localizations.
_FLUTTER_TRANSLATIONS = re.compile(
    r"(?m)^// ignore_for_file: type=lint\s+/// (Callers can lookup localized|The translations for)"
)

_SCRIPT = re.compile(r"(?i)\.[cm]?js$")
_MINIFIED_LINE_BYTES = 250


def kind_by_content(path: str, data: bytes) -> str | None:
    """Whether a machine wrote this file, by its header and the length of its lines."""
    head = webencodings.decode(data[:_HEAD_BYTES], "utf-8")[0]
    header = header_of(head)
    # Django starts a migration for you and writes no function, so any in it is the team's own.
    if "Generated by Django" in header and b"\ndef " in data:
        return None
    if _has_notice(header) or ("Generated(" in head and _JAVA_ANNOTATION.search(head)):
        return GENERATED
    if head.startswith("#!") and _AUTOMAKE_SCRIPT.search(head):
        return GENERATED
    if path.endswith(".dart") and _FLUTTER_TRANSLATIONS.search(head):
        return GENERATED
    return MINIFIED if _SCRIPT.search(path) and _is_minified(data) else None


def header_of(text: str) -> str:
    """The comments before the code."""
    head = text[:_HEAD_BYTES]
    header = _HEADER.match(re.sub(r"\r\n?", "\n", head) if "\r" in head else head)
    return header[0] if header else ""


def _has_notice(header: str) -> bool:
    lowered = header.lower()
    if not any(word in lowered for word in _WORTH_READING):
        return False
    if _ONLY_IN_PART.search(header) and "@generated" not in header:
        return False
    # A generator's own description may quote the notice that it writes.
    unquoted = re.sub(r'(?i)(?<=\w )"[^"\n]*generated[^"\n]*"', "", header)
    lines = _COMMENT_MARKS.sub("", re.sub(r"(?i)(generated by): +", r"\1 ", unquoted))
    sentences = _SENTENCE_END.split(_WRAPPED.sub(" ", lines))
    if all(any(re.search(half, each) for each in sentences) for half in (_WARNS, _SAYS_GENERATED)):
        return True
    # Joining may have buried a notice in lower case under the line before it.
    starts = [*sentences, *(line for line in lines.split("\n") if line.startswith("automatically"))]
    return any(re.match(_NOTICE, each) for each in starts) and not re.search(_INVITES_EDITS, header)


def _is_minified(data: bytes) -> bool:
    lines = max(data.count(b"\n"), data.count(b"\r")) + 2
    # One embedded image makes the lines long too, but it holds no statements.
    return len(data) > _MINIFIED_LINE_BYTES * lines and sum(map(data.count, b";,{")) > 5 * lines
