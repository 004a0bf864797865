import hashlib
import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import UserError
from defectscan.features import Counts, feature_matrix
from defectscan.model import store
from defectscan.model.arrays import pack
from defectscan.model.manifest import METHODS, write_manifest
from defectscan.model.store import bundled_model, choose_model, project_model, save_model
from defectscan.storage import MODEL_FILE

FUNCTIONS = feature_matrix(
    [Counts(n, 1, n, 3 * n, 0, 0, 0, 9, 2 + n, 7 * n, 5 * n) for n in (1, 5, 30, 10**6)]
)
TRI = bundled_model("tri-ssdpm")
PACKED = pack(TRI.formula, TRI.reference[::200])


def reader(root):
    return lambda name: (root / name).read_bytes() if (root / name).exists() else None


def stored(data=PACKED, **changes):
    """A project of format 1, whose manifest has the right checksum for `data`."""
    sha256 = hashlib.sha256(data).hexdigest()
    manifest = json.loads(write_manifest(TRI.manifest)) | {"format": 1, "sha256": sha256}
    del manifest["arrays"], manifest["joining"]
    manifest |= changes
    return {MODEL_FILE: json.dumps(manifest).encode(), f".defectscan/model-{sha256[:12]}.npz": data}


def with_arrays(**changes):
    arrays = dict(np.load(io.BytesIO(PACKED))) | changes
    stream = io.BytesIO()
    np.savez(stream, **{name: array for name, array in arrays.items() if array is not None})
    return stream.getvalue()


def loads_or_is_refused(files):
    try:
        model = project_model(files.get)
    except UserError as error:
        assert ".defectscan/model" in str(error)
        return
    with np.errstate(over="raise", invalid="raise"):
        assert np.isfinite(model.score(FUNCTIONS)).all()
        assert np.isfinite(model.percentile(FUNCTIONS)).all()
    json.dumps(msgspec.to_builtins(model.summary()), allow_nan=False)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_scores_the_same(tmp_path, method):
    model = bundled_model(method)
    save_model(model, tmp_path / MODEL_FILE)
    loaded = project_model(reader(tmp_path))
    assert (loaded.origin, loaded.manifest.method) == ("project", method)
    assert loaded.score(FUNCTIONS).tolist() == model.score(FUNCTIONS).tolist()


def test_the_last_save_wins_and_leaves_two_files(tmp_path):
    for method in METHODS:
        save_model(bundled_model(method), tmp_path / MODEL_FILE)
    read = reader(tmp_path)
    assert len(list((tmp_path / ".defectscan").iterdir())) == 2
    assert choose_model(read).manifest.method == "npe-svm"
    assert choose_model(read, "npe-svm").origin == "project"
    assert choose_model(read, "tri-ssdpm").origin == "bundled"
    assert choose_model({}.get).summary().method == "tri-ssdpm"


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), UserError("No space left.")])
@pytest.mark.parametrize(("writes", "left"), [(0, "tri-ssdpm"), (1, "tri-ssdpm"), (2, "npe-svm")])
def test_a_save_that_stops_at_any_step_leaves_a_whole_model(
    tmp_path, monkeypatch, writes, left, failure
):
    path = tmp_path / MODEL_FILE
    save_model(TRI, path)
    write, allowed = store.write_atomically, iter(range(writes))

    def fail(path, data):
        if next(allowed, None) is None:
            raise failure
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(type(failure)):
        patch.setattr(store, "write_atomically", fail)
        save_model(bundled_model("npe-svm"), path, path.read_bytes())
    scores = project_model(reader(tmp_path)).score(FUNCTIONS)
    assert scores.tolist() == bundled_model(left).score(FUNCTIONS).tolist()
    save_model(TRI, path, path.read_bytes())
    assert sorted(each.name for each in path.parent.iterdir()) == ["model.json", "model.npz"]


