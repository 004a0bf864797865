import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import UserError
from defectscan.labels.file import Label, edited, is_storable, parse_labels
from defectscan.spreadsheet import read_bytes

PLAIN = "path,function,label\nsrc/a.py,f,defective\nsrc/b.py,,clean\n"
LABELS = [Label("src/a.py", "f", True), Label("src/b.py", "", False)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def read(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return parse_labels(read_bytes(path) if path.exists() else b"", "labels.csv")


def labels_in(path, content=None):
    return [label._replace(line=0) for label in read(path, content).labels]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", "\n\n,,\n"),
        "Our labels, from the review\n\n" + PLAIN,
        "PATH,Function,Label,Source\nsrc/a.py,f,DEFECTIVE,User\nsrc/b.py,,Clean\n",
        "File path,Function name,Label\nsrc/a.py,f,defective\nsrc/b.py,,clean\n",
        "file_name,func,label:\nsrc/a.py,f,defective\nsrc/b.py,,clean\n",
        PLAIN.replace("src/b.py", "path,function,label\nsrc/b.py"),
        'path,function,label,note\nsrc/a.py,f,1,"see b.py,\nand c.py"\nsrc/b.py,,0,5" disk\n',
        PLAIN.replace("src/b.py", "\ufeffpath,function,label\nsrc/b.py"),
        PLAIN.replace("function", "Method"),
        "label,note,file,function\n1,seen twice,src/a.py,f\n0,,src/b.py\n",
        *(
            PLAIN.replace("defective", yes).replace("clean", no)
            for yes, no in [("1", "0"), ("TRUE", "FALSE"), ("yes", "no"), ("buggy", "clean")]
        ),
    ],
)
def test_each_form_reads_the_same_and_survives_a_write(path, content):
    assert labels_in(path, content) == LABELS
    added = Label("c.py", "g", True, "abc", mined=True)
    path.write_bytes(edited(read(path), [added]))
    assert labels_in(path) == [*LABELS, added]


def test_writing_keeps_what_people_put_in_the_file(path):
    before = (
        '\ufeffReview\r\nPath;Label;Note\r\na.py;yes;"one; two"\r\nb.py;;later;?\r\nc.py;no\r\n'
    )
    path.write_bytes(edited(read(path, before), [Label("d.py", "f", False)], drop={5}))
    assert path.read_bytes().decode() == (
        "\ufeffReview\r\nPath;Label;Note;;function;commit;source;fingerprint\r\n"
        'a.py;yes;"one; two";;;;;\r\nb.py;;later;?;;;;\r\nd.py;clean;;;f;;user;\r\n'
    )


def test_a_label_that_replaces_a_row_keeps_its_note(path):
    file = read(path, "path,function,label,commit,source,note\na.py,f,clean,,mined,see the log\n")
    path.write_bytes(edited(file, [Label("a.py", "f", True, line=2)]))
    assert path.read_text().splitlines()[1:] == ["a.py,f,defective,,user,see the log,"]


def test_a_name_is_not_written_as_a_formula(path):
    path.write_bytes(edited(read(path), [Label("=cmd.py", "-", True)]))
    assert path.read_text().splitlines()[1] == "'=cmd.py,'-,defective,,user,"


def test_a_path_with_a_line_break_is_no_stray_quote(path):
    label = Label("new\nline.py", "f", True)
    path.write_bytes(edited(read(path), [label]))
    assert labels_in(path) == [label]


def test_a_row_with_no_label_yet_is_counted(path):
    file = read(path, PLAIN + "src/c.py,g,\n")
    assert (len(file.labels), file.undecided) == (2, (4,))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "c.py,g,maybe\n", "labels.csv, line 4: 'maybe' is not a label. Use 'defective'"),
        (PLAIN + ",g,clean\n", "line 4: the path is empty"),
        (PLAIN + "<<<<<<< HEAD\n", "line 4: a merge conflict"),
        ("path,label,source\na.py,clean,robot\n", "line 2: 'robot' is not a source"),
        ("path,label,Label\n", "two columns are called 'label'"),
        (PLAIN + "path,label,function\nc.py,clean,g\n", "line 4: a second header"),
        (
            PLAIN + "path,function,label,commit\nc.py,g,clean,\n",
            "line 2: .* above the header on line 4",
        ),
        ("c.py,g,clean\n" + PLAIN, "line 1: this label stands above the header on line 2"),
        (PLAIN + "c.py;g;clean\n", "line 4: this row is not split.*Put ','"),
        (PLAIN + '"c.py,g,clean"\n', "line 4: this row is not split"),
        (PLAIN + 'c.py,g,1,"odd\nd.py,h,0,5"\n', "line 4: a quote .* label on line 5"),
        (PLAIN + 'c.py,g,1,"odd\n\nd.py,h,0,"slow" path\n', "line 4: a quote .* on line 6"),
        (PLAIN + 'c.py,g,1,"odd\nd.py,h,0\n', "line 4: a cell does not end"),
        (PLAIN + '"c.py,g,clean\n"d.py,h,clean\n', "line 4: a quote .* on line 5"),
        (PLAIN + 'c.py,g,1,"odd\n"d.py",h,0\n', "line 4: a quote .* on line 5"),
        (PLAIN + 'c.py,g,1,"odd\nbin/deploy,h,clean,y"\n', "line 4: a quote .* on line 5"),
        (PLAIN + "c.py,g,clean,d.py,h,defective\n", "line 4: two rows are on one line"),
        ("a.py,f,clean\n", "has no header.*'path' and 'label'"),
        (PLAIN.replace("a.py", "é.py").encode("cp1252"), "line 2.*Save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_its_line_and_the_cause(path, content, message):
    with pytest.raises(UserError, match=message):
        read(path, content)


def test_a_file_over_the_limit_is_refused(path):
    with path.open("wb") as stream:
        stream.truncate(100 * 2**20 + 1)
    with pytest.raises(UserError, match="limit of 100 MiB"):
        read(path)


NAMES = st.text("ab'\"=-@,;\t\r\n \\é\udc80\0<", max_size=6)


@settings(max_examples=200)
@given(
    st.lists(
        st.builds(Label, NAMES.filter(bool), NAMES, st.booleans(), NAMES, line=st.just(0)),
        max_size=3,
    ),
    st.sampled_from(",;\t"),
)
def test_any_names_read_back_the_same_or_are_refused(tmp_path_factory, labels, delimiter):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    file = read(path, PLAIN.replace(",", delimiter))
    if all(map(is_storable, labels)):
        path.write_bytes(edited(file, labels))
        assert labels_in(path) == [*LABELS, *labels]
    else:
        with pytest.raises(UserError, match="cannot hold"):
            path.write_bytes(edited(file, labels))
        assert labels_in(path) == LABELS


PIECES = [*",;\t\n\r\"' ", "path", "label", "file", "function", "clean", "1", "a.py", "sep=;\n"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(PLAIN)), st.sampled_from(PIECES)), max_size=5))
def test_any_damaged_file_is_refused_or_keeps_its_labels_when_written(tmp_path_factory, edits):
    path, text = tmp_path_factory.getbasetemp() / "damaged.csv", PLAIN
    for place, piece in edits:
        text = text[:place] + piece + text[place:]
    try:
        before = labels_in(path, text)
    except UserError as error:
        assert str(error).startswith("labels.csv")
        return
    path.write_bytes(edited(read(path), [Label("new.py", "g", True)]))
    assert labels_in(path) == [*before, Label("new.py", "g", True)]
