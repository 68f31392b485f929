"""What the guard costs beside the usual p, and randomisation inference on shared draws beside draws made apart."""
import json
import random
from pathlib import Path

from harness import Bench

Estimator = dict[str, object]
GUARDED: list[Estimator] = [{"method": "difference"}, {"method": "ols"}, {"method": "lin"},
                            {"method": "crossfit", "learner": "ridge"}, {"method": "crossfit"}]


def write_data(folder: Path, rows: int, covariates: int, outcomes: int) -> None:
    """Normal outcomes, of which every fourth has an effect near the edge of significance."""
    rng = random.Random(rows)
    with (folder / "data.csv").open("w") as file:
        print("id,d", *(f"x{j}" for j in range(covariates)), *(f"y{k}" for k in range(outcomes)), sep=",", file=file)
        for i in range(rows):
            x = [rng.gauss(0, 1) for _ in range(covariates)]
            y = [x[0] + rng.gauss(i % 2 * (k % 4 == 0) * 5 / rows ** 0.5, 1) for k in range(outcomes)]
            print(i, i % 2, *(f"{value:.3f}" for value in x + y), sep=",", file=file)


def seconds(bench: Bench, estimator: Estimator, covariates: int, outcomes: int, runs: int) -> float:
    (bench.folder / "plan.json").write_text(json.dumps({
        "pap": 1, "title": "A benchmark", "design": {"type": "complete"},
        "data": {"id": "id", "treatment": "d", "covariates": [f"x{j}" for j in range(covariates)]},
        "hypotheses": [{"id": f"y{k}", "outcome": f"y{k}", "estimator": estimator} for k in range(outcomes)]}))
    return bench.pap("estimate", "plan.json", "data.csv", "--json", runs=runs).seconds


def run(bench: Bench) -> None:
    for rows, outcomes, goal, runs in ((2_000, 20, 1.5, 15), (500_000, 2, 1.05, 7)):
        write_data(bench.folder, rows, 10, outcomes)
        for estimator in GUARDED:
            usual, guarded = (seconds(bench, {**estimator, "inference": inference}, 10, outcomes, runs)
                              for inference in ("usual", "guarded"))
            bench.figure(f"The guard on {', '.join(map(str, estimator.values()))}: {rows:,} rows, {outcomes} hypotheses",
                         f"{guarded:.3g} s; usual {usual:.3g} s; {guarded / usual:.2f} times", f"{goal:g} times",
                         guarded <= goal * usual)
    write_data(bench.folder, 5_000, 20, 10)
    shared, apart = (seconds(bench, {"method": "lin", "inference": "randomization", "version": version}, 20, 10, 1)
                     for version in (2, 1))
    bench.race("Randomisation inference for lin, ten outcomes, 5,000 x 20", shared, "version 1", apart, 10)
