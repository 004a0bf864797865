"""Where a project keeps its files, and writing one so that a failure leaves the old one whole."""

import os
import shutil
from pathlib import Path

from defectscan.errors import UserError

PROJECT_FOLDER = ".defectscan"
LABEL_FILE = f"{PROJECT_FOLDER}/labels.csv"
MODEL_FILE = f"{PROJECT_FOLDER}/model.json"
TICKETS_FILE = f"{PROJECT_FOLDER}/tickets.csv"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, or raise UserError and leave it as it was."""
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. It is unchanged.") from error
