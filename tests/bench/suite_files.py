"""Reading each format: all of `pap check --data` beside the peer's call alone, without R's start."""
import json
import shutil
from dataclasses import dataclass

from harness import HERE, Bench

PEERS = {"csv": "fread", "dta": "haven", "sav": "haven", "xlsx": "readxl", "sas7bdat": "haven", "xpt": "haven",
         "por": "haven", "rds": "readr", "csv.gz": "readr", "zip": "readr"}
TO_EXCEL = "import pandas; pandas.read_csv('data.csv').to_excel('data.xlsx', index=False)"


@dataclass
class Job:
    kind: str
    rows: int
    width: int
    digits: int = 6
    ids: str = "numbers"


JOBS = [Job("csv", 100_000, 200), Job("csv", 100_000, 200, 15), Job("csv", 200_000, 30),
        Job("csv", 20_000, 20, 2), Job("csv", 1_000_000, 3), Job("csv", 1_000_000, 3, ids="text"),
        Job("dta", 100_000, 50), Job("sav", 100_000, 50), Job("xlsx", 20_000, 30),
        Job("sas7bdat", 100_000, 50), Job("xpt", 100_000, 50), Job("por", 20_000, 30), Job("rds", 100_000, 50),
        Job("csv.gz", 100_000, 50), Job("zip", 100_000, 50)]


def run(bench: Bench) -> None:
    r, python, script = bench.peer("Rscript"), bench.peer("python"), HERE / "peer_files.R"
    if not r or not python:
        bench.figure("files", "not run", note="R and pandas write the inputs, and are not installed.")
        return
    for job in JOBS:
        if job.kind == "por" and not shutil.which("readstat"):
            bench.figure("por", "not run", note="The readstat program writes the input, and is not installed.")
            continue
        file = f"data.{job.kind}"
        bench.time(r, script, "write", file.replace("xlsx", "csv"), job.rows, job.width, job.digits, job.ids, runs=1)
        if job.kind == "xlsx":
            bench.time(python, "-c", TO_EXCEL, runs=1)
        (bench.folder / "plan.json").write_text(json.dumps({
            "pap": 1, "title": "Reading", "design": {"type": "complete"},
            "data": {"id": "id", "treatment": "d", "covariates": [f"x{j + 1}" for j in range(job.width)]},
            "hypotheses": [{"id": "y", "outcome": "y", "estimator": {"method": "ols"}}]}))
        ours = bench.pap("check", "plan.json", "--data", file)
        theirs = float(bench.time(r, script, "read", file, runs=1).output)
        doubles = job.rows * (job.width + 3) * 8 / 2**20
        bench.race(f"{job.kind}, {job.rows:,} x {job.width + 3}, {job.digits} decimals, {job.ids} as ids",
                   ours.seconds, PEERS[job.kind], theirs, goal=1,
                   note=f"{ours.cpu_seconds:.2f} s of CPU; {ours.megabytes:.0f} MB for {doubles:.0f} MB of doubles")
