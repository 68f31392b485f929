"""Writes the made-up files of the frozen study that has every model, step and learner.

An argument gives another number of units, for timing.
"""
import csv
import math
import random
import sys

rng = random.Random(24)
units = int(sys.argv[1]) if sys.argv[1:] else 360
sites, rows = units // 20, []
for unit in range(1, units + 1):
    site, d, x, w = unit % sites, unit // sites % 2, rng.gauss(0, 1), rng.uniform(-1, 1)
    level = 0.4 * d + 0.5 * x + 0.05 * (site % 18) + rng.gauss(0, 0.6)
    visits = [round(level + 0.2 * visit * d + rng.gauss(0, 1), 2) for visit in range(3)]
    rows.append([unit, site, unit % 5, d, round(x, 2), round(w, 3), rng.choice("abc"),
                 round(level + (w >= 0) + rng.gauss(0, 1), 2), *visits,
                 int(level + rng.gauss(0, 1) > 0.7), int(rng.expovariate(0.4 * math.exp(-0.3 * level))),
                 round(rng.expovariate(0.1 * math.exp(-0.5 * level)) + 0.1, 1), int(rng.random() < 0.8),
                 "" if rng.random() < 0.15 else round(level + rng.gauss(0, 1), 2), int(rng.random() < 0.1 + 0.7 * d)])
header = "id site year d x w kind y v0 v1 v2 ill count weeks died gappy took".split()
for name, part in ("early.csv", rows[:200]), ("late.csv", rows[200:]):
    with open(name, "w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *part])
