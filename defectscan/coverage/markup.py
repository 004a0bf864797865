"""The two XML formats, Cobertura and JaCoCo, read as a stream.

Expat opens nothing by itself, so the DTD that a report's DOCTYPE names is never fetched.
"""

import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from defectscan.coverage.reported import DamagedReportError, ReportedFile

START = re.compile("<")

_Attributes = dict[str, str]


class _Cobertura:
    """`<source>` folders, then `<class filename>` with `<line number hits>` inside."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser = parser
        self.done: list[ReportedFile] = []
        self._entry = ReportedFile("")
        self._roots: tuple[str, ...] = ()
        self._root_text: list[str] = []
        self._method: _Attributes | None = None

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "line" and self._entry.name:
            entry, line = self._entry, int(attributes["number"])
            if self._method is None:
                entry.lines.append(line)
                entry.ran.append(float(attributes["hits"]) > 0)
            # A method repeats lines of its class. Istanbul's has its first line and its calls.
            elif "hits" in self._method:
                entry.functions.append((line, self._method.get("name", "")))
                calls = float(self._method["hits"])
                (entry.called if calls > 0 else entry.uncalled).append(line)
        elif tag == "method":
            self._method = attributes
        elif tag == "class":
            self._entry = ReportedFile(attributes.get("filename", ""), self._roots)
        elif tag == "project":
            raise DamagedReportError("is in Clover's format, which defectscan does not read")
        elif tag == "source":
            self._root_text.clear()
            self._parser.CharacterDataHandler = self._root_text.append

    def end(self, tag: str) -> None:
        if tag == "method":
            self._method = None
        elif tag == "class" and self._entry.name:
            self.done.append(self._entry)
            self._entry = ReportedFile("")
        elif tag == "project":
            raise DamagedReportError("is in Clover's format, which defectscan does not read")
        elif tag == "source":
            self._roots += ("".join(self._root_text).strip(),)
            self._parser.CharacterDataHandler = None


class _Jacoco:
    """`<package name>` holds `<sourcefile name>`, which holds `<line nr ci>`."""

    def __init__(self) -> None:
        self.done: list[ReportedFile] = []
        self._entry = ReportedFile("")
        self._package = ""
        # A package lists its classes with their methods first, and then its files.
        self._methods: dict[str, list[tuple[int, str]]] = {}
        self._class_file = ""

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "line":
            # As in JaCoCo's own figure, a line is covered if any of its instructions is.
            self._entry.ran.append(attributes.get("ci", "0") != "0")
            self._entry.lines.append(int(attributes["nr"]))
        elif tag == "sourcefile":
            self._entry = ReportedFile(f"{self._package}/{attributes['name']}".lstrip("/"))
            self._entry.functions = self._methods.pop(attributes["name"], [])
        elif tag == "class":
            self._class_file = attributes.get("sourcefilename", "")
        elif tag == "method" and "line" in attributes:
            method = int(attributes["line"]), attributes["name"]
            self._methods.setdefault(self._class_file, []).append(method)
        elif tag == "package":
            self._package = attributes["name"]

    def end(self, tag: str) -> None:
        if tag == "sourcefile":
            self.done.append(self._entry)


def read(pieces: Iterable[str]) -> Iterator[ReportedFile]:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    readers: dict[str, _Cobertura | _Jacoco] = {"coverage": _Cobertura(parser), "report": _Jacoco()}

    def start_root(tag: str, attributes: _Attributes) -> None:
        if tag not in readers:
            raise DamagedReportError(f"is XML of another kind, which starts with <{tag}>")
        parser.StartElementHandler = readers[tag].start
        parser.EndElementHandler = readers[tag].end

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
