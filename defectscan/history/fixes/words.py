"""The English by which a message tells a fix from other work. It is matched in lower case."""

import re
from functools import cached_property


class Phrases:
    """A verbose regular expression that is compiled at its first use: a cached scan needs none."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.VERBOSE | re.MULTILINE)

    def find(self, text: str) -> str:
        """The first phrase in `text`, or ''."""
        found = self.pattern.search(text)
        return found[0] if found else ""


def whole_words(words: str) -> Phrases:
    """Any of `words`, but not as part of a longer word, a path, an option or a dotted name."""
    return Phrases(rf"(?<![\w/.-])(?:{words})(?![\w/]|\.\w)")


# A tag stands before the subject proper: `fix:`, `[BUGFIX]`, an emoji or its code.
FIX_TAGS = frozenset(
    "fix,fixes,fixed,bug,bugfix,bug fix,bug-fix,hotfix,hot fix,security,security fix,"
    ":bug:,:ambulance:,:adhesive_bandage:,:lock:,🐛,🐞,🚑,🩹,🔒".split(",")
)
UPKEEP_TAGS = frozenset(
    """doc docs documentation readme changelog test tests testing ci chore style lint deps release
    typo typing example examples refactor cleanup tidy-up :memo: :recycle: :art: :pencil2:
    :white_check_mark: :green_heart: :rotating_light: :bookmark: :arrow_up:
    📝 ♻ 🎨 ✏ ✅ 💚 🚨 🔖 ⬆""".split()
)
OTHER_TAGS = UPKEEP_TAGS | {"feat", "feature", "enh", "improvement", "build", ":sparkles:", "✨"}

# After one of these, "fixed" means "constant": "Use a fixed seed".
_NO_ADJECTIVE = "".join(
    rf"(?<!\b{word}\ )" for word in "use uses used using set sets a the with to for of".split()
)
FIX = whole_words(
    rf"""(?:bug|hot|quick)?-?fix(?:es|ing)? | bugs?(?!\ report|\ track) | buggy | repair(?:s|ed)?
    | (?=fixed){_NO_ADJECTIVE}fixed(?![- ](?:size|length|width|point|rate|array|delay|window))
    """
)

# The word that is followed by what was fixed.
FIX_VERB = whole_words(
    r"""(?:bug\ ?|hot\ ?|quick)?-?fix(?:es|ed|ing)? | repair(?:s|ed)?
    | ^(?:correct|resolve)(?:s|e?d)?"""
)

# The id of a security advisory, or the subject that GitHub gives to the merge of its fix.
ADVISORY = whole_words(r"cve-\d+-\d+ | ghsa(?:-\w{4}){3} | ^merge\ commit\ from\ fork")

# These name a bug whatever else the subject mentions.
GRAVE = whole_words(
    r"""crash(?:es|ed|ing)?(?![- ](?:report|handler|log|dump|test|recovery))
    | regressions?(?![- ]test) | (?:mem)?leak(?:s|ed|ing)?(?!\ detect) | deadlock(?:s|ed)?
    | (?:over|under)flows?(?!\ menu|\ flag) | races?(?!\ detect) | racy | npes? | segfaults?
    | use.after.free | double.free | null.?(?:pointer|reference).?(?:exception|deref\w*)
    | null.deref\w* | segmentation\ fault | infinite\ (?:loop|recursion)s? | endless\ loop
    | off.by.one | hangs? | hanging(?!\ indent) | out.of.bounds? | (?:division|divide).by.zero
    | false[- ](?:positive|negative)s? | data\ loss | corrupt(?:s|ed|ion|ing)? | xss
    | undefined\ behaviou?r | panics | panicking | vulnerability(?!\ (?:scan|report|check|data))
    | security\ (?:hole|flaw|issue)s? | (?:sql|command|shell|header|code)\ injection | ssrf | redos
    | (?:path|directory)\ traversal | open\ redirect | privilege\ escalation
    """
)

# What is wrong, as the title of a ticket says it.
SYMPTOM = whole_words(
    r"""incorrect(?:ly)? | wrong(?:ly)? | broken? | improper(?:ly)? | erroneous(?:ly)? | spurious
    | mistakenly | accidental(?:ly)? | inadvertent(?:ly)? | unexpectedly | bogus | garbled
    | (?<!that\ )(?<!which\ )(?<!now\ )(?:
        fails | is\ failing | fail(?:ed|ing)?\ to | throws | threw | freezes | (?<!line\ )breaks
        | stuck | does\ ?n[o']?t | (?:is|are|was|were)(?:\ not|n't) | did\ ?n[o']?t | can\ ?not
        | can'?t | won't | (?:may|can|could)\ (?:cause|lose|fail|throw|block|leave) | causes
        | (?:is|are|gets?)\ (?:lost|ignored|missing) | disappears | shouldn't
        | should(?!\ be\ possible)
    )
    | unable\ to | not\ (?:work\w*|\w+(?<!th)ing) | no\ longer\ works? | has\ no\ effect
    | never\ \w+s | forever
    """
)
# Within a sentence, such words only say in which case the new code does something.
OPENING_SYMPTOM = Phrases(
    r"""^(?:\w+(?:exception|error) | error(?!\ on|\ if) | exception | failure | oom | problem)
    \ (?:in|on|when|while|with|during|if|after|at|thrown)\b
    """
)

# What was done about a bug.
REMEDY = whole_words(
    r"""correctly | properly | gracefully | correct(?:s|ed)? | us(?:e|es|ing)\ (?:the\ )?proper
    | (?:guard|protect)s?\ (?:\w+\ ){0,2}against | null.checks? | work.?around
    | ^(?:add(?:s|ed)?\ (?:a\ |the\ )?)?missing(?!-)
    | ^(?:prevent|ensure|catch|handle|restore|respect|honou?r|preserve|escape|invalidate)(?:s|e?d)?
    | ^make\ sure | ^make\ (?:\S+\ ){1,3}work | again(?=$|\ after)
    | ^(?:don'?t|do\ not)\ (?:fail|throw|raise|panic|error|lose|swallow|ignore|assume|overwrite
        |block|drop|mutate|break|allow|close|reset|override|\w+(?=.*\ (?:when|if|twice)\b))
    | (?:avoid|prevent|suppress|swallow|resolve)\w*\ (?:\S+\ ){0,3}?
        `{0,2}(?:\w*(?:error|exception)s?|failures?|panic)
    """
)

# These words are too common to count alone. They count in a change that closes a ticket.
CAUTION = whole_words(
    r"""^(?:don'?t | do\ not | avoid | only | always | never | ignore | skip | check | validate
        | reset | clear | close | keep | stop | reject)
    | when | invalid | empty | null | unknown | twice | errors? | exceptions? | fail\w* | missing
    """
)

# A subject that opens with one of these adds or tidies something, or is a user's story. Words such
# as "wrong" or "crash" that follow then describe the new work.
OTHER_WORK = Phrases(
    r"""^(?:add(?:s|ed|ing)?(?!\w*\ (?:a\ |the\ )?(?:missing|null.check|work.?around|fix\b))
    | (?:implement|support|document|refactor|bump|clean|test|allow|extract)(?:s|ed|ing|up)?
    | (?:introduc|creat|renam|deprecat|upgrad|optimi[sz]|expos|enabl|provid|migrat|prepar|remov
        |improv|updat)(?:e|es|ed|ing)
    | (?:simplif|clarif)(?:y|ies|ied) | new | released?\ v?\d\S* | mention | explain
    | (?:\w+\ ){0,2}(?:i|we|you|(?:user|admin|administrator|customer|guest|member|owner|manager
        |visitor|editor|author|operator|developer)s?)\ should\ be\ able
    | as\ an?(?=\ .{1,60}\b(?:i|we)(?:'d|\ should|\ want|\ would|\ need|\ can(?!'t|\ not))\b)
    )\b(?![\w-]|\ (?:fails|failed|crashes|hangs|throws|does|is|should|can)\b)
    """
)
# Those openings that are sure enough to overrule the name of a branch, or a squashed commit.
NEW_WORK = re.compile(
    r"(?:add(?:s|ed)?(?! (?:a )?(?:missing|null|default|check|guard))|implement|introduce|new"
    r"|deprecate|refactor)\b"
)
NEW_BRANCH = re.compile(r"(?:^|/)(?:feat|feature|docs?|chore|refactor)/(?!.*fix)")
BUG_BRANCH = re.compile(r"(?:^|/)(?:bug|bugfix|hotfix)[-_/]")
# These are named after a package or another branch, which may be called anything.
BOT_BRANCH = re.compile(r"\b(?:dependabot|renovate|snyk|revert \d+)\b")

# These parts tell when the bug shows, what it is called, or what came with the fix.
ASIDE = Phrases(
    r"""`+[^`]*`+ | "[^"]*" | \b(?:when|while|if|unless|where|because|due\ to)\b.*
    | (?:(?<!unit\ )\band|\bwith|[,;+&.])\ (?!(?:and\ )?fix)
        (?:add\w*\ )?(?:\w+\ ){0,2}test(?:s|\ ?cases?)?\b
    """
)

# A body mentions many things, so only a sentence that is about a bug counts. A line that starts
# with "* fix" does not: it is one of the commits that were squashed into this one.
BODY = Phrases(
    r"""^fixes:\ +[0-9a-f]{7,40}\b | ^regression\ (?:from|in|since|introduced)\b
    | ^[-*\ ]{0,4}(?:\[x?\]?\ ?)?(?:bug|hot)\ ?fix(?:es)?\b(?!.*\|)
    | \b(?:cve-\d+-\d+|ghsa(?:-\w{4}){3})\b
    | \b(?:this|it)\ (?:\w+\ )?fixes\ (?:an?|the)\ (?:\w+\ ){0,2}?(?:bug|issue|problem|error)\b
    | \b(?:(?<!\*\ )fix(?:es|ed)? | caus(?:es|ed|ing) | (?:leads?|led|leading)\ to
        | result(?:s|ed|ing)?\ in)
        \ (?:\w+\ ){0,3}?(?:bug|crash|regression|leak|deadlock|segfault|race|hang|panic|npe|overflow
        |corruption|infinite\ (?:loop|recursion)|\w+(?:error|exception))\b
    """
)
# A line without any of these cannot match BODY, and looking for them is far quicker.
BODY_HINT = re.compile(r"fix|caus|lead|led to|result|regression|cve-|ghsa-")

# A commit with one of these words is no part of the fix that its pull request makes.
TIDYING = whole_words(
    r"""typos? | copyright | licen[sc]e\ years? | trailing\ whitespaces? | lint(?:s|ers?|ing)?
    | reformat\w* | bump(?:s|ed)? | change.?log | readme | ^refactor\w* | ^document
    """
)

# A commit with one of these words says less about risk than other changes do.
CHORE = whole_words(
    r"""typos? | docs? | document(?:s|ed|ation|ing)? | docstrings? | (?:java|k|go|rust|js|php)docs?
    | comments? | lint(?:s|ers?|ing)? | styles? | (?:re)?format(?:ted|ting)? | refactor\w* | chores?
    | clean(?:s|ed|ing|ups?)? | warnings? | types? | typings? | (?:mis)?spell\w* | bump(?:s|ed|ing)?
    | versions? | releases?
    """
)
