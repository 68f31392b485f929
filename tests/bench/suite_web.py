"""The Verify page in Chromium, beside one thread of the command line. It needs `make web`."""
import csv
import json
import random

from harness import HERE, Bench

JOBS: list[tuple[str, int, int, dict[str, object]]] = [
    ("the stack", 600, 5, {"outcome": "y"}),
    ("the stack", 50_000, 20, {"outcome": "y"}),
    ("the stack", 20_000, 150, {"outcome": "y"}),
    ("lin", 500_000, 20, {"outcome": "y", "estimator": {"method": "lin"}}),
    ("logit", 200_000, 5, {"model": {"type": "logit", "formula": "y > 0 ~ d + x0 + x1 + x2"}, "term": "d"}),
    ("heterogeneity", 20_000, 20, {"model": {"type": "heterogeneity", "outcome": "y"}, "term": "slope"})]


def write_data(bench: Bench, rows: int, width: int, hypothesis: dict[str, object]) -> None:
    rng, names = random.Random(rows), [f"x{j}" for j in range(width)]
    with (bench.folder / "data.csv").open("w") as file:
        out = csv.writer(file)
        out.writerow(["id", "d", "y", *names])
        for unit in range(rows):
            x = [round(rng.gauss(0, 1), 3) for _ in names]
            out.writerow([unit, unit % 2, round(x[0] + x[1] * x[2] + rng.gauss(0, 1), 3), *x])
    (bench.folder / "plan.json").write_text(json.dumps({
        "pap": 1, "title": f"{rows} rows", "design": {"type": "complete"},
        "data": {"id": "id", "treatment": "d", "covariates": names}, "hypotheses": [{"id": "h", **hypothesis}]}))


def log_study(bench: Bench) -> None:
    study = json.loads(bench.pap("commit", "plan.json", "--json", runs=1).output)["study"]
    bench.pap("run", study, "data.csv", "--json", runs=1)
    bench.pap("export", study, "-o", "bundle.json", runs=1)


def run(bench: Bench) -> None:
    if not (HERE / "../../build/web/pap.html").exists():
        bench.figure("The Verify page", "not built", note="Run make web")
        return
    bench.pap("keygen", "--no-password", runs=1)
    for name, rows, width, hypothesis in JOBS:
        write_data(bench, rows, width, hypothesis)
        log_study(bench)
        native = bench.pap("verify", "bundle.json", "--data", "data.csv", "--threads", 1, statuses=(0, 3)).seconds
        page = json.loads(bench.time("node", HERE / "../web/time.mjs", "bundle.json", "data.csv", runs=1).output)
        bench.figure(f"Verify, {name}, {rows:,} x {width}",
                     f"{page['verifying']:.2f} s; one thread {native:.2f} s; {page['verifying'] / native:.1f}x",
                     "3x at most", page["verifying"] <= 3 * native, f"Ready in {page['ready']:.2f} s")
