pap: 1
title: Do grants to poor towns create jobs?
data: {id: town}
design: {type: observational}
models:
  - {id: panel, type: did, outcome: jobs, time: year, first_treated: first_grant}
  - {id: cutoff, type: rd, formula: jobs ~ poverty, cutoff: 20, where: year == 2020}
hypotheses:
  - {id: average, model: panel, term: att}
  - {id: first_year, model: panel, term: "event[0]"}
  - {id: earlier_trends, model: panel, terms: ["event[-2]", "event[-3]", "event[-4]"], role: secondary}
  - {id: jump, model: cutoff, term: effect}
