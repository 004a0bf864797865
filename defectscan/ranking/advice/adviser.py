"""Putting together the advice on a function, or on a file."""

from collections.abc import Sequence
from functools import cached_property

from defectscan.history.dates import YEAR
from defectscan.history.records import Touch
from defectscan.metrics.languages import language_of_file
from defectscan.metrics.limits import MAX_BYTES
from defectscan.metrics.tangle import is_tangled
from defectscan.ranking.advice.fixed_lines import fixed_lines
from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.advice.split import split
from defectscan.ranking.advice.tests import fixes_without_tests, untested_lines
from defectscan.ranking.advice.together import fixed_together
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.target import Target
from defectscan.records import TOP_LEVEL, Block, Function

# A file's advice comes from this many of its riskiest functions, and has so much of each kind.
_FUNCTIONS_OF_A_FILE = 5
_MOST_OF_A_KIND = 2


class Adviser:
    """Gives the advice on one file, or on one of its functions."""

    def __init__(self, target: Target) -> None:
        self._target, self._project, self._file = target, target.project, target.file

    def on_function(self, ranked: RankedFunction) -> list[Advice]:
        return [
            *_labelled(ranked),
            *self._where_to_look(ranked),
            *fixes_without_tests(self._target, ranked, self._recent_fixes(ranked)),
            *self._split(ranked),
        ]

    def on_file(self) -> list[Advice]:
        functions = self._file.functions
        riskiest = [each for each in functions if each.is_listed][:_FUNCTIONS_OF_A_FILE]
        found = [
            *(advice for each in functions for advice in _labelled(each)),
            *(advice for each in riskiest for advice in self._where_to_look(each)),
            *fixes_without_tests(self._target, self._file, self._recent_fixes(None)),
            *(advice for each in riskiest for advice in self._split(each)),
        ]
        kept: list[Advice] = []
        for advice in found:
            is_enough = sum(each.kind == advice.kind for each in kept) >= _MOST_OF_A_KIND
            if not is_enough and not any(self._mirrors(advice, each) for each in kept):
                kept.append(advice)
        return kept

    def _where_to_look(self, ranked: RankedFunction) -> list[Advice]:
        fixes = self._target.fixes_of(ranked)
        return [
            *fixed_lines(ranked, fixes, self._recent_fixes(ranked)),
            *fixed_together(ranked, fixes, self._target.changed),
            *untested_lines(ranked, fixes),
        ]

    def _recent_fixes(self, ranked: RankedFunction | None) -> list[Touch]:
        """The last year's fixes of a function, or else of the file."""
        history, fixes = self._target.history, self._target.fixes_of(ranked)
        return [fix for fix in fixes if history and history.now - fix.edit.commit.time < YEAR]

    def _mirrors(self, advice: Advice, earlier: Advice) -> bool:
        """Whether `earlier` already says, from the other side, that two are fixed together."""
        named = {(place.path, place.name) for place in earlier.functions}
        return bool(advice.functions) and (self._file.path, advice.function) in named

    def _split(self, ranked: RankedFunction) -> list[Advice]:
        # A settings file or a script's body is meant to be read from top to bottom.
        if ranked.name == TOP_LEVEL or not is_tangled(ranked.function, self._project.config.gate):
            return []
        return split(ranked, self._blocks.get(ranked.function, ()))

    @cached_property
    def _blocks(self) -> dict[Function, Sequence[Block]]:
        """The cache holds no blocks, so the file is parsed again, and only if one is needed."""
        from defectscan.metrics.measure import measure_in_detail

        path = self._file.path
        data = self._project.tree.read(path, MAX_BYTES)
        language = language_of_file(path, lambda: data)
        assert language
        detail = measure_in_detail(data, language)
        blocks = (shape.blocks for shape in detail.shapes)
        return dict(zip(detail.measurement.functions, blocks, strict=True))


def _labelled(ranked: RankedFunction) -> list[Advice]:
    text = f"Mend {called(ranked.function)}: its present code is labelled defective."
    return [advise("label", text, ranked)] if ranked.label == "defective" else []
