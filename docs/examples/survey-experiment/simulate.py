"""Writes export.csv: a made-up experiment, as Qualtrics exports one."""
import csv
import json
import random
from pathlib import Path

ITEMS = ["I feel calm", "I feel tense", "I feel at ease", "I feel worried"]
REVERSED = (1, 3)


def answers(rng: random.Random, calm: float) -> list[object]:
    scores = [min(7, max(1, round(4 + calm + rng.gauss(0, 0.8)))) for _ in ITEMS]
    return ["" if rng.random() < 0.02 else 8 - score if i in REVERSED else score for i, score in enumerate(scores)]


def main() -> None:
    rng = random.Random(3)
    questions = {"StartDate": "Start Date", "Status": "Response Type", "Finished": "Finished",
                 "Duration (in seconds)": "Duration (in seconds)", "ResponseId": "Response ID",
                 **{f"{time}_{i + 1}": f"Right now, how much do you agree? - {item}"
                    for time in ("pre", "post") for i, item in enumerate(ITEMS)},
                 "attention": 'To show that you are reading, choose "Disagree"', "condition": "condition"}
    with (Path(__file__).resolve().parent / "export.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([questions, questions.values(), [json.dumps({"ImportId": name}) for name in questions]])
        for i in range(166):
            condition, calm = rng.choice(["breathing", "control"]), rng.gauss(0, 0.9)
            finished = rng.random() < 0.96
            gain = 0.1 + 0.45 * (condition == "breathing") + rng.gauss(0, 0.5)
            writer.writerow([f"2026-03-{2 + i // 20:02} {9 + i % 10:02}:{rng.randrange(60):02}:00", int(i < 2), int(finished),
                             round(rng.lognormvariate(6, 0.3)), f"R_{rng.getrandbits(48):012x}", *answers(rng, calm),
                             *(answers(rng, calm + gain) if finished else [""] * len(ITEMS)),
                             2 if rng.random() < 0.93 else 6, condition])


if __name__ == "__main__":
    main()
