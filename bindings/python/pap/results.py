"""Results and verdicts, as data frames and in words. `json` has all that the program gave."""
from dataclasses import dataclass

import pandas as pd

from .program import Json


@dataclass(repr=False)
class Result:
    json: Json

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each hypothesis. `p` is before any adjustment, and `rejected` is the decision of the plan's tests."""
        rejected = {name for test in self.json["tests"] for name in test["rejected"]}
        rows = [{**one, **dict(zip(("ci_low", "ci_high"), one.get("ci") or ())), "rejected": one["id"] in rejected}
                for one in self.json["hypotheses"]]
        columns = "id estimate se statistic p ci_low ci_high n rejected guarantee status".split()
        return pd.DataFrame(rows, columns=columns).set_index("id")

    def __repr__(self) -> str:
        study = self.json["study"]
        return f"{f'Study {study}' if study else 'Unregistered: nothing was logged.'}\n{self.table.to_string()}"


@dataclass(repr=False)
class Verdict:
    json: Json

    @property
    def verdict(self) -> str:
        """verified, unproven or refuted."""
        return str(self.json["verdict"])

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def __repr__(self) -> str:
        reasons = (f"\n- {one['reason']} {one.get('ask') or ''}" for one in self.json["reasons"])
        return f"{self.json['heading']}. {self.json['headline']}{''.join(reasons)}"
