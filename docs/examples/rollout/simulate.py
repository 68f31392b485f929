"""Writes towns.csv: made-up towns that got a grant in different years, if poor enough."""
import csv
import random

rng = random.Random(7)
with open("towns.csv", "w", newline="") as file:
    out = csv.writer(file, lineterminator="\n")
    out.writerow(["town", "year", "first_grant", "poverty", "jobs"])
    for town in range(1, 301):
        poverty = round(rng.uniform(0, 40), 1)
        start = rng.choice([2017, 2019]) if poverty >= 20 else 0
        level = 60 - 0.4 * poverty + rng.gauss(0, 1)
        for year in range(2015, 2021):
            effect = 2 + 0.5 * (year - start) if 0 < start <= year else 0
            out.writerow([town, year, start, poverty, round(level + 0.3 * (year - 2015) + effect + rng.gauss(0, 1), 2)])
