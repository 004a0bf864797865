"""The other languages that lizard reads. It finds their functions and counts their v(g)."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from lizard_core.file_analyzer import condition_counter, line_counter, preprocessing
from lizard_core.file_info_builder import FileInfoBuilder
from lizard_languages import get_reader_for

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.best_effort import lua
from defectscan.metrics.best_effort.cases import note_cases
from defectscan.metrics.best_effort.flow import KEYWORDS, note_flow
from defectscan.metrics.code import Code
from defectscan.metrics.limits import Allowance
from defectscan.metrics.names import respelled
from defectscan.metrics.reading import ANONYMOUS, CLOSERS, Reading, Span, Tokens, squeezed


def read(text: str, dialect: str) -> Reading:
    file_name = f"source.{dialect}"
    context = FileInfoBuilder(file_name)
    reader = get_reader_for(file_name)(context)
    tokens = Tokens()
    try:
        stream = _record(reader.generate_tokens(text), reader, tokens, Allowance(len(text), 10))
        stream = _without_comments(preprocessing(stream, reader), reader)
        for _ in reader(condition_counter(line_counter(stream, reader), reader), reader):
            pass
    except (AttributeError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise UnmeasurableError(f"lizard cannot read it ({type(error).__name__})") from None

    code = Code(tokens)
    if context.stacked_functions:
        unended = context.current_function
        tokens.question(
            min(unended.start_line, max(tokens.lines, default=1)), "a function never ends"
        )
    operators = frozenset(
        word
        for word in set(code.words) - CLOSERS
        if word.lower() in KEYWORDS or not any(char.isalnum() or char in "_'\"" for char in word)
    )
    code.spans = _spans(context.fileinfo.function_list, tokens.lines)
    deciding = frozenset(word.lower() for word in reader.conditions)
    if dialect == "lua":
        code.spans = [lua.with_full_name(span, code.words) for span in code.spans]
    elif dialect == "pkb":
        # In PL/SQL, double quotes hold a name and not a string.
        code.spans = [
            span._replace(name=respelled(span.name, span.name.replace('"', "") or ANONYMOUS))
            for span in code.spans
        ]
    note_cases(code, note_flow(code, text, deciding, operators))
    return code.reading(operators)


def _record(stream: Iterable[str], reader: Any, tokens: Tokens, time: Allowance) -> Iterator[str]:
    line = 1
    for token in stream:
        if time.is_spent():
            raise ExhaustedError("lizard takes too long over it")
        if word := token.strip():
            first = line + token.count("\n", 0, token.index(word[0]))
            last = first + word.count("\n")
            if reader.get_comment_from_token(token) is not None:
                tokens.comments.append((first, last, word))
            else:
                if last > first:
                    tokens.more_lines.append((len(tokens.words), first, last))
                tokens.words.append(squeezed(word) if last > first else word)
                tokens.lines.append(first)
        line += token.count("\n")
        yield token


def _without_comments(stream: Iterable[str], reader: Any) -> Iterator[str]:
    """lizard's own filter obeys comments that tell it to skip a function or the rest of a file."""
    for token in stream:
        if reader.get_comment_from_token(token) is None:
            yield token
        else:
            yield from "\n" * token.rstrip("\n").count("\n")


def _spans(functions: list[Any], lines: list[int]) -> list[Span]:
    """lizard gives lines alone, so functions that share one are cut apart."""
    spans: list[Span] = []
    around: list[Span] = []
    for function in sorted(functions, key=lambda found: (found.start_line, -found.end_line)):
        first = bisect_left(lines, function.start_line)
        last = bisect_right(lines, function.end_line) - 1
        while around and (around[-1].last < last or around[-1].last < first):
            first = max(first, around.pop().last + 1)
        if around:
            first = max(first, around[-1].first + 1)
        if first <= last:
            name = squeezed(function.name)[:200] or ANONYMOUS
            complexity = max(1, function.cyclomatic_complexity)
            spans.append(Span(name, first, first, last, lines[first], lines[last], complexity))
            around.append(spans[-1])
    return spans
