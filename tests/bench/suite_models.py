"""Formulas beside fixest: each whole command, against the peer's reading and fitting."""
import json
import random
from typing import Iterator, Sequence

from harness import HERE, Bench

Rows = Iterator[Sequence[object]]
CONTROLS = "d + x1 + x2 + x3"


def rows_of(count: int, firms: int, places: int, outcomes: int) -> Rows:
    rng = random.Random(count)
    yield ["id", "firm", "place", "d", "x1", "x2", "x3", *(f"y{k}" for k in range(outcomes))]
    of_firm, of_place = ([rng.gauss(0, 1) for _ in range(levels)] for levels in (firms, places))
    noise = [rng.gauss(0, 1) for _ in range(100_000)]
    for i in range(count):
        firm, place, d = rng.randrange(firms), rng.randrange(places), rng.randrange(2)
        x = [round(value + of_place[place] / 2, 3) for value in rng.choices(noise, k=3)]
        mean = of_firm[firm] + of_place[place] + 0.01 * d + x[0]
        yield [i, firm, place, d, *x, *(round(mean + value, 3) for value in rng.choices(noise, k=outcomes))]


def race(bench: Bench, job: str, rows: Rows, outcomes: int, effects: str, se: str, goal: float) -> None:
    with (bench.folder / "data.csv").open("w") as file:
        lines = sum(file.write(",".join(map(str, row)) + "\n") > 0 for row in rows)
    errors = {"se": se, **({"cluster": ["firm"]} if se.startswith("cr") else {})}
    (bench.folder / "plan.json").write_text(json.dumps({
        "pap": 1, "title": "A benchmark", "data": {"id": "id", "treatment": "d"}, "design": {"type": "complete"},
        "hypotheses": [{"id": f"y{k}", "term": "d", "model": {"formula": f"y{k} ~ {CONTROLS} | {effects}", **errors}}
                       for k in range(outcomes)]}))
    ours = bench.pap("estimate", "plan.json", "data.csv", "--json", runs=5)
    found = json.loads(ours.output)["hypotheses"][0]
    columns = 8 * lines * (7 + outcomes) / 2 ** 20
    note = f"{ours.megabytes:.0f} MB, CPU {ours.cpu_seconds:.2f} s, {found['estimate']:.6f} ({found['se']:.6f})"
    rscript, seconds = bench.peer("Rscript"), None
    if rscript:
        theirs = json.loads(bench.time(rscript, HERE / "peer_models.R", f"{CONTROLS} | {effects}", se, runs=1).output)
        seconds = theirs["seconds"]
        note += f"; peer CPU {theirs['cpu']:.2f} s, {theirs['estimate']:.6f} ({theirs['se']:.6f})"
    bench.race(job, ours.seconds, "fixest", seconds, goal, note)
    if columns > 30:
        bench.figure("Its memory", f"{ours.megabytes / columns:.1f} times its columns' {columns:.0f} MB", "3 times",
                     ours.megabytes < 3 * columns)


def run(bench: Bench) -> None:
    race(bench, "1,000,000 rows, effects of 50,000 and 1,000 levels, clustered", rows_of(1_000_000, 50_000, 1_000, 1),
         1, "firm + place", "cr1_nested", 2)
    race(bench, "200 outcomes with one right-hand side, 20,000 rows", rows_of(20_000, 500, 20, 200), 200,
         "firm + place", "cr1_nested", 50)
    race(bench, "50,000 rows, effects of 2,000 and 1,000 levels", rows_of(50_000, 2_000, 1_000, 1), 1, "firm + place",
         "hc1", 2)
    race(bench, "2,000 rows, one effect", rows_of(2_000, 50, 5, 1), 1, "firm", "hc1", 2)
