"""Source text that the tests of the hook and of the server share."""

UNFIXED = """\
def delete_note(store, user, key):
    note = store.find(key)
    store.delete(note)
    return note


def count_notes(store):
    return len(store.notes)
"""
NOTES = UNFIXED.replace(
    "    store.delete",
    "    if note.owner != user.id:\n        raise PermissionError(note.id)\n    store.delete",
)
NOTES_TEST = """\
def test_a_stranger_cannot_delete(store, stranger):
    with raises(PermissionError):
        delete_note(store, stranger, 1)
"""


def tangled(name="route", depth=12):
    """A function that the gate refuses: each branch lies within the one before."""
    lines = [f"def {name}(order):"]
    for level in range(1, depth + 1):
        head = f"for part{level} in order.parts{level}:" if level % 2 else f"if order.f{level}():"
        lines += ["    " * level + head, "    " * (level + 1) + f"order.{name}{level}({level})"]
    return "\n".join(lines) + "\n"
