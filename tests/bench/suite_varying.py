"""Panels, discontinuities and effects that vary, beside did and grf: each whole command, with its reading."""
import csv
import json
import math
import random
from statistics import fmean
from typing import Iterable, Optional, Sequence

from harness import HERE, Bench, Timing


def write(bench: Bench, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (bench.folder / "data.csv").open("w") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def estimate(bench: Bench, design: str, covariates: Sequence[str], hypothesis: dict[str, object], *flags: str) -> Timing:
    (bench.folder / "plan.json").write_text(json.dumps({
        "pap": 1, "title": "A benchmark", "design": {"type": design},
        "data": {"id": "id", "treatment": "d", "covariates": covariates} if covariates else {"id": "id"},
        "hypotheses": [{"id": "h", **hypothesis}]}))
    return bench.pap("estimate", "plan.json", "data.csv", "--json", *flags)


def peer(bench: Bench, package: str) -> Optional[dict[str, float]]:
    rscript = bench.peer("Rscript")
    return json.loads(bench.time(rscript, HERE / "peer_varying.R", package, runs=1).output) if rscript else None


def usage(ours: Timing) -> str:
    return f"CPU {ours.cpu_seconds:.2f} s, {ours.megabytes:.0f} MB"


def write_trial(bench: Bench, rows: int, width: int) -> tuple[list[str], list[float]]:
    """The names of the covariates, and each unit's effect."""
    rng, names, table = random.Random(1), [f"x{j}" for j in range(width)], []
    for unit in range(rows):
        x, d = [round(rng.random(), 5) for _ in names], unit % 2
        truth = math.prod(1 + 1 / (1 + math.exp(-20 * (u - 1 / 3))) for u in x[:2])
        table.append([unit, d, round(2 * x[2] - 1 + (d - 0.5) * truth + rng.gauss(0, 1), 5), truth, *x])
    write(bench, ["id", "d", "y", "truth", *names], table)
    return names, [row[3] for row in table]


def forest(bench: Bench) -> None:
    names, truths = write_trial(bench, 20_000, 20)
    ours = estimate(bench, "complete", names, {"model": {"type": "heterogeneity", "outcome": "y"}, "term": "slope"},
                    "--units", "units.csv")
    with (bench.folder / "units.csv").open() as file:
        error = fmean((float(row["h_effect"]) - truths[int(row["id"])]) ** 2 for row in csv.DictReader(file))
    theirs = peer(bench, "grf")
    bench.race("heterogeneity, 20,000 x 20, processor s", ours.cpu_seconds, "grf", theirs["cpu"] if theirs else None, 50,
               f"Mean squared error {error:.4f}" + (f"; grf's {theirs['value']:.4f}" if theirs else ""))


def policy(bench: Bench) -> None:
    names, _ = write_trial(bench, 5_000, 10)
    ours = estimate(bench, "complete", names, {"model": {"type": "policy", "outcome": "y", "cost": 2.5},
                                               "term": "gain", "alternative": "greater"})
    bench.figure("policy, depth 2, 5,000 x 10", f"{ours.seconds:.3g} s", note=usage(ours))


def panel(bench: Bench) -> None:
    rng = random.Random(2)
    units = [(unit, rng.choice([0, 0, 3, 5, 7, 9]), rng.gauss(0, 1)) for unit in range(20_000)]
    write(bench, ["id", "time", "start", "y"],
          ([unit, time, start, round(level + 0.1 * time + (0 < start <= time) + rng.gauss(0, 1), 4)]
           for unit, start, level in units for time in range(1, 11)))
    ours = estimate(bench, "observational", [], {
        "model": {"type": "did", "outcome": "y", "time": "time", "first_treated": "start"}, "term": "att"})
    theirs = peer(bench, "did")
    bench.race("did, 20,000 units in 10 periods, processor s", ours.cpu_seconds, "did", theirs["cpu"] if theirs else None, 10,
               f"{json.loads(ours.output)['hypotheses'][0]['estimate']:.7f}" + (f"; did {theirs['value']:.7f}" if theirs else ""))


def discontinuity(bench: Bench) -> None:
    rng = random.Random(3)
    running = [round(rng.uniform(-1, 1), 6) for _ in range(500_000)]
    write(bench, ["id", "x", "y"],
          ([unit, x, round(math.sin(2 * x) + 0.3 * (x >= 0) + rng.gauss(0, 1), 4)] for unit, x in enumerate(running)))
    ours = estimate(bench, "observational", [], {"model": {"type": "rd", "formula": "y ~ x"}, "term": "effect"})
    bench.figure("rd, 500,000 rows", f"{ours.seconds:.3g} s", note=usage(ours))


def wide_category(bench: Bench) -> None:
    rng = random.Random(4)
    towns = [(rng.randrange(5_000), rng.gauss(0, 1)) for _ in range(50_000)]
    write(bench, ["id", "d", "x", "town", "y", "event"],
          ([unit, unit % 2, round(x, 4), f"t{town}", round(x + (town < 20) + rng.gauss(0, 1), 4), int(x > rng.gauss(0, 2))]
           for unit, (town, x) in enumerate(towns)))
    for outcome, options in ("y", {}), ("y", {"penalty": "cv"}), ("y", {"penalty": "sqrt"}), ("event", {"family": "logit"}):
        ours = estimate(bench, "complete", ["x", "town"],
                        {"outcome": outcome, "estimator": {"method": "double_selection", **options}})
        bench.figure(f"double_selection {options or ''}, 50,000 rows, 5,000 levels", f"{ours.seconds:.3g} s", note=usage(ours))


def run(bench: Bench) -> None:
    for job in policy, panel, discontinuity, wide_category, forest:
        job(bench)
