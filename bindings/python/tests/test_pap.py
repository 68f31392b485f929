import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import pap

PLAN = {"pap": 1, "title": "Coaching", "design": {"type": "complete", "p": 0.5},
        "data": {"id": "id", "treatment": "d", "covariates": ["x", "town", "seen", "owner", "children"]},
        "hypotheses": {"id": "y", "outcome": "y", "estimator": {"method": "difference"}}}


def people():
    rng = np.random.default_rng(1)
    return pd.DataFrame({
        "id": [f"{i:03}" for i in range(80)], "d": np.arange(80) % 2, "y": rng.normal(size=80),
        "x": rng.normal(size=80).astype("float32"), "town": rng.choice(["Łódź", "Lyon", None], 80),
        "seen": pd.Timestamp("2030-01-01") + pd.to_timedelta(np.arange(80) % 9, "D"), "owner": rng.random(80) < 0.5,
        "children": pd.array([None, *rng.integers(0, 4, 79)], "Int64")})


class Package(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, PAP_HOME=str(self.folder), PAP_REGISTRY="", PAP_KEY=""))

    def test_a_frame_gives_the_difference_in_means(self):
        frame = people()
        arms = frame.groupby("d").y
        row = pap.estimate(PLAN, frame.set_index("id")).table.loc["y"]
        self.assertAlmostEqual(row.estimate, arms.mean().diff()[1], 14)
        self.assertAlmostEqual(row.se, (arms.var() / 40).sum() ** 0.5, 14)

    def test_an_error_names_the_cell(self):
        frame = people().astype({"y": object})
        frame.loc[6, "y"] = "high"
        with self.assertRaisesRegex(pap.PapError, "^the data frame `data`") as raised:
            pap.estimate(PLAN, frame)
        self.assertEqual((raised.exception.row, raised.exception.column), (7, "y"))

    def test_long_ids_stay_apart(self):
        self.assertEqual(pap.estimate(PLAN, people().assign(id=2 ** 60 + np.arange(80))).table.n["y"], 80)

    def test_a_study_is_drawn_run_and_verified(self):
        pap.keygen("sésame")
        with self.assertRaisesRegex(pap.PapError, "password"):
            pap.commit(PLAN)
        study = pap.commit(PLAN, "sésame", embargo=True)
        drawn = pap.assign(study, people()[["id", "x"]], "sésame")
        trial = people().drop(columns="d").merge(drawn[["id", "d"]])
        self.assertEqual(pap.run(study, trial, "sésame").table.n["y"], 80)
        paper, bundle = self.folder / "paper.docx", self.folder / "bundle.json"
        pap.report(study, paper, trial)
        pap.export(study, bundle)
        self.assertTrue(pap.verify(bundle, trial, paper))
        trial.to_csv(self.folder / "trial.csv", index=False)
        self.assertRegex(repr(pap.verify(bundle, self.folder / "trial.csv", paper)), "^Verified")
        self.assertFalse(pap.verify(bundle, trial.assign(y=trial.y + trial.d), paper))

    def test_data_that_do_not_fit_are_not_logged(self):
        pap.keygen(None)
        study = pap.commit(PLAN)
        with self.assertRaisesRegex(pap.PapError, "Nothing is logged.*yes=True"):
            pap.run(study, people().drop(columns="y"))

    def test_a_frame_has_the_content_of_its_stata_file(self):
        people().fillna({"town": "", "children": 0}).astype({"children": int}).to_stata(
            self.folder / "p.dta", write_index=False, version=118, convert_dates={"seen": "td"})
        pap.keygen(None)
        study = pap.commit(PLAN)
        self.assertEqual(pap.run(study, self.folder / "p.dta"), pap.run(study, pd.read_stata(self.folder / "p.dta")))

    def test_a_missing_program_is_named(self):
        with mock.patch.dict(os.environ, PAP_BIN="/no/such/pap"), self.assertRaisesRegex(pap.PapError, "wheel"):
            pap.check(PLAN)
