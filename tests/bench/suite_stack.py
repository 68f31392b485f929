"""The default learner on what users bring, beside the same stack from scikit-learn and LightGBM."""
import json

from harness import Bench, Timing
from suite_learners import race
from suite_trees import report_memory
from tree_data import survey, write_plan, write_table

WIDTH = 20


def time_alone(bench: Bench, job: str, runs: int = 3) -> Timing:
    timing = bench.pap("estimate", "plan.json", "data.csv", runs=runs)
    bench.figure(f"stack, {job}", f"{timing.seconds:.3g} s", note=f"CPU {timing.cpu_seconds:.3g} s")
    return timing


def add_columns(bench: Bench, outcomes: int, block_size: int) -> None:
    """Adds the outcomes y0, y1, …, each y plus a covariate, and a column of blocks."""
    path = bench.folder / "data.csv"
    header, *rows = (line.split(",") for line in path.read_text().splitlines())
    lines = [[*header, *(f"y{j}" for j in range(outcomes)), "block"]]
    for i, row in enumerate(rows):
        more = [f"{float(row[2]) + min(5, float(row[3 + j])):.4f}" for j in range(outcomes)]
        lines.append([*row, *more, str(i // block_size)])
    path.write_text("".join(",".join(line) + "\n" for line in lines))


def race_versions(bench: Bench, rows: int, width: int, outcomes: int) -> None:
    names = write_table(bench.folder / "data.csv", survey, rows, width)
    add_columns(bench, outcomes, rows)
    plan, seconds = bench.folder / "plan.json", []
    for learner in ({"type": "stack"}, {"type": "stack", "version": 1}):
        write_plan(plan, names, {})
        hypotheses = [{"id": f"y{j}", "outcome": f"y{j}", "estimator": {"learner": learner}} for j in range(outcomes)]
        plan.write_text(json.dumps({**json.loads(plan.read_text()), "folds": {}, "hypotheses": hypotheses}))
        seconds.append(bench.pap("estimate", "plan.json", "data.csv", runs=1).cpu_seconds)
    bench.race(f"stack, {rows:,} x {width}, {outcomes} outcomes, CPU", seconds[0], "version 1", seconds[1], goal=3)


def run(bench: Bench) -> None:
    data, plan = bench.folder / "data.csv", bench.folder / "plan.json"
    for rows, levels in ((500, 0), (5000, 500), (5000, 0)):
        names = write_table(data, survey, rows, WIDTH, levels)
        race(bench, "stack", names, f"survey {rows:,} x {WIDTH}" + f", {levels} levels" * bool(levels))

    add_columns(bench, 20, 50)
    write_plan(plan, names, {}, {"type": "complete", "block": "block"})
    time_alone(bench, "5,000 rows in 100 blocks (two_fold)")
    write_plan(plan, names, {})
    hypotheses = [{"id": f"y{j}", "outcome": f"y{j}"} for j in range(20)]
    plan.write_text(json.dumps({**json.loads(plan.read_text()), "hypotheses": hypotheses}))
    time_alone(bench, "5,000 rows, 20 outcomes")

    race_versions(bench, 20_000, 150, 12)
    write_plan(plan, write_table(data, survey, 500_000, WIDTH), {})
    plan.write_text(json.dumps({**json.loads(plan.read_text()), "folds": {}}))
    job = f"survey 500,000 x {WIDTH}"
    report_memory(bench, f"stack, {job}", time_alone(bench, job, runs=1), 500_000, WIDTH)
