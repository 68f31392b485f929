"""Ten expressions, a join and a collapse, beside data.table and dplyr without R's start."""
import json
import math

from harness import HERE, Bench

ROWS = 2_000_000
SETS = ["e1 = log1p(abs(a))", "e2 = a * b + c", "e3 = pmin(a, b)", "e4 = a > 0 & b < 1", "e5 = sqrt(abs(c))",
        "e6 = (a - mean(a)) / sd(a)", "e7 = k %in% c(1, 3, 5)", "e8 = e1 + e2 - e3", "e9 = e4 * e5 + e6"]
STEPS = [{"from": "members"}, {"set": SETS}, {"join": "households", "by": ["id"]},
         {"set": ["e10 = ifelse(e7 == 1, e8, e9) + w"]}, {"collapse": ["y = mean(e10)", "d = max(d)"], "by": ["id"]}]
# This reads the same columns and estimates on as many units, with next to no steps.
BARE = {"main": [{"from": "households"}, {"set": ["y = w"]}],
        "read": [{"from": "members"}, {"collapse": [f"{name} = n() + 0 * max({name})" for name in ("id", *"abck")]}]}
FILES = ("members=members.csv", "households=households.csv")


def write_plan(bench: Bench, name: str, tables: object) -> None:
    (bench.folder / name).write_text(json.dumps({
        "pap": 1, "title": "Steps", "sources": {"members": {}, "households": {"baseline": True}}, "tables": tables,
        "data": {"table": "main", "id": "id", "treatment": "d"}, "design": {"type": "complete"},
        "hypotheses": [{"id": "y", "outcome": "y", "estimator": {"method": "difference"}}]}))


def run(bench: Bench) -> None:
    r, script = bench.peer("Rscript"), HERE / "peer_tables.R"
    if not r:
        bench.figure("tables", "not run", note="R writes the inputs, and is not installed.")
        return
    bench.time(r, script, "write", ROWS, runs=1)
    write_plan(bench, "plan.json", {"main": STEPS})
    write_plan(bench, "bare.json", BARE)
    ours = bench.pap("estimate", "plan.json", *FILES, "--json")
    bare = bench.pap("estimate", "bare.json", *FILES, "--json")
    for peer, goal in (("data.table", 1), ("dplyr", 10)):
        theirs = bench.time(r, script, peer, runs=1)
        read, steps, estimate = map(float, theirs.output.split())
        assert math.isclose(estimate, json.loads(ours.output)["hypotheses"][0]["estimate"], rel_tol=1e-5)
        bench.race("The whole command", ours.seconds, peer, read + steps, goal,
                   f"CPU: {ours.cpu_seconds:.2f} s, and {theirs.cpu_seconds:.2f} s with R's start")
        if peer == "data.table":
            bench.race("The steps, as the command less one that only reads", ours.seconds - bare.seconds, peer, steps,
                       note=f"CPU: {ours.cpu_seconds - bare.cpu_seconds:.2f} s")
    used = (ROWS * 5 + ROWS // 10 * 3) * 8 / 2**20
    bench.figure("Peak memory over the columns used", f"{ours.megabytes / used:.1f}", "3", ours.megabytes < 3 * used,
                 f"{ours.megabytes:.0f} MB")
