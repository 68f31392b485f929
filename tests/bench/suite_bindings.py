"""The R and Python packages on a data frame, beside the bare command on the CSV that it was read from."""
import json
import os
import sys

from harness import HERE, PAP, Bench
from suite_web import write_data

PYTHON = """
import sys, time, pandas
sys.path.insert(0, sys.argv[1])
import pap
frame, taken = pandas.read_csv("data.csv"), []
for _ in range(5):
    start = time.perf_counter()
    pap.estimate("plan.json", frame)
    taken.append(time.perf_counter() - start)
print(sorted(taken)[2])
"""
R = """
for (file in dir(commandArgs(TRUE), full.names = TRUE)) source(file)
frame <- read.csv("data.csv")
cat(median(replicate(5, system.time(pap_estimate("plan.json", frame))[["elapsed"]])))
"""


def run(bench: Bench) -> None:
    os.environ["PAP_BIN"] = PAP
    bindings, rscript = HERE / "../../bindings", bench.peer("Rscript")
    hosts = {"Python": [bench.peer("python") or sys.executable, "-B", "-c", PYTHON, str(bindings / "python")]}
    if rscript:
        hosts["R"] = [rscript, "-e", R, str(bindings / "r/R")]
    for rows, method in (500, "crossfit"), (50_000, "crossfit"), (500_000, "crossfit"), (500_000, "lin"):
        write_data(bench, rows, 20, {"outcome": "y", "estimator": {"method": method}})
        bare = bench.pap("estimate", "plan.json", "data.csv", "--json", runs=5).seconds
        for host, command in hosts.items():
            seconds = json.loads(bench.time(*command, runs=1).output)
            bench.figure(f"{host}, {method}, {rows:,} x 20", f"{seconds:.3f} s; the command {bare:.3f} s",
                         "1.5x, or 0.1 s more", seconds <= max(1.5 * bare, bare + 0.1))
