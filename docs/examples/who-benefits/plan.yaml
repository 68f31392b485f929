pap: 1
title: Whom does coaching help?
data: {id: id, treatment: coached, covariates: [age, hours_before, city]}
design: {type: complete}
models:
  - {id: sorted, type: heterogeneity, outcome: hours}
  - {id: rule, type: policy, outcome: hours, cost: 3}
  - id: best
    type: best_subgroup
    outcome: hours
    subgroups: {young: age <= 35, older: age > 35, lyon: city == "Lyon"}
hypotheses:
  - {id: varies, model: sorted, term: slope, alternative: greater}
  - {id: top_less_bottom, model: sorted, term: "group[4] - group[1]"}
  - {id: targeting, model: rule, term: gain, alternative: greater}
  - {id: best_subgroup, model: best, term: effect}
  - {id: odds_of_work, outcome: employed, estimator: {method: double_selection, family: logit}, exponentiate: true}
