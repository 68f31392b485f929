"""Writes this folder's made-up trial: patients.csv, and the follow-up at each look."""
import csv
import math
import random
from pathlib import Path

HERE = Path(__file__).resolve().parent
HAZARD_RATIO = {"placebo": 1.0, "low": 0.8, "high": 0.62}
RESPONSE = {"placebo": 0.2, "low": 0.27, "high": 0.38}
CUT_OFF_DAY = {"interim": 640, "final": 1180}


def write(name: str, rows: list[dict[str, object]]) -> None:
    with (HERE / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    rng = random.Random(8)
    patients: list[dict[str, object]] = []
    looks: dict[str, list[dict[str, object]]] = {look: [] for look in CUT_OFF_DAY}
    for stage, size in ("III", 180), ("IV", 270):
        for arm in rng.sample(list(HAZARD_RATIO) * (size // 3), size):
            patient, age, entry = f"P{len(patients) + 1:03}", round(rng.gauss(63, 9)), rng.uniform(0, 400)
            patients.append({"patient": patient, "arm": arm, "stage": stage, "age": age})
            hazard = HAZARD_RATIO[arm] * (1.6 if stage == "IV" else 1) * math.exp(0.02 * (age - 63)) / 750
            death, loss = rng.expovariate(hazard), rng.expovariate(1 / 9000)
            doses = rng.choices([0, 3, 6], [2, 10, 88])[0]
            course = {"doses": doses, "deviation": int(rng.random() < 0.05),
                      "response": rng.choice(["CR", "PR", "PR"] if rng.random() < RESPONSE[arm] else ["SD", "PD", "NE"]),
                      "serious_ae": int(doses > 0 and rng.random() < (0.2 if arm == "high" else 0.14))}
            for look, day in CUT_OFF_DAY.items():
                end = min(loss, day - entry)
                looks[look].append({"patient": patient, "days": math.ceil(min(death, end)), "died": int(death <= end),
                                    **course})
    write("patients.csv", patients)
    for look, rows in looks.items():
        write(f"{look}.csv", rows)


if __name__ == "__main__":
    main()
