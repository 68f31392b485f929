"""Writes the made-up file of the frozen study whose learners shortlist their columns."""
import csv
import random

rng = random.Random(48)
with open("trial.csv", "w", newline="") as file:
    out = csv.writer(file, lineterminator="\n")
    out.writerow(["id", "block", "d", "line", "bend", *(f"x{j}" for j in range(50))])
    for unit in range(420):
        x = [rng.randrange(10) for _ in range(50)]
        line = sum(x[:12]) / 3 + rng.gauss(0, 1)
        bend = line + 3 * (x[12] in (4, 5)) + 0.5 * (unit % 2)
        out.writerow([unit, unit // 12, unit % 2, round(line, 2), round(bend, 2), *x])
