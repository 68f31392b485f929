"""Running the program, and turning what it says into exceptions and warnings."""
import json
import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from typing import IO, Any, Iterator, Mapping, Optional, Sequence

Json = dict[str, Any]


class PapError(Exception):
    """A failure. Where they are known, it has the `row` and `column` of a cell, or the `path` of a plan's key."""

    def __init__(self, failure: Json) -> None:
        super().__init__(failure["error"])
        self.code: str = failure["code"]
        self.row: Optional[int] = failure.get("row")
        self.column: Optional[str] = failure.get("column")
        self.path: Optional[str] = failure.get("path")


class PapWarning(UserWarning):
    """Something to look at, which did not stop the command."""


def binary() -> str:
    """The program: the one that PAP_BIN names, the one in this package, or the one on the PATH."""
    named = os.environ.get("PAP_BIN")
    own = str(Path(__file__).parent / "bin")
    found = shutil.which(named) if named else shutil.which("pap", path=own) or shutil.which("pap")
    if not found:
        raise PapError({"code": "no_binary", "error": (
            "the program pap was not found. Install this package from a release's wheel, which holds it; or "
            "build it with make, and put it on the PATH or name it in PAP_BIN")})
    return found


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif value is not None and value is not False:
            yield from (f"{flag}={one}" for one in (value if isinstance(value, (list, tuple)) else [value]))


def _reworded(text: str, folder: Path) -> str:
    """The command line's advice in this package's words, and no name of a temporary file."""
    text = re.sub(r"\binput-(\S*)\.rds", r"the data frame `\1`", text.replace(f"{folder}{os.sep}", ""))
    text = re.sub(r"`pap (assign|check|commit|estimate|export|keygen|report|run|verify)`", r"pap.\1()", text)
    text = text.replace("--allow-exec", "allow_exec=True").replace("--yes", "yes=True")
    return re.sub(r"(?<![\w-])--([a-z]+)\b(?!-)", r"`\1`", text)


def _follow(errors: IO[str]) -> str:
    """Shows the progress until the program ends, and gives the rest of its standard error."""
    said, shown = [], False
    for line in errors:
        progress = re.fullmatch(r"progress ([\d.]+)\n", line)
        if progress:
            print(f"\rpap: {float(progress[1]):4.0%}", end="", file=sys.stderr, flush=True)
            shown = True
        else:
            said.append(line)
    if shown:
        print("\r" + " " * 9 + "\r", end="", file=sys.stderr, flush=True)
    return "".join(said)


def call_in(folder: Path, command: str, operands: Sequence[object], options: Mapping[str, object],
            password: Optional[str] = None) -> Json:
    """Gives the command's result. `folder` holds the call's temporary files."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    environment = {"PAP_PROGRESS": "1" if watched else "", **os.environ}
    words = [binary(), *command.split(), "--reply", *_flags(options), "--", *map(str, operands)]
    answer = folder / "reply.json"
    with answer.open("wb") as out, subprocess.Popen(words, stdin=subprocess.PIPE, stdout=out, stderr=subprocess.PIPE,
                                                    env=environment, encoding="utf-8", errors="replace") as process:
        assert process.stdin and process.stderr
        try:
            with process.stdin:
                process.stdin.write("" if password is None else password + "\n")
            said = _follow(process.stderr)
        except KeyboardInterrupt:
            process.terminate()
            raise
    if not answer.stat().st_size:
        raise PapError({"code": "system", "error": f"pap stopped. {said}"})
    reply = json.loads(answer.read_bytes())
    warned = re.split(rf"(?m)^pap(?: {command})?: ", said)[0].replace("Warning: ", "").strip()
    if warned:
        warnings.warn(_reworded(warned, folder), PapWarning, stacklevel=3)
    if "failure" in reply:
        raise PapError({**reply["failure"], "error": _reworded(reply["failure"]["error"], folder)})
    result: Json = reply.get("result", {})
    return result
