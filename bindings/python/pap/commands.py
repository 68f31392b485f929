"""One function for each step of a study. Further keywords are the command's options, such as `registry` or `embargo`."""
import json
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Mapping, Optional, Sequence, Union

import pandas as pd

from .program import Json, call_in
from .rds import write_rds
from .results import Result, Verdict

File = Union[str, "os.PathLike[str]"]
Files = Union[File, Sequence[File], None]
Plan = Union[File, Json]
Table = Union[File, "pd.DataFrame"]
Data = Union[Table, Sequence[Table], Mapping[str, Table], None]


@contextmanager
def _private_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pap-") as folder:
        yield Path(folder)


def _plan_file(plan: Plan, folder: Path) -> File:
    if not isinstance(plan, dict):
        return plan
    (folder / "plan.json").write_text(json.dumps(plan))
    return folder / "plan.json"


def _table_file(table: Table, name: str, folder: Path) -> File:
    if not isinstance(table, pd.DataFrame):
        return table
    write_rds(table, folder / f"input-{name}.rds")
    return folder / f"input-{name}.rds"


def _data_files(data: Data, folder: Path) -> list[str]:
    if isinstance(data, Mapping):
        return [f"{source}={_table_file(table, Path(source).name, folder)}" for source, table in data.items()]
    if isinstance(data, (str, os.PathLike, pd.DataFrame)):
        return [str(_table_file(data, "data", folder))]
    return [str(_table_file(table, f"data{i}", folder)) for i, table in enumerate(data or ())]


def call(command: str, *operands: File, password: Optional[str] = None, **options: object) -> Json:
    """Any command, as in `call("amend", study, "plan.yaml", reason="...")`."""
    with _private_folder() as folder:
        return call_in(folder, command, operands, options, password)


def keygen(password: Optional[str], **options: object) -> str:
    """Makes the key with which you sign, and gives its public half. With None, it has no password."""
    return str(call("keygen", password=password, no_password=password is None, **options)["public_key"])


def check(plan: Plan, data: Data = None, **options: object) -> Json:
    """Validates a plan, and says what it guarantees and how it reads the data. It gives no estimate."""
    with _private_folder() as folder:
        return call_in(folder, "check", [_plan_file(plan, folder)], {"data": _data_files(data, folder), **options})


def estimate(plan: Plan, data: Data, **options: object) -> Result:
    """Runs a plan with nothing logged. Several files are a mapping from the plan's sources."""
    with _private_folder() as folder:
        return Result(call_in(folder, "estimate", [_plan_file(plan, folder), *_data_files(data, folder)], options))


def commit(plan: Plan, password: Optional[str] = None, **options: object) -> str:
    """Signs a plan and logs it, which cannot be taken back. Gives the study's id."""
    with _private_folder() as folder:
        return str(call_in(folder, "commit", [_plan_file(plan, folder)], options, password)["study"])


def assign(study: str, roster: Table, password: Optional[str] = None, **options: object) -> "pd.DataFrame":
    """Logs the units, and gives the treatment that the registry draws for each."""
    with _private_folder() as folder:
        output = folder / "assignment.csv"
        call_in(folder, "assign", [study, _table_file(roster, "roster", folder)], {"output": output, **options}, password)
        # An id such as 007 stays text, so that it still matches the roster's.
        text = roster.select_dtypes(exclude="number").columns if isinstance(roster, pd.DataFrame) else [0]
        return pd.read_csv(output, dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=[""])


def run(study: str, data: Data, password: Optional[str] = None, **options: object) -> Result:
    """Logs the data, and runs the plan. The first data count, so try them with `check`."""
    with _private_folder() as folder:
        return Result(call_in(folder, "run", [study, *_data_files(data, folder)], options, password))


def report(study: str, output: Files = None, data: Data = None, **options: object) -> None:
    """Writes the paper's tables, as .docx, .tex, .html or .md."""
    with _private_folder() as folder:
        call_in(folder, "report", [study], {"output": output, "data": _data_files(data, folder), **options})


def export(study: str, output: File, **options: object) -> None:
    """Writes the bundle that goes with the paper."""
    with _private_folder() as folder:
        call_in(folder, "export", [study], {"output": output, **options})


def verify(bundle: File, data: Data = None, paper: Files = None, trust: Files = None, **options: object) -> Verdict:
    """Checks a paper against the plan. The verdict is true only if it is `verified`."""
    with _private_folder() as folder:
        given = {"data": _data_files(data, folder), "paper": paper, "trust": trust}
        return Verdict(call_in(folder, "verify", [bundle], {**given, **options}))
