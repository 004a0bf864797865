"""Measure one file: decode it, have its language's reader read it, and count."""

import webencodings

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.impostors import other_language
from defectscan.metrics.languages import Language
from defectscan.metrics.limits import MAX_BYTES, TOO_DEEP, TOO_LARGE, check_length
from defectscan.metrics.reading import Tokens
from defectscan.metrics.registry import LANGUAGES, NOTEBOOK
from defectscan.metrics.tally import tally
from defectscan.records import Detail, Measurement

READER_FAILED = "a fault in defectscan's reader, which is worth reporting"

# What decoding puts in place of a byte that it cannot read.
_LOST = "\ufffd"
_READERS = {known.dialect: known.reader for known in LANGUAGES if known.reader}


def measure(data: bytes, language: Language) -> Measurement:
    """The functions of a file, with their counts. Raises only UnmeasurableError."""
    return _measure(data, language, keep_tokens=False).measurement


def measure_in_detail(data: bytes, language: Language) -> Detail:
    """The same, with each function's tokens and the file's comments."""
    return _measure(data, language, keep_tokens=True)


def _measure(data: bytes, language: Language, keep_tokens: bool) -> Detail:
    if not language.readable:
        raise UnmeasurableError(f"{language.name} is not a language that defectscan reads")
    if len(data) > MAX_BYTES:
        raise UnmeasurableError(TOO_LARGE)
    text, encoding = webencodings.decode(data, "utf-8")
    if "\0" in text[:8000] and 5 * (text.count("\0") + text.count(_LOST)) > len(text):
        raise UnmeasurableError("binary, or UTF-16 without a byte-order mark")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if other := other_language(text, language.dialect):
        raise UnmeasurableError(f"it holds {other}, not {language.name}")
    is_damaged = _LOST in text and text.count(_LOST) > data.count(_LOST.encode(encoding.name))

    try:
        if language.dialect == NOTEBOOK:
            from defectscan.metrics.notebooks import open_notebook

            notebook = open_notebook(text)
            return notebook.placed(_count(notebook.code, notebook.dialect, keep_tokens, is_damaged))
        return _count(text, language.dialect, keep_tokens, is_damaged)
    except RecursionError:
        raise UnmeasurableError(TOO_DEEP) from None
    except MemoryError:
        raise ExhaustedError("there is not enough memory to measure it") from None
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        # One file that trips a reader must not stop the run.
        raise UnmeasurableError(f"{READER_FAILED} ({type(error).__name__})") from error


def _count(text: str, dialect: str, keep_tokens: bool, is_damaged: bool) -> Detail:
    check_length(text)
    reading = _READERS[dialect]().read(text, dialect)
    detail = tally(reading, keep_tokens)
    if keep_tokens:
        detail = detail._replace(lexed=detail.lexed._replace(text=text, dialect=dialect))
    if is_damaged and (line := _damaged_line(reading.tokens)):
        doubt = f"line {line}: a name or a string is not UTF-8. Save the file as UTF-8"
        return detail._replace(measurement=detail.measurement._replace(doubt=doubt))
    return detail


def _damaged_line(tokens: Tokens) -> int | None:
    """The first line whose code lost a letter in decoding. A comment's loss moves no count."""
    lines = (line for word, line in zip(tokens.words, tokens.lines, strict=True) if _LOST in word)
    return next(lines, None)
