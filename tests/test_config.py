import pytest
from hypothesis import given
from hypothesis import strategies as st

from defectscan.config import CONFIG_FILE, PYPROJECT_FILE, Config, GateLimits, load_config
from defectscan.errors import UserError

CODE = "def one():\n    return 1\n"
TEXT = 'exclude = ["old/"]\nfix-pattern = "correção"\n\n[gate]\nlimit = 97.5\n'


def load(text):
    return load_config({CONFIG_FILE: text.encode() if isinstance(text, str) else text}.get)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    expected = Config(exclude=("old/",), fix_pattern="correção", gate=GateLimits(limit=97.5))
    assert load(TEXT.replace("\n", newline).encode(encoding)) == expected


def test_config_toml_wins_over_pyproject_key_by_key():
    pyproject = b"""
        [tool.defectscan]
        exclude = ["other/"]
        include-tests = true
        gate = { limit = 90, min-branches = 3 }
    """
    config = load_config({CONFIG_FILE: TEXT.encode(), PYPROJECT_FILE: pyproject}.get)
    assert (config.exclude, config.include_tests) == (("old/",), True)
    assert config.gate == GateLimits(limit=97.5, min_branches=3)


@pytest.mark.parametrize("text", [b"[broken", b'tool = "defectscan"', b"[tool.other]\nx = 1"])
def test_the_rest_of_pyproject_is_not_our_business(text):
    assert load_config({PYPROJECT_FILE: text}.get) == Config()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exclud = []", "'exclud' is not a setting. Did you mean 'exclude'?"),
        ("include_tests = true", "Did you mean 'include-tests'?"),
        ("[gate]\ncolour = 1", "'gate.colour' is not a setting"),
        ('exclude = "old/"', "Expected 'array', got 'str' - at 'exclude'"),
        ("[gate]\nlimit = 0.95", "gate.limit"),
        ("[gate]\nlimit = nan", "gate.limit"),
        ("gate = 3", "at 'gate'"),
        ("version = 2\nnew = 1", "format version 2"),
        ("version = " + "9" * 5000, "not valid TOML"),
        ('fix-pattern = "("', "not a regular expression"),
        (f'fix-pattern = "{"(" * 5000}"', "not a regular expression"),
        ('fix-pattern = ""', "every commit"),
        (r'fix-pattern = "\bfix\b"', "'single quotes'"),
        (r'fix-pattern = "BUG-\d+"', "'single quotes'"),
        (r"exclude = ['src\old']", "write / between folders"),
        (r'include = ["src\tools"]', "write / between folders"),
        ('exclude = ["!"]', "'exclude'"),
        ("\nexclude = [“old”]", "Retype the left double quotation mark"),
        ("include-tests =\xa0true", "Retype the no-break space"),
        ("\n\ninclude-tests = True", "line 3"),
        (TEXT.encode("cp1252"), "Save the file as UTF-8"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_mistake_is_named_with_its_file(text, words):
    with pytest.raises(UserError) as refusal:
        load(text)
    assert str(refusal.value).startswith(CONFIG_FILE)
    assert words in str(refusal.value)


KEYS = st.sampled_from(["exclude", "include", "fix-pattern", "version", "gate", "gate.limit", "x"])
VALUES = st.text("[]{}'\"\\*!/-=,.1a \r\n\xa0", max_size=8)
SHAPES = st.sampled_from(["{}", "'{}'", "['{}']", "['[{}]']"])


@given(st.lists(st.tuples(KEYS, SHAPES, VALUES), max_size=2))
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_any_text_gives_settings_or_a_message(lines):
    try:
        config = load("\n".join(f"{key} = {shape.format(value)}" for key, shape, value in lines))
    except UserError as error:
        assert str(error).startswith(CONFIG_FILE)
    else:
        assert isinstance(config, Config)


def test_the_settings_reach_a_scan_from_any_folder(repo):
    settings = '[tool.defectscan]\nexclude = ["./src/old"]\ninclude-tests = true\n'
    sources = dict.fromkeys(["src/a.py", "src/old/b.py", "src/test_a.py"], CODE)
    repo.write({PYPROJECT_FILE: settings, **sources})
    found = repo.run("scan", "--format", "json", cwd="src").json
    assert {file["path"] for file in found["files"]} == {"src/a.py", "src/test_a.py"}


@pytest.mark.parametrize("command", ["scan", "metrics", "explain a.py", "label list", "check"])
def test_a_mistake_stops_every_command(repo, command):
    repo.commit("Start", {"a.py": CODE, CONFIG_FILE: "colour = 1\n"})
    repo.commit("More", {"a.py": CODE * 2})
    extra = ["--base", "HEAD~"] if command == "check" else []
    outcome = repo.run(*command.split(), *extra)
    assert (outcome.code, outcome.out) == (2, "")
    assert "'colour' is not a setting" in outcome.err
