"""Measure one file. A reader is imported only when a file needs it, as a hook pays for each."""

import gc
from importlib import import_module

import webencodings

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.languages import Language
from defectscan.metrics.limits import MAX_BYTES, TOO_DEEP, TOO_LARGE
from defectscan.metrics.reading import Reading
from defectscan.metrics.tally import tally
from defectscan.records import Detail, Measurement

READER_FAILED = "a fault in defectscan's reader, which is worth reporting"

# The module whose `read(text, dialect)` reads each dialect.
_READERS = {
    "python": "python.reader",
    "c": "braces.c",
    "header": "braces.c",
    "cpp": "braces.c",
    "java": "braces.java",
    "go": "braces.go",
    "kotlin": "braces.kotlin",
    "kotlin-script": "braces.kotlin",
    "javascript": "trees.javascript",
    "typescript": "trees.javascript",
    "tsx": "trees.javascript",
    "vue": "components",
    "svelte": "components",
    "rust": "trees.rust",
    "csharp": "trees.csharp",
    "ruby": "trees.ruby",
    "php": "trees.php",
}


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
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\0" in text[:8000] and 5 * (text.count("\0") + text.count("\ufffd")) > len(text):
        raise UnmeasurableError("binary, or UTF-16 without a byte-order mark")
    text = text.replace("\r\n", "\n").replace("\r", "\n")

    # Measuring makes many small containers and no cycles, so collections would only cost time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        if language.dialect == "jupyter":
            from defectscan.metrics.notebooks import open_notebook

            notebook = open_notebook(text)
            return notebook.placed(tally(_read(notebook.code, notebook.dialect), keep_tokens))
        return tally(_read(text, language.dialect), keep_tokens)
    except RecursionError:
        raise UnmeasurableError(TOO_DEEP) from None
    except MemoryError:
        raise ExhaustedError("there is not enough memory to measure it") from None
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        # One file that trips a reader must not stop the run.
        raise UnmeasurableError(f"{READER_FAILED} ({type(error).__name__})") from error
    finally:
        if collecting:
            gc.enable()


def _read(text: str, dialect: str) -> Reading:
    reader = import_module(f"defectscan.metrics.{_READERS.get(dialect, 'best_effort')}")
    reading: Reading = reader.read(text, dialect)
    return reading
