"""Verifying a PDF of 60 pages with 200 hypotheses, beside Poppler's own listing of its words."""
import json
import random
import shutil

from harness import Bench

OUTCOMES, COLUMNS, ROWS = 200, 5, 500
PROSE = ("The 2019 survey reached 1,204 households in 36 villages, and 41.5 percent of them had "
         "heard of the programme before it began. ")


def write_study(bench: Bench) -> None:
    rng = random.Random(1)
    names = [f"y{j}" for j in range(OUTCOMES)]
    rows = [[i, i % 2, *(round(rng.gauss(0.1 * (i % 2), 1), 4) for _ in names)] for i in range(ROWS)]
    lines = [",".join(map(str, row)) for row in [["id", "d", *names], *rows]]
    (bench.folder / "data.csv").write_text("\n".join(lines) + "\n")
    (bench.folder / "plan.json").write_text(json.dumps({
        "pap": 1, "title": "Many outcomes", "design": {"type": "complete"}, "data": {"id": "id", "treatment": "d"},
        "hypotheses": [{"id": name, "outcome": name, "estimator": {"method": "difference"}} for name in names]}))


def table(findings: list[dict[str, object]]) -> str:
    rows = [" & ".join([label, *(form.format(h[key]) for h in findings)]) for label, key, form in
            [("", "id", "{}"), ("Treated", "estimate", "${:.3f}$"), ("", "se", "({:.3f})"), ("Observations", "n", "{}")]]
    return ("\\begin{table}[h]\\caption{Effects}\\centering\\begin{tabular}{l" + "c" * COLUMNS + "}"
            + "\\\\".join(rows) + "\\end{tabular}\\end{table}\n\n" + (PROSE * 8 + "\n\n") * 4)


def run(bench: Bench) -> None:
    if not shutil.which("pdflatex"):
        bench.figure("paper", "not run", note="pdflatex writes the input, and is not installed.")
        return
    write_study(bench)
    bench.pap("keygen", "--no-password", runs=1)
    study = json.loads(bench.pap("commit", "plan.json", "--json", runs=1).output)["study"]
    findings = json.loads(bench.pap("run", study, "data.csv", "--json", runs=1).output)["hypotheses"]
    body = "".join(table(findings[i:i + COLUMNS]) for i in range(0, OUTCOMES, COLUMNS))
    (bench.folder / "paper.tex").write_text("\\documentclass[12pt]{article}\\begin{document}" + body + "\\end{document}")
    bench.time("pdflatex", "-interaction=batchmode", "paper.tex", runs=1)
    poppler = bench.time("pdftotext", "-bbox", "paper.pdf", "-", runs=9)
    ours = bench.pap("verify", study, "--data", "data.csv", "--paper", "paper.pdf", "--json", runs=9, statuses=(0, 3))
    found = sum(result["status"] == "found" for result in json.loads(ours.output)["paper"])
    bench.figure(f"{poppler.output.count('<page ')} pages, {found} of {OUTCOMES} results found",
                 f"{ours.seconds:.3g} s; pdftotext {poppler.seconds:.3g} s", "at most twice",
                 ours.seconds <= 2 * poppler.seconds,
                 f"Processor seconds: {ours.cpu_seconds:.2f} and {poppler.cpu_seconds:.2f}")
