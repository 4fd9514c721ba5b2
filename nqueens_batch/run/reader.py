"""A run's folder, read back."""

import os
from pathlib import Path

from nqueens_batch.errors import InputFileError, InputTypeError, file_errors
from nqueens_batch.run.record import SHARD_FOLDERS
from nqueens_batch.run.resaved import read_tables
from nqueens_batch.run.run_json import RUN_JSON, read_sound
from nqueens_batch.run.tables import Run, run_of

__all__ = ["Run", "load_run", "require_run"]


def load_run(path: str | os.PathLike[str]) -> Run:
    """The tables come from run.json. Without that they are read from their files, and summary.csv is enough."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be the path of a run's folder, not {path!r}")
    folder = Path(path)
    with file_errors("read", folder):
        require_run(folder)
        return run_of(read_sound(folder).record, folder) if (folder / RUN_JSON).exists() else read_tables(folder)


def require_run(folder: Path) -> None:
    if (folder / RUN_JSON).exists() or (folder / "summary.csv").exists():
        return
    if not folder.exists():
        problem = "there is no such folder"
    elif not folder.is_dir():
        problem = "it is a file; name the run's folder"
    elif any(folder.glob(SHARD_FOLDERS)):
        problem = "it holds only shards; join them with `nqueens-batch merge`, or name one shard's folder"
    elif inner := sorted(folder.glob("*/summary.csv")):
        problem = f"it has no summary.csv; name a run's folder, such as {inner[-1].parent}"
    else:
        problem = "it has no summary.csv; name a folder that `nqueens-batch run` wrote"
    raise InputFileError(f"cannot read the run {folder}: {problem}")
