pap: 1
title: Does a minute of slow breathing calm people?
sources:
  survey:
    baseline: [Status, pre_1, pre_2, pre_3, pre_4]

tables:
  people:
    - from: survey
    - keep: Status == 0
      because: A preview
    - keep: Finished == 1
      because: Did not finish
    - keep: attention == 2
      because: Failed the attention check
    # Items 2 and 4 are worded in reverse, on a scale from 1 to 7.
    - for: {time: [pre, post]}
      set: ["{time} = rowMeans(cbind({time}_1, 8 - {time}_2, {time}_3, 8 - {time}_4), na.rm = TRUE)"]
  measures:
    - from: people
    - longer: [pre, post]
      names_to: time
      values_to: calm

data: {table: people, id: ResponseId, treatment: condition}
design: {type: bernoulli, p: {breathing: 0.5, control: 0.5}}

models:
  - id: mixed_design
    table: measures
    type: mixed
    formula: calm ~ condition * time + (1 | ResponseId)
    contrasts: sum

hypotheses:
  - {id: interaction, model: mixed_design, terms: ["condition[*]:time[*]"]}
  - {id: time, model: mixed_design, terms: ["time[*]"], role: secondary}
  - id: after
    model: mixed_design
    average: {column: condition, contrast: [breathing, control], at: {time: post}}
    role: secondary
  - {id: before_and_after, model: {type: correlation, formula: post ~ pre}, term: r, role: secondary}

tests:
  - {id: main, rule: each, of: [interaction]}
