"""Whether a subject is about upkeep, such as a test, the docs or the build, and not the product.

Products have documents, styles and tests of their own, so such a word is not enough. It must be
the noun that its phrase is about: "flaky login test" names a test, and "test runner" a runner.
All text is in lower case.
"""

import re

from defectscan.history.fixes import words
from defectscan.history.fixes.words import Phrases, whole_words

# These are no part of any product, so they count wherever they stand.
_TOOLS = whole_words(
    r"""mypy | pyright | phpstan | flake8 | ruff | pep.?8 | clippy | checkstyle | clang-tidy
    | sonar(?:qube|cloud)? | codespell | py(?:code|doc)style | -w[a-z-]+ | travis | appveyor
    | (?:java|k|go|rust|js|php)docs? | doxygen | flaky(?=.*test) | docs?\ fix(?:es)?
    | (?:review|pr)\ (?:comments?|feedback) | (?:merge|rebase)\ (?:conflict|error|issue)s?"""
)
_TESTS = r"(?:unit|e2e)?test(?:s|ing|.?cases?)? | test_\w+ | specs | ci"
_DOCS = r"documentation | readme(?:\.\w+)? | change.?log"
# These words add nothing to the noun before them: "test failures" are about tests.
_TROUBLE = r"errors? | fail\w+ | issues? | problems? | warnings? | break\w+ | mistakes?"
# A linter is upkeep where it is what was fixed. In a linter's own project it is also the product.
_LINTERS = r"\w*lint(?:s|ers?|ing)? | rubocop | detekt"
_TAIL = rf"""(?:\ (?:{_TROUBLE} | bugs? | suites? | setup | timing | races? | conditions? | names?
    | config\w* | scripts? | jobs? | files? | links? | references? | examples? | expectations?
    | violations? | offen[cs]es? | complaints? | findings?
    | headers? | years? | format\w* | indentation | comments? | again | \S*[\d_.]\S*))*$"""
# These nouns are upkeep whatever stands before them, as in "Android build". A phrase that opens
# with an activity, as "sharing docs" does, is about that activity. The plurals "tests" and "typos"
# never describe another noun, and all of CI is upkeep, so any words may follow those.
_UPKEEP_PHRASE = Phrases(
    rf"""^(?!(?!build)\w+ing\ docs)(?:.*[ /])?(?P<noun>
        {_TESTS} | {_DOCS} | unit\ test | docs | docstrings? | doc\ comments?
        | typos? | spelling | misspell\w* | wording | copyright | flakiness
        | builds? | cmake | makefile | pre-commit | {_LINTERS} | cod(?:e|ing)\ ?style
        | typings? | type[ -](?:hints?|annotations?|check\w*|warnings?)
        | ^compil(?:e|ation) | compil(?:e|er|ation)(?=\ (?:{_TROUBLE}))
        | (?:compiler?|analy[sz]er|saniti[sz]er|gcc|clang|msvc|deprecation|unused)
            \ (?:\S+\ )?warnings?
    )(?:{_TAIL}|(?:(?<=tests)|(?<=typos)|(?<=unit\ test)|(?<=\bci))[ /])"""
)
# Words that may stand before a noun and say nothing of what it is.
_FILLERS = r"""(?:(?:an? | the | some | more | few | two | \S*\d\S* | minor | small | bad | outdated
    | failing | flaky | broken | code | api | unit | integration | e2e | update | address
    | correct\w*)(?:\ |$))*"""
_ONLY_FILLERS = Phrases(_FILLERS)
# These nouns are upkeep only where the clause says no more: "Fix style", but not "Fix heading
# style" or "Fix style of a heading".
_UPKEEP_CLAUSE = Phrases(
    rf"""^{_FILLERS}(?P<noun>
        doc | (?:wrong\ |incorrect\ )?comments? | style | formatting | indentation | whitespaces?
        | nits? | cs | imports | naming | conflicts? | merge | rebase | types | warnings? | grammar
        | licen[sc]e | review | cosmetic | (?:(?<=broken\ )|dead\ )links?
    )(?:\ (?:{_TROUBLE}|violations?|headers?|years?|files?|rot))?(?:\ in\ (?:the\ )?\S+)?$"""
)
_TESTS_PHRASE = Phrases(rf"(?:^|\ )(?P<noun>{_TESTS}){_TAIL}")
_DOCS_PHRASE = Phrases(rf"(?P<noun>^in\ (?:the\ )?docs|{_DOCS}){_TAIL}")

_CLAUSE_END = re.compile(r"[,;.] | (?:and|&|\+) ")
# A noun phrase ends at a mark, or before a preposition or a verb.
_PHRASE_END = re.compile(
    r"""\ (?=(?:in|of|on|for|to|from|with|without|at|by|as|after|before|during|under|about|per
        |across|against|that|which|not|is|are|was|being|using|caus\w+|introduced|reported|found
        |related)\b)
    | \ ?(?:[:()\[\]]|\ -+>?\ )\ ?""",
    re.VERBOSE,
)
# A typo in code can be a bug. "Fix a typo that broke the login" is about the login.
_CAUSE = re.compile(r"\btypos?\b.*? (?:(?:that|which) (?:broke|breaks|cause.)|breaking|causing)\b")
_NO_WORDS = re.compile(r"\(\)|\([#!]?\d*\)|\[(?:ci skip|skip ci)\]")


