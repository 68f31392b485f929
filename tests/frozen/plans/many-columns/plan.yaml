pap: 1
title: Many columns, many blocks, and a term across models
data:
  id: id
  treatment: d
  covariates: [
    x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, x20,
    x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, x31, x32, x33, x34, x35, x36, x37, x38, x39,
    x40, x41, x42, x43, x44, x45, x46, x47, x48, x49]
design: {type: complete, block: block}
models:
  - {for: {y: [line, bend]}, id: "{y}", formula: "{y} ~ d + x0 | block"}
hypotheses:
  - {for: {y: [line, bend]}, id: "stack_{y}", outcome: "{y}"}
  - {id: boost, outcome: bend, estimator: {learner: boost}}
  - {id: balanced, outcome: bend, covariates: [x0, x1], estimator: {method: residual_balancing}}
  - {id: across, term: bend$d - line$d}
