"""The models of trials beside glm, coxph, lmerTest and mmrm: each whole command, with its reading."""
import json
import math
import random
from dataclasses import dataclass, field
from typing import Callable, Iterator, Sequence

from harness import HERE, Bench

Rows = Iterator[Sequence[object]]


def regressors(count: int) -> list[str]:
    return ["d"] + [f"x{j}" for j in range(1, count)]


def patients(rng: random.Random, rows: int, width: int) -> Rows:
    """An outcome of 1 or 0, which is also whether `time` ends in an event."""
    yield ["id", "y", "time", *regressors(width)]
    values = [round(rng.gauss(0, 1), 3) for _ in range(10_000)]
    for i in range(rows):
        x = [rng.randrange(2), *rng.choices(values, k=width - 1)]
        index = -0.3 * x[0] + 0.5 * x[1] - 0.4 * x[2] + 0.2 * x[3]
        time = round(rng.expovariate(math.exp(index) / 500), 1) + 1
        yield [i, int(rng.random() * (1 + math.exp(-index)) < 1), time, *x]


def responses(rng: random.Random, subjects: int, items: int) -> Rows:
    yield ["id", "subject", "item", "d", "y", "right"]
    of_item = [(rng.gauss(0, 0.5), rng.gauss(0, 0.2)) for _ in range(items)]
    for subject in range(subjects):
        level, slope = rng.gauss(0, 0.8), rng.gauss(0.2, 0.3)
        for item, (ease, gain) in enumerate(of_item):
            d = (subject + item) % 2
            index = level + ease + (slope + gain) * d
            yield [subject * items + item, subject, item, d, round(index + rng.gauss(0, 1), 4),
                   int(rng.random() * (1 + math.exp(-index)) < 1)]


def visits(rng: random.Random, subjects: int, count: int) -> Rows:
    yield ["id", "visit", "d", "base", "y"]
    for subject in range(subjects):
        base, drift = rng.gauss(20, 4), rng.gauss(0, 1)
        for visit in range(count):
            drift = 0.8 * drift + rng.gauss(0, 1)
            if visit and rng.random() < 0.04:
                break
            if not visit or rng.random() > 0.03:
                yield [subject, f"v{visit}", subject % 2, round(base, 1),
                       round(0.4 * base - 0.1 * visit * (subject % 2) + drift, 3)]


@dataclass
class Job:
    name: str
    rows: Callable[[random.Random, int, int], Rows]
    size: tuple[int, int]
    model: str
    formula: str
    peer: str
    goal: float = 10
    options: dict[str, str] = field(default_factory=dict)


def jobs() -> Iterator[Job]:
    for rows, goal in (500_000, 10), (2_000, 2):
        yield Job("logit", patients, (rows, 20), "logit", "y ~ " + " + ".join(regressors(20)), "glm", goal,
                  {"se": "classical"})
    for rows, goal in (200_000, 10), (2_000, 2):
        yield Job("robust cox", patients, (rows, 10), "cox", "Surv(time, y) ~ " + " + ".join(regressors(10)),
                  "coxph", goal)
    yield Job("mixed, a random slope", responses, (200, 100), "mixed", "y ~ d + (1 + d | subject) + (1 | item)",
              "lmerTest")
    yield Job("mixed, two random slopes", responses, (200, 100), "mixed",
              "y ~ d + (1 + d | subject) + (1 + d | item)", "lmerTest", 2)
    yield Job("mmrm", visits, (2_000, 8), "mmrm", "y ~ d * visit + base + us(visit | id)", "mmrm")
    yield Job("glmer", responses, (100, 60), "glmer", "right ~ d + (1 + d | subject) + (1 | item)", "glmer", 2)


def run(bench: Bench) -> None:
    rscript = bench.peer("Rscript")
    for job in jobs():
        with (bench.folder / "data.csv").open("w") as file:
            file.writelines(",".join(map(str, row)) + "\n" for row in job.rows(random.Random(1), *job.size))
        (bench.folder / "plan.json").write_text(json.dumps({
            "pap": 1, "title": "A benchmark", "data": {"id": "id", "treatment": "d"},
            "design": {"type": "observational"},
            "hypotheses": [{"id": "d", "term": "d",
                            "model": {"type": job.model, "formula": job.formula, **job.options}}]}))
        ours = bench.pap("estimate", "plan.json", "data.csv", "--json", runs=5)
        found = json.loads(ours.output)["hypotheses"][0]
        note = f"{ours.megabytes:.0f} MB, CPU {ours.cpu_seconds:.2f} s, {found['estimate']:.6f} ({found['se']:.6f})"
        seconds = None
        if rscript:
            theirs = json.loads(bench.time(rscript, HERE / "peer_trials.R", job.peer, job.formula, runs=1).output)
            seconds = theirs["seconds"]
            note += f"; peer CPU {theirs['cpu']:.2f} s, {theirs['estimate']:.6f} ({theirs['se']:.6f})"
        bench.race(f"{job.name}, {job.size[0]:,} x {job.size[1]}", ours.seconds, job.peer, seconds, job.goal, note)
