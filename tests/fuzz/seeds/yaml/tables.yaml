pap: 1
title: Does a cash grant raise household income?
sources:
  households: {baseline: true}   # one row a household, from before the draw
  members: {missing: [-99]}      # one row a person, from the endline
tables:
  incomes:
    - from: members
    - collapse: ["income = sum(wage, na.rm = TRUE)"]
      by: [household]
  main:
    - from: households
    - keep: consent == 1
      because: No consent
    - join: incomes
      by: [household]
    - set: ["poor = income < 2000", "log_income = log1p(income)"]
data: {table: main, id: household, treatment: cash, covariates: [size]}
design: {type: complete, p: 0.5}
hypotheses:
  - for: {y: [poor, log_income]}
    id: "{y}"
    outcome: "{y}"
    estimator: {method: lin}
