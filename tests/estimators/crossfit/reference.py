"""Writes trial.csv, folds*.csv and reference.json: the cross-fit, computed directly from its formulas
with NumPy and scikit-learn. Run it in this folder."""
import json

import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso

N = 240
rng = np.random.default_rng(1)
t = pd.DataFrame({"id": [f"u{i:03}" for i in range(N)], "x1": rng.normal(size=N).round(2),
                  "town": [f"t{k}" for k in rng.integers(5, size=N)],
                  "x2": (1e6 + rng.exponential(size=N)).round(2),
                  "x3": np.where(rng.random(N) < .1, np.nan, rng.integers(4, size=N)),
                  "woman": rng.integers(2, size=N), "pair": np.arange(N) // 2,
                  "site": np.arange(N) // 40, "village": np.arange(N) // 40 * 10 + rng.integers(10, size=N)})
t["twice"] = 2 * t.x1 + t.woman
t["d"] = rng.permutation(N) % 5 < 2
t["d_pair"] = (np.arange(N) + np.repeat(rng.integers(2, size=N // 2), 2)) % 2
t["d_village"] = t.village % 10 < 3 + t.site % 3
t["y"] = (t.x1 + t.x2 - 1e6 + (t.town == "t1") + t.site / 2 + t.d + rng.normal(size=N)).round(2)
t = t.astype({"d": int, "d_village": int})
t.to_csv("trial.csv", index=False)
FOLDS = {"unit": np.arange(N) % 3, "many": np.arange(N) % 80, "pair": t.pair.to_numpy() % 5,
         "village": t.village.to_numpy() % 4}
for name, folds in FOLDS.items():
    pd.DataFrame({"id": t.id, "fold": folds + 1}).to_csv(f"folds_{name}.csv", index=False)
X = np.column_stack([t.x1, pd.get_dummies(t.town), t.x2, t.x3.fillna(t.x3.mean()), t.x3.isna(),
                     t.woman, t.twice]).astype(float)
Y = t.y.to_numpy()


def slopes(learner, x, y, w, variance):
    root, beta = np.sqrt(w / w.sum()), np.zeros(x.shape[1])
    x, y = x * root[:, None], y * root
    sd = np.linalg.norm(x, axis=0)
    use = list(np.flatnonzero((sd ** 2 > 1e-10 * variance) & (variance > 1e-12)))
    if learner["type"] == "ols":
        kept = []
        for j in use:
            left = x[:, j] - x[:, kept] @ np.linalg.lstsq(x[:, kept], x[:, j], rcond=None)[0]
            kept += [j] * bool(left @ left > 1e-10 * variance[j])
        beta[kept] = np.linalg.lstsq(x[:, kept], y, rcond=None)[0]
    elif learner["type"] == "ridge":
        z = x[:, use] / sd[use]
        beta[use] = np.linalg.solve(z.T @ z + learner["lambda"] * np.eye(len(use)), z.T @ y) / sd[use]
    elif learner["type"] == "lasso":
        model = Lasso(learner["lambda"] / len(y), fit_intercept=False, tol=1e-14, max_iter=10 ** 6)
        beta[use] = model.fit(x[:, use] / sd[use], y).coef_ / sd[use]
    return beta


def predict(learner, train, w, block):
    both = np.column_stack([Y, X])
    overall = np.average(both[train], axis=0, weights=w[train])
    means = np.tile(overall, (N, 1))
    for b in set(block[train]):
        own = train & (block == b)
        means[block == b] = np.average(both[own], axis=0, weights=w[own])
    c = both - means
    variance = np.average((both - overall)[train, 1:] ** 2, axis=0, weights=w[train])
    return means[:, 0] + c[:, 1:] @ slopes(learner, c[train, 1:], c[train, 0], w[train], variance)


def scatter(v):
    return len(v) * np.var(v, ddof=1) if len(v) > 1 else float(np.sum(np.square(v)))


def analyse(case):
    design, learner, known = case["design"], case["estimator"]["learner"], case["estimator"].get("known_p")
    d, fold = t[case["treatment"]].to_numpy(), FOLDS[case["folds"]]
    block = t[design["block"]].to_numpy() if "block" in design else np.zeros(N, int)
    inside = t.woman.to_numpy() == 1 if "where" in case else np.ones(N, bool)
    rows = pd.DataFrame({"d": d, "block": block, "fold": fold, "c": t[design.get("cluster", "id")]})
    c = rows.groupby("c").first()
    share = np.full(N, design["p"]) if known else rows.block.map(c.groupby("block").d.mean()).to_numpy()
    w = ((d - share) / (share * (1 - share))) ** 2

    def model(k, second):
        train = inside & (fold != k) & (fold != second)
        if not learner.get("by_arm"):
            return predict(learner, train, w, block)
        return sum(part * predict(learner, train & (d == arm), w, block)
                   for arm, part in ((1, 1 - share), (0, share)))

    two = case["scheme"] == "two_fold"
    group = ["block"] if two else ["block", "fold"]
    p = share if known else rows.join(c.groupby(group).d.mean().rename("p"), on=group).p.to_numpy()
    phi = np.zeros(N)
    for k in set(fold):
        for second in set(fold) if two else [k]:
            f = model(k, second)
            for i in np.flatnonzero(fold == k):
                others = c.fold.values[(c.block.values == block[i]) & (c.d.values != d[i])]
                phi[i] += f[i] * (np.mean(others == second) if two else 1)
    psi, n = (d - p) / (p * (1 - p)) * (Y - phi), inside.sum()
    tau = psi[inside].mean()
    c["u"] = pd.Series((psi - tau) * inside).groupby(rows.c).sum()
    separate, pooled, df, small = 0, 0, 0, []
    for _, g in c.groupby(group):
        u1, u0 = g.u[g.d == 1].to_numpy(), g.u[g.d == 0].to_numpy()
        if min(len(u1), len(u0)) < 2:
            small.append(g.u.sum())
            continue
        separate += scatter(u1) + scatter(u0)
        pooled += len(g) / (len(g) - 2) * (len(u1) ** 2 / len(u0) * u1.var() + len(u0) ** 2 / len(u1) * u0.var())
        df += len(g) - 2
    v, df = max(separate, pooled) + scatter(small), df + max(len(small) - 1, 0)
    if known:
        null = pd.Series((Y - phi - tau * (d - 1 + p)) * inside).groupby(rows.c).sum()
        v, df = max(scatter(c.u), (null ** 2).sum() / (p[0] * (1 - p[0]))), len(c) - 1
    sizes = pd.Series(inside).groupby(rows.c).sum()
    return {"estimate": tau, "se": v ** .5 / n, "df": max(1, df * n ** 2 / (len(c) * (sizes ** 2).sum())),
            "r2": 1 - np.var((Y - phi)[inside]) / np.var(Y[inside])}


COMPLETE, WOMEN = {"type": "complete"}, {"where": {"column": "woman", "equals": 1}}
SETTINGS = [
    {"treatment": "d", "design": COMPLETE, "folds": "unit", "scheme": "one_fold"},
    {"treatment": "d", "design": COMPLETE, "folds": "unit", "scheme": "one_fold", **WOMEN},
    {"treatment": "d", "design": {**COMPLETE, "block": "site"}, "folds": "unit", "scheme": "two_fold"},
    {"treatment": "d_pair", "design": {**COMPLETE, "block": "pair"}, "folds": "pair", "scheme": "one_fold"},
    {"treatment": "d_village", "design": {**COMPLETE, "block": "site", "cluster": "village"},
     "folds": "village", "scheme": "two_fold", **WOMEN},
    {"treatment": "d", "design": {"type": "bernoulli", "p": .4}, "folds": "many", "scheme": "one_fold", **WOMEN}]
LEARNERS = [{"type": "mean"}, {"type": "ols"}, {"type": "ols", "by_arm": True},
            {"type": "ridge", "lambda": .3}, {"type": "lasso", "lambda": .05}]
cases = [{**s, "estimator": {"learner": learner, "known_p": "p" in s["design"]}} for s in SETTINGS for learner in LEARNERS
         if not (learner["type"] == "lasso" and "where" in s)]  # among women, two columns are the same
with open("reference.json", "w") as out:
    out.write('{"cases": [\n' + ",\n".join(json.dumps({**c, **analyse(c)}) for c in cases) + "\n]}\n")
