import pytest

from defectscan.model.store import bundled_model, save_model
from defectscan.storage import MODEL_FILE
from tests.gate.samples import PYTHON, C


@pytest.fixture(params=[PYTHON, C], ids=["python", "c"])
def code(request):
    return request.param


@pytest.fixture(params=["tri-ssdpm", "npe-svm"])
def method(request, repo):
    """Gives the repository a model of its own. Name it before any fixture that commits."""
    save_model(bundled_model(request.param), repo.path / MODEL_FILE)
    return request.param
