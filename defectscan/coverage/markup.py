"""The two XML formats, Cobertura and JaCoCo, read as a stream.

Expat opens nothing by itself, so the DTD that a report's DOCTYPE names is never fetched.
"""

import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from defectscan.coverage.reported import (
    SCRIPT_SUFFIXES,
    DamagedReportError,
    ReportedFile,
    ReportedFunction,
)

START = re.compile("<")

_PACKAGED_SUFFIXES = (".java", ".kt", ".scala", ".groovy")

_Attributes = dict[str, str]


class _Cobertura:
    """`<source>` folders, then `<class filename>` with `<line number hits>` inside."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser = parser
        self.done: list[ReportedFile] = []
        self._entry = ReportedFile("")
        self._roots: tuple[str, ...] = ()
        self._root_text: list[str] = []
        self._time: float | None = None
        self._method: _Attributes | None = None
        # Methods repeat the lines of their class, but some tools list them nowhere else.
        self._method_lines: list[_Attributes] = []

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "line" and self._entry.name:
            if self._method is None:
                self._add_line(attributes)
            else:
                self._add_method_line(self._method, attributes)
        elif tag == "method":
            self._method = attributes
        elif tag == "class":
            name = attributes.get("filename", "")
            self._entry = ReportedFile(name, self._roots, time=self._time)
        elif tag == "source":
            self._root_text.clear()
            self._parser.CharacterDataHandler = self._root_text.append
        elif tag == "coverage":
            self._time = _seconds(attributes.get("timestamp", ""))

    def _add_line(self, line: _Attributes) -> None:
        self._entry.lines.append(int(line["number"]))
        self._entry.ran.append(float(line["hits"]) > 0)

    def _add_method_line(self, method: _Attributes, line: _Attributes) -> None:
        entry, number = self._entry, int(line["number"])
        # Istanbul gives a method its calls and the line of its head, and none of its statements.
        is_head = "hits" in method and entry.name.endswith(SCRIPT_SUFFIXES)
        if is_head:
            (entry.called if float(method["hits"]) > 0 else entry.uncalled).append(number)
        else:
            self._method_lines.append(line)
        if name := method.pop("name", None):
            entry.functions.append(ReportedFunction(name, number, is_head))

    def end(self, tag: str) -> None:
        if tag == "method":
            self._method = None
        elif tag == "class" and self._entry.name:
            for line in () if self._entry.lines else self._method_lines:
                self._add_line(line)
            self.done.append(self._entry)
            self._entry, self._method_lines = ReportedFile(""), []
        elif tag == "source":
            self._roots += ("".join(self._root_text).strip(),)
            self._parser.CharacterDataHandler = None


class _Jacoco:
    """`<package name>` holds `<sourcefile name>`, which holds `<line nr ci>`.

    In a report of several modules, a `<group name>` holds each one's packages.
    """

    def __init__(self) -> None:
        self.done: list[ReportedFile] = []
        self._entry = ReportedFile("")
        self._groups: list[str] = []
        self._package = ""
        self._time: float | None = None
        # A package lists its classes with their methods first, and then its files.
        self._methods: dict[str, list[ReportedFunction]] = {}
        self._class_file = ""

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "line":
            if "ci" not in attributes and "mi" not in attributes:
                raise DamagedReportError(
                    "does not say which of its lines ran. If gcovr wrote it, run 'gcovr --lcov'"
                )
            # As in JaCoCo's own figure, a line is covered if any of its instructions is.
            self._entry.ran.append(int(attributes.get("ci", 0)) > 0)
            self._entry.lines.append(int(attributes["nr"]))
        elif tag == "sourcefile":
            self._entry = ReportedFile(
                f"{self._package}/{attributes['name']}".lstrip("/"),
                functions=self._methods.pop(attributes["name"], []),
                module="/".join(self._groups),
                is_packaged=attributes["name"].endswith(_PACKAGED_SUFFIXES),
                time=self._time,
            )
        elif tag == "class":
            self._class_file = attributes.get("sourcefilename", "")
        elif tag == "method" and "line" in attributes:
            method = ReportedFunction(attributes["name"], int(attributes["line"]))
            self._methods.setdefault(self._class_file, []).append(method)
        elif tag == "package":
            self._package = attributes["name"]
        elif tag == "group":
            self._groups.append(attributes.get("name", ""))
        elif tag == "sessioninfo" and (time := _seconds(attributes.get("dump", ""))):
            self._time = max(time, self._time or 0)

    def end(self, tag: str) -> None:
        if tag == "sourcefile":
            self.done.append(self._entry)
        elif tag == "group":
            self._groups.pop()


def _seconds(timestamp: str) -> float | None:
    """Tools write seconds or milliseconds, and 0 or 1 for a build that must be repeatable."""
    if not timestamp.isdecimal() or len(timestamp) not in (10, 13):
        return None
    # A time in whole seconds may be up to a second early.
    return int(timestamp) / 1000 if len(timestamp) == 13 else int(timestamp) + 1


def read(pieces: Iterable[str]) -> Iterator[ReportedFile]:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    readers: dict[str, _Cobertura | _Jacoco] = {"coverage": _Cobertura(parser), "report": _Jacoco()}

    def start_root(tag: str, attributes: _Attributes) -> None:
        if tag not in readers:
            raise DamagedReportError(f"is XML of another kind, which starts with <{tag}>")
        parser.StartElementHandler = readers[tag].start
        parser.EndElementHandler = readers[tag].end
        readers[tag].start(tag, attributes)

    parser.StartElementHandler = start_root
    parser.StartDoctypeDeclHandler = _refuse_declarations
    try:
        for piece in pieces:
            parser.Parse(piece)
            for reader in readers.values():
                yield from reader.done
                reader.done.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise DamagedReportError(f"is cut off or damaged: {error}") from error
    except (KeyError, ValueError, OverflowError) as error:
        place = f"line {parser.CurrentLineNumber}"
        raise DamagedReportError(f"has a missing or wrong attribute at {place}") from error
    for reader in readers.values():
        yield from reader.done


def _refuse_declarations(name: str, system: str | None, public: str | None, inline: bool) -> None:
    """Entities can be declared only inside the DOCTYPE, where no coverage tool writes anything."""
    if inline:
        raise DamagedReportError("declares XML entities or other markup, which is not read")
