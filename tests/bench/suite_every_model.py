"""Each model, test and learner of the frozen study that has them all, at two sizes; and all of them in the page."""
import json
import sys
from typing import Any

from harness import HERE, Bench, Timing

STUDY = HERE / "../frozen/plans/every-model"
SOURCES = ("early=early.csv", "late=late.csv")
SIZES = (5000, 50_000)


def time_alone(bench: Bench, plan: dict[str, Any], hypothesis: dict[str, Any]) -> Timing:
    models = [model for model in plan["models"] if model["id"] == hypothesis.get("model")]
    alone = {key: value for key, value in plan.items() if key not in ("tests", "models")}
    alone.update({"hypotheses": [hypothesis], **({"models": models} if models else {})})
    (bench.folder / "alone.json").write_text(json.dumps(alone))
    return bench.pap("estimate", "alone.json", *SOURCES, runs=1)


def time_page(bench: Bench, units: int) -> None:
    (bench.folder / "plan.yaml").write_text((STUDY / "plan.yaml").read_text().replace("title: ", f"title: {units} "))
    study = json.loads(bench.pap("commit", "plan.yaml", "--json", runs=1).output)["study"]
    bench.pap("run", study, *SOURCES, "--json", runs=1)
    bench.pap("export", study, "-o", "bundle.json", runs=1)
    native = bench.pap("verify", "bundle.json", "--data", "early.csv", "--data", "late.csv", "--threads", 1,
                       runs=1, statuses=(0, 3)).seconds
    page = json.loads(bench.time("node", HERE / "../web/time.mjs", "bundle.json", "early.csv", "late.csv", runs=1).output)
    bench.figure(f"The Verify page, all of them, {units:,} units", f"{page['verifying']:.2g} s; one thread {native:.2g} s",
                 "3x at most", page["verifying"] <= 3 * native)


def run(bench: Bench) -> None:
    plan = json.loads(bench.pap("check", STUDY / "plan.yaml", "--json", runs=1).output)["plan"]
    bench.pap("keygen", "--no-password", runs=1)
    timings: dict[str, list[Timing]] = {}
    for units in SIZES:
        bench.time(sys.executable, STUDY / "simulate.py", units, runs=1)
        for hypothesis in plan["hypotheses"]:
            timings.setdefault(hypothesis["id"], []).append(time_alone(bench, plan, hypothesis))
        if (HERE / "../../build/web/pap.html").exists():
            time_page(bench, units)
    for name, both in timings.items():
        bench.figure(f"`{name}`, {SIZES[0]:,} and {SIZES[1]:,} units",
                     "; ".join(f"{t.seconds:.2g} s, {t.megabytes:.0f} MB" for t in both))
