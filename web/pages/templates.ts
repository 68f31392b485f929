// Plans to start from. What only the researcher can know is left out, so that the form asks for it.
import type { JsonObject } from "../module/types";

export const TEMPLATES: { name: string; about: string; plan: JsonObject }[] = [
  {
    name: "Two-arm trial",
    about: "People are drawn into treatment or control.",
    plan: {
      data: { id: "id", treatment: "treated" },
      design: { type: "complete", p: 0.5 },
      hypotheses: [{ id: "main" }],
    },
  },
  {
    name: "Cluster trial",
    about: "Whole villages or schools are drawn, within districts.",
    plan: {
      data: { id: "id", treatment: "treated" },
      design: { type: "complete", p: 0.5, block: "district", cluster: "village" },
      hypotheses: [{ id: "main" }],
    },
  },
  {
    name: "Survey experiment",
    about: "The survey draws each condition, and a scale is scored.",
    plan: {
      data: { id: "ResponseId", treatment: "condition" },
      derive: [{ name: "score", op: "mean", of: ["item_1", "item_2", "item_3"] }],
      design: { type: "bernoulli", p: { treatment: 0.5, control: 0.5 } },
      hypotheses: [
        {
          id: "main",
          outcome: "score",
          contrast: ["treatment", "control"],
          estimator: { method: "difference" },
        },
      ],
    },
  },
  {
    name: "Clinical trial",
    about: "A hazard ratio, and then an odds ratio.",
    plan: {
      data: { id: "patient", treatment: "treated" },
      design: { type: "complete", p: 0.5, block: "site" },
      models: [
        { id: "survival", type: "cox", formula: "Surv(months, died) ~ treated + strata(site)" },
        { id: "response", type: "logit", formula: "responded ~ treated" },
      ],
      hypotheses: [
        { id: "hazard_ratio", model: "survival", term: "treated", exponentiate: true },
        {
          id: "odds_ratio",
          model: "response",
          term: "treated",
          exponentiate: true,
          role: "secondary",
        },
      ],
    },
  },
  {
    name: "Panel",
    about: "A policy reaches places in different years.",
    plan: {
      data: { id: "place" },
      design: { type: "observational" },
      models: [
        { id: "panel", type: "did", outcome: "outcome", time: "year", first_treated: "first_year" },
      ],
      hypotheses: [{ id: "average_effect", model: "panel", term: "att" }],
    },
  },
];
