"""A model for pap: python3 fit.py IN OUT. It needs only the standard library.

It gives the difference in median earnings, with a bootstrap error.
"""
import csv
import os
import random
import sys
from statistics import median, stdev


def resampled_median(values: list[float]) -> float:
    return median(random.choices(values, k=len(values)))


def main(in_path: str, out_path: str) -> None:
    random.seed(int(os.environ["PAP_SEED"]))
    with open(in_path, newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["earnings"]]
    treated, control = ([float(row["earnings"]) for row in rows if row["treated"] == arm] for arm in "10")
    draws = [resampled_median(treated) - resampled_median(control) for _ in range(500)]
    with open(out_path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("term", "estimate", "se"), ("gap", median(treated) - median(control), stdev(draws))])


if __name__ == "__main__":
    main(*sys.argv[1:])