@pytest.mark.parametrize("before", ["format 1", "format 1 in conflict", "format 2"])
def test_train_and_commit_all_leaves_no_part_of_the_model_behind(repo, clone, before):
    repo.write({"a.py": "def f(x):\n    return x\n"})
    if before == "format 2":
        repo.run("train")
    else:
        repo.write(stored() | ({MODEL_FILE: "<<<<<<< HEAD\n"} if "conflict" in before else {}))
    repo.commit("Start")
    assert repo.run("train", "--seed", 7).code == 0
    repo.git("commit", "--all", "--message", "Train")
    assert repo.git("status", "--porcelain") == ""
    assert clone(repo).run("scan", "--format", "json").json["model"]["seed"] == 7


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (stored(format=3, method="a later one"), "format version 3.*Upgrade"),
        (stored(extractor_version=10**6), "counts of version 1000000.*Upgrade"),
        (stored(method="forest"), "damaged.*method"),
        (stored(features=["loc"]), "not the 21"),
        (stored(sha256="../../outside"), "not a checksum"),
        (stored(arrays="../../outside.npz"), "damaged.*arrays"),
        (stored(joining={"functions": {"size": 1e300}}), "damaged.*joining"),
        (stored(sha256="0" * 64), "model-000000000000.npz, which is missing"),
        (stored() | {MODEL_FILE: b"<<<<<<< HEAD\n"}, "model.json is damaged"),
        (stored() | {MODEL_FILE: b""}, "model.json is damaged"),
        ({k: v if k == MODEL_FILE else v[:-1] for k, v in stored().items()}, "checksum"),
        (stored(b"not an archive"), "npz is damaged"),
        (stored(with_arrays(mean=None)), "lacks 'mean'"),
        (stored(with_arrays(mean=np.zeros(20))), "'mean' has the wrong shape"),
        (stored(with_arrays(mean=np.full(21, np.nan))), "out of range"),
        (stored(with_arrays(spread=np.zeros(21))), "not positive"),
        (stored(with_arrays(other=np.ones(1))), "no model has"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_with_its_cause(files, cause):
    with pytest.raises(UserError, match=cause):
        project_model(files.get)


def test_a_pickle_in_a_model_is_never_run(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for data in (with_arrays(mean=np.array([Marker()])), pickle.dumps(Marker())):
        with pytest.raises(UserError, match="damaged"):
            project_model(stored(data).get)
    assert not (tmp_path / "ran").exists()


def test_a_model_over_the_limit_is_refused_before_it_is_unpacked(monkeypatch):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("reference.npy", "w") as member,
    ):
        for _ in range(257):
            member.write(bytes(2**20))
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(UserError, match="limit of 256 MiB"):
        project_model(stored(stream.getvalue()).get)


def test_an_array_that_claims_more_than_it_holds_is_refused():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive, archive.open("mean.npy", "w") as member:
        header = {"descr": "<f8", "fortran_order": False, "shape": (2**40,)}
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(UserError, match="not a plain array"):
        project_model(stored(stream.getvalue()).get)


def test_a_model_of_older_counts_works_and_says_so():
    assert "defectscan train" in project_model(stored(extractor_version=0).get).notes[0]
    assert project_model(stored().get).notes == ()


def test_a_manifest_that_git_gave_windows_line_ends_still_loads():
    files = stored()
    text = json.dumps(json.loads(files[MODEL_FILE]), indent=2).replace("\n", "\r\n")
    assert project_model((files | {MODEL_FILE: text.encode("utf-8-sig")}).get).origin == "project"


def test_scoring_imports_neither_scikit_learn_nor_scipy():
    script = (
        "import sys, numpy; from defectscan.model.store import bundled_model;"
        "bundled_model('npe-svm').risk(numpy.ones((1, 21)));"
        "print(sorted({'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 2), st.binary(max_size=3)), max_size=3)


def edited(data, edits):
    for place, cut, insert in edits:
        start = int(place * len(data))
        data = data[:start] + insert + data[start + cut :]
    return data


@settings(max_examples=300)
@given(EDITS)
def test_any_edit_of_either_file_loads_or_is_refused(edits):
    loads_or_is_refused(stored(edited(PACKED, edits)))
    files = stored()
    loads_or_is_refused(files | {MODEL_FILE: edited(files[MODEL_FILE], edits)})


@settings(max_examples=300)
@given(st.sampled_from(zipfile.ZipFile(io.BytesIO(PACKED)).namelist()), EDITS)
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_any_edit_within_an_array_loads_or_is_refused(name, edits):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(PACKED)) as old, zipfile.ZipFile(stream, "w") as new:
        for member in old.namelist():
            new.writestr(member, edited(old.read(member), edits * (member == name)))
    loads_or_is_refused(stored(stream.getvalue()))
