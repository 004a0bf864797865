import pytest

from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure


@pytest.fixture
def measured():
    """Measure a text as a file with this suffix."""
    return lambda suffix, text: measure(text.encode(), language_of(f"sample.{suffix}"))


@pytest.fixture
def counts(measured):
    """The counts of the one function in a text."""

    def of(suffix, text):
        measurement = measured(suffix, text)
        assert measurement.doubt is None
        (function,) = measurement.functions
        return function.counts

    return of
