pap: 1
title: Two doses of a drug against placebo in advanced cancer
datasets: [interim, final]
sources:
  patients: {baseline: true}
  followup: {}

tables:
  itt:
    - from: patients
    - join: followup
      by: [patient]
    - set: ["months = days / 30.4375", "responded = response %in% c('CR', 'PR')"]
  safety:
    - from: itt
    - keep: doses > 0
      because: Never dosed
  per_protocol:
    - from: itt
    - keep: doses >= 5 & deviation == 0
      because: Under five doses, or a major deviation

data: {table: itt, id: patient, treatment: arm}
design: {type: complete, block: stage, units: 450}

models:
  - for: {look: [interim, final]}
    id: "cox_{look}"
    dataset: "{look}"
    type: cox
    formula: Surv(months, died) ~ arm + strata(stage)
    reference: {arm: placebo}
    se: classical
  - {id: cox_per_protocol, dataset: final, table: per_protocol, type: cox,
     formula: "Surv(months, died) ~ arm + strata(stage)", reference: {arm: placebo}, se: classical}
  - {id: curves, dataset: final, type: kaplan_meier, formula: "Surv(months, died) ~ arm", horizon: 24}
  - {id: response, dataset: final, type: risk_difference, formula: "responded ~ arm | stage", reference: {arm: placebo}}
  - {id: harm, dataset: final, table: safety, type: fisher, formula: "serious_ae ~ arm"}

hypotheses:
  - {id: high_interim, dataset: interim, model: cox_interim, term: "arm[high]", exponentiate: true, alternative: less}
  - {for: {dose: [high, low]}, id: "{dose}_survival", dataset: final, model: cox_final, term: "arm[{dose}]",
     exponentiate: true, alternative: less}
  - {for: {dose: [high, low]}, id: "{dose}_response", dataset: final, model: response, term: "arm[{dose}]",
     alternative: greater, role: secondary}
  - {id: high_per_protocol, dataset: final, model: cox_per_protocol, term: "arm[high]", exponentiate: true, role: secondary}
  - {id: high_months_gained, dataset: final, model: curves, term: "rmst[high] - rmst[placebo]", role: secondary}
  - {for: {arm: [high, placebo]}, id: "{arm}_median", dataset: final, model: curves, term: "median[{arm}]", role: secondary}
  - {id: serious_ae, dataset: final, model: harm, role: secondary}

# The one-sided 0.025 is split: 0.01 may stop the trial early, and 0.015 goes through the gates.
tests:
  - {id: monitoring, rule: sequential, of: [high_interim, high_survival], alpha: 0.01,
     information: [0.65, 1], spending: obrien_fleming}
  - id: gates
    rule: graph
    alpha: 0.015
    of: [high_survival, low_survival, high_response, low_response]
    weights: {high_survival: 0.5, low_survival: 0.5}
    transitions:
      high_survival: {high_response: 1}
      high_response: {low_survival: 1}
      low_survival: {low_response: 1}
      low_response: {high_survival: 1}
