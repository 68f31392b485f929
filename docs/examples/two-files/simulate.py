"""Writes the example's made-up households.csv and members.csv."""
import random
from pathlib import Path

HERE = Path(__file__).parent
rng = random.Random(1)
arms = rng.sample([0, 1] * 60, 120)
households, members = ["household,cash,size,consent"], ["household,person,wage"]
for household, cash in enumerate(arms, 1):
    size = rng.randint(1, 4)
    households.append(f"{household},{cash},{size},{int(rng.random() < 0.93)}")
    for person in range(1, size + 1):
        wage = -99 if rng.random() < 0.03 else round(rng.lognormvariate(6.6 + 0.3 * cash, 0.4))
        members.append(f"{household},{person},{wage}")
(HERE / "households.csv").write_text("\n".join(households) + "\n")
(HERE / "members.csv").write_text("\n".join(members) + "\n")
