"""Register, run and verify pre-analysis plans. Each function is the command of that name in the program pap.

    study = pap.commit("plan.yaml")
    pap.run(study, frame).table
"""
from .commands import assign, call, check, commit, estimate, export, keygen, report, run, verify
from .program import PapError, PapWarning, binary
from .results import Result, Verdict

__all__ = ["PapError", "PapWarning", "Result", "Verdict", "assign", "binary", "call", "check", "commit", "estimate",
           "export", "keygen", "report", "run", "verify"]
