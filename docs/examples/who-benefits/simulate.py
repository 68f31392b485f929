"""Writes trial.csv: a made-up trial of coaching, which helps the young who had few hours of work."""
import csv
import math
import random

rng = random.Random(21)
treated = set(rng.sample(range(1200), 600))
with open("trial.csv", "w", newline="") as file:
    out = csv.writer(file, lineterminator="\n")
    out.writerow(["id", "coached", "age", "hours_before", "city", "hours", "employed"])
    for unit in range(1200):
        age, before = rng.randint(18, 60), rng.randint(0, 40)
        city = rng.choice(["Lille", "Lyon", "Nantes"])
        effect = 9 if age <= 35 and before <= 25 else 1
        hours = 10 + 0.5 * before + effect * (unit in treated) + rng.gauss(0, 5)
        employed = rng.random() < 1 / (1 + math.exp(-(hours - 22) / 5))
        out.writerow([unit + 1, int(unit in treated), age, before, city, round(hours, 1), int(employed)])
