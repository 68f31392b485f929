pap: 1
title: Every model, step and learner
sources:
  early: {baseline: [site, year, x, w, kind]}
  late: {baseline: [site, year, x, w, kind]}
tables:
  people:
    - from: early
    - append: late
    - {keep: x < 2.5, because: Too high at baseline}
    - set: ["grade = findInterval(y, c(0, 1, 2))", "size = exp(w) + log1p(abs(x))^1.5"]
    - {set: ["before = lag(x)", "site_x = mean(x)"], by: [site], order: [id]}
  visits:
    - from: people
    - {longer: [v0, v1, v2], names_to: visit, values_to: score}
    - set: ["period = match(visit, c('v0', 'v1', 'v2'))", "start = 2 * d", "high = score > 1"]
  spread:
    - from: visits
    - {wider: visit, values: [score], by: [id]}
  totals:
    - from: visits
    - {collapse: ["total = sum(score)"], by: [id]}
  main:
    - from: people
    - {join: spread, by: [id]}
    - {join: totals, by: [id]}
data: {table: main, id: id, treatment: d, covariates: [x, w, kind]}
design: {type: complete, p: 0.5}
models:
  - {id: absorbed, formula: y ~ d * x + before | site + year, weights: size, cluster: [site, year], se: cr1}
  - {id: cr2, formula: "total ~ d + kind | site[w]", cluster: site}
  - {id: wild, formula: score_v2 ~ d + site_x, cluster: site, inference: wild, draws: 199}
  - {id: instrumented, formula: y ~ x | took ~ d}
  - {for: {type: [logit, probit]}, id: "{type}", type: "{type}", formula: ill ~ d + x}
  - {id: poisson, type: poisson, formula: count ~ d + offset(log(size)) | site}
  - {id: negbin, type: negbin, formula: count ~ d + x}
  - {id: ordered, type: ordered, formula: grade ~ d + x}
  - {id: cox, type: cox, formula: "Surv(weeks, died) ~ d + x + strata(year)"}
  - {id: imputed, formula: gappy ~ d + x, missing: impute, imputations: 5, auxiliary: [y]}
  - {id: mixed, table: visits, type: mixed, formula: score ~ d + period + (1 | site/id), df: kenward_roger}
  - {id: mmrm, table: visits, type: mmrm, formula: score ~ d + visit + us(visit | id)}
  - {id: glmer, table: visits, type: glmer, family: logit, formula: high ~ d + (1 | id)}
  - {id: did, table: visits, type: did, outcome: score, time: period, first_treated: start, covariates: [x]}
hypotheses:
  - for: {m: [absorbed, cr2, wild, logit, probit, poisson, negbin, ordered, cox, imputed, mixed, mmrm, glmer]}
    id: "{m}"
    model: "{m}"
    term: d
  - {id: joint, model: cr2, terms: ["kind[*]"]}
  - {id: take_up, model: instrumented, term: took, alternative: equivalent, null: [-2, 2]}
  - {id: risk_ratio, model: logit, average: {column: d, contrast: [1, 0]}, compare: ratio}
  - {for: {type: [fisher, chisq]}, id: "{type}", model: {type: "{type}", formula: ill ~ d}}
  - {id: cmh, model: {type: cmh, formula: ill ~ d | year}}
  - {id: wilcoxon, model: {type: wilcoxon, formula: y ~ d}}
  - {id: logrank, model: {type: logrank, formula: "Surv(weeks, died) ~ d"}}
  - {id: risks, model: {type: risk_difference, formula: ill ~ d | year}, term: "d[1]"}
  - {id: curves, model: {type: kaplan_meier, formula: "Surv(weeks, died) ~ d", horizon: 10}, term: "rmst[1] - rmst[0]"}
  - {id: correlation, model: {type: correlation, formula: y ~ x, method: spearman}, term: r}
  - {id: did, model: did, term: att}
  - {id: rd, model: {type: rd, formula: y ~ w, covariates: [x]}, term: effect}
  - {id: varies, model: {type: heterogeneity, outcome: y, learner: ols}, term: slope, alternative: greater}
  - {id: policy, model: {type: policy, outcome: y, learner: ols, cost: 0.4}, term: gain, alternative: greater}
  - {id: subgroup, model: {type: best_subgroup, outcome: y, learner: ols, subgroups: {low: x < 0, high: x >= 0}}, term: effect}
  - {id: lasso_logit, outcome: ill, estimator: {method: double_selection, family: logit}}
  - {id: lasso_poisson, outcome: count, estimator: {method: partialling_out, family: poisson}}
  - for: {learner: [none, mean, ols, ridge, lasso, forest, boost, stack]}
    id: "crossfit_{learner}"
    outcome: y
    estimator: {learner: "{learner}"}
  - {for: {method: [difference, lin, dml, aipw]}, id: "{method}", outcome: total, estimator: {method: "{method}"}}
tests:
  - {id: step_up, rule: hochberg, of: [logit, cox, mmrm]}
describe:
  - {id: median_size, value: median(size)}
