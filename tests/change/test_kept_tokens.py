"""Tokens that come from the cache are those that the lexer gives, and no text is stored."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from defectscan.cache import Cache
from defectscan.change.kept_tokens import keep_tokens, recall_tokens
from defectscan.change.tokens import read_tokens
from defectscan.metrics.languages import language_of

SAMPLES = sorted((Path(__file__).parents[1] / "metrics/cases/kinds").glob("modern.*"))


@pytest.fixture
def cache(tmp_path):
    with closing(Cache(tmp_path / "cache")) as cache:
        yield cache


def recalled(cache, name, data):
    language = language_of(name)
    tokens = read_tokens(data, language)
    assert tokens and recall_tokens(cache, data, language) is None
    keep_tokens(cache, data, language, tokens)
    return recall_tokens(cache, data, language), tokens


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_the_tokens_of_each_language_come_back_as_they_were(cache, sample):
    found, tokens = recalled(cache, sample.name, sample.read_bytes())
    assert found == tokens


@pytest.mark.parametrize(
    ("encoding", "is_kept"), [("utf-8", True), ("utf-8-sig", True), ("utf-16", False)]
)
def test_a_file_is_recalled_truly_or_not_at_all(cache, encoding, is_kept):
    text = "größe = RB'\\d' + 'it\\'s ±' + f'{0XFF!r}'\r\n"
    found, tokens = recalled(cache, "a.py", text.encode(encoding))
    assert found == (tokens if is_kept else None)


def test_files_that_differ_only_in_their_words_and_signs_are_stored_alike(cache, tmp_path):
    recalled(cache, "a.py", b"key = 'hunter2!?'\n")
    recalled(cache, "a.py", b"token = 's3cret?!'\n")
    with closing(sqlite3.connect(tmp_path / "cache")) as connection:
        one, other = connection.execute("SELECT value FROM entries")
    assert one == other and b"s3cret" not in zlib.decompress(other[0])


def test_a_warm_review_of_a_large_file_is_the_cold_one(repo):
    others = "".join(f"def f{n}(a):\n    return g(a, 'text {n}')\n\n" for n in range(300))
    unchecked = others + "def load(key):\n    return table[key]\n"
    check = "    if key not in table:\n        raise Missing('no', key)\n    return table"
    repo.commit("Start", {"a.py": unchecked})
    repo.commit(
        "Fix a crash at a missing key", {"a.py": unchecked.replace("    return table", check)}
    )
    repo.write({"a.py": unchecked})
    review = "review", "--worktree", "--format", "json"
    cold = repo.run(*review, "--no-cache").json
    assert [fix["verdict"] for fix in cold["rewritten_fixes"]] == ["undone"]
    assert [repo.run(*review).json for _ in range(3)] == [cold] * 3
