// Which of a plan's keys a form shows at first, and what it calls them. Every other key is one
// choice away, under its own name.
import type { JsonObject } from "../module/types";
import { sentence } from "./dom";
import type { Path } from "./paths";

const FIRST: Record<string, string[] | undefined> = {
  "": ["title", "about", "data", "design", "models", "hypotheses"],
  about: ["authors", "abstract"],
  data: ["id", "treatment", "covariates"],
  design: ["type", "p", "units", "block", "cluster"],
  models: ["id", "formula"],
  hypotheses: ["id", "outcome", "alternative", "role", "estimator"],
};
const FIRST_OF_A_TERM = ["id", "model", "term", "alternative", "role"];

const LABELS: Record<string, string | undefined> = {
  about: "About the study",
  data: "Columns of the data",
  "data.id": "Unit",
  "design.p": "Share treated",
  "design.units": "Planned number of units",
  "hypotheses.id": "Name",
  "models.id": "Name",
  "tests.id": "Name",
  "tests.of": "Hypotheses",
  "models.se": "Standard errors",
};

/** In place of the schema's words, where those speak of JSON or only repeat the label. */
const HELP: Record<string, string | undefined> = {
  title: "",
  data: "",
  "design.units": "",
  "design.p": "Such as 0.5; or by arm, as cash: 0.25, loan: 0.25, none: 0.5.",
  "hypotheses.outcome": "The column that will hold it. It need not exist yet.",
  "hypotheses.role": "",
  "hypotheses.contrast": "The treated arm and then the control, as cash, none.",
  "hypotheses.estimator": "",
};

const ITEMS: Record<string, string | undefined> = {
  hypotheses: "hypothesis",
  models: "model",
  tests: "test",
  derive: "derived column",
  describe: "description",
  where: "condition",
};

const UNSHOWN = ["pap", "$schema", "pinned", "documents"];

const placeOf = (path: Path) => path.filter((step) => typeof step === "string").join(".");

export function firstKeys(path: Path, value: JsonObject): string[] {
  if (placeOf(path) === "hypotheses" && value.model !== undefined) return FIRST_OF_A_TERM;
  return FIRST[placeOf(path)] ?? [];
}

export const isShown = (path: Path) => path.length > 1 || !UNSHOWN.includes(String(path[0]));
export const isLong = (path: Path) => ["about.abstract", "about.notes"].includes(placeOf(path));
export const itemName = (path: Path) => ITEMS[String(path.at(-1))] ?? "step";

export function helpOf(path: Path, description?: string) {
  const own = typeof path.at(-1) === "string" ? HELP[placeOf(path)] : "";
  return (own ?? (description && sentence(description))) || undefined;
}

export function labelOf(path: Path): string {
  const step = path[path.length - 1];
  const words =
    typeof step === "number"
      ? `${itemName(path.slice(0, -1))} ${String(step + 1)}`
      : (LABELS[placeOf(path)] ?? step.replaceAll("_", " "));
  return words.charAt(0).toUpperCase() + words.slice(1);
}