def upkeep_fixed(text: str, has_fix_tag: bool) -> str:
    """For a subject that calls itself a fix: the upkeep that it fixes, or '' if it fixes a bug.

    "Fix flaky test" fixes upkeep. "Steady CI, and fix two races" and "Fix a typo and a crash"
    fix something else.
    """
    first, *others = _clauses(text)
    nouns = [_fixed_by(clause) for clause in others if _tells_of_a_fix(clause)]
    if has_fix_tag and not words.FIX_VERB.pattern.match(first):
        nouns.insert(0, _named_after_a_tag(first))
    elif _tells_of_a_fix(first) or words.SYMPTOM.find(first) or words.REMEDY.find(first):
        nouns.insert(0, _fixed_by(first))
    named = [noun for noun in nouns if noun is not None]
    if not named:
        # It does not say what it fixes, as in "Add a linter and fix".
        return upkeep_mentioned(text)
    return named[0] if all(named) else ""


def upkeep_mentioned(text: str) -> str:
    """For a subject that only hints at a bug: the first upkeep that any of its phrases names."""
    clauses = _clauses(text)
    phrases = [phrase for clause in clauses for phrase in _PHRASE_END.split(clause)]
    if any(map(words.GRAVE.find, clauses)):
        # A crash or a leak is a bug wherever it shows, unless that is a test.
        return _noun(_TESTS_PHRASE, *phrases)
    tool = _TOOLS.find(" ".join(clauses))
    return tool or _noun(_UPKEEP_PHRASE, *phrases) or _noun(_UPKEEP_CLAUSE, *clauses)


def is_upkeep_tag(tag: str) -> bool:
    # `unittest:` is as often a module of the product.
    noun = _TOOLS.find(tag) or _noun(_UPKEEP_PHRASE, tag)
    return noun not in ("", "unittest") and (noun == tag or " " in tag)


def _clauses(text: str) -> list[str]:
    """A name in quotes, or a condition such as "when ...", is left as the mere mark `_`."""
    text = words.ASIDE.pattern.sub(" _ ", _CAUSE.sub("", _NO_WORDS.sub("", text)))
    return _CLAUSE_END.split(" ".join(text.split()).strip(" .,"))


def _tells_of_a_fix(clause: str) -> bool:
    return bool(words.FIX.find(clause) or words.GRAVE.find(clause))


def _fixed_by(clause: str) -> str | None:
    """The upkeep that a clause fixes. It is '' for the product, and None if it names nothing."""
    before, *rest = words.FIX_VERB.pattern.split(clause, 1)
    before, after = (before.strip(), rest[0]) if rest else ("", before)
    # What is fixed follows the verb, or else stands before it, as in "Typing fixes for Windows".
    fixed, *others = _PHRASE_END.split(after)
    fixed = fixed.strip() or _PHRASE_END.split(before)[-1] or next(iter(others), "")
    if _ONLY_FILLERS.pattern.fullmatch(fixed):
        return None
    places = _places(others)
    return (
        _noun(_UPKEEP_PHRASE, fixed)
        or _noun(_UPKEEP_CLAUSE, after.strip() or before)
        or _noun(_TESTS_PHRASE, *places)
        or _noun(_DOCS_PHRASE, *places)
        or ("" if words.GRAVE.find(fixed) and "flaky" not in clause else _TOOLS.find(clause))
    )


def _named_after_a_tag(clause: str) -> str | None:
    """As `_fixed_by`, for what follows `fix:`.

    That is either the thing fixed, "fix: failing tests", or the remedy, "fix: keep old docs". A
    remedy's nouns are the product's.
    """
    first, *others = _PHRASE_END.split(clause.removeprefix(_ONLY_FILLERS.find(clause)))
    noun = _fixed_by(clause)
    if not noun or first.startswith(noun) or noun.startswith("typo") or words.SYMPTOM.find(first):
        return noun
    # Two words alone, as in "fix: login test", are a name and no sentence.
    names = [first] if first.count(" ") == 1 and not others else []
    return (
        _noun(_TESTS_PHRASE, *names, *_places(others))
        or _noun(_UPKEEP_CLAUSE, clause)
        or _TOOLS.find(clause)
    )


def _places(phrases: list[str]) -> list[str]:
    """Those that say where something was fixed. "In a test" rather says when a bug shows."""
    return [each for each in phrases if each.startswith("in ") and not each.startswith("in a ")]


def _noun(shape: Phrases, *texts: str) -> str:
    """The noun of the first text that has this shape, or ''."""
    return next((found["noun"] for found in map(shape.pattern.search, texts) if found), "")
