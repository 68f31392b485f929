// The Plan page's card that tries the draft on a baseline or pilot file. Nothing is logged.
import { button, card, element, field, hint, row } from "./dom";
import { type Draft, filesOfPlan, PLAN_FILE } from "./draft";
import type { Dropped } from "./files";
import { report } from "./report";
import { sourcePickers } from "./sources";
import { Task, transcript } from "./task";

const PAGE = "/tmp/power.html";

export function tryingCard(draft: Draft, baseline: Dropped | undefined) {
  const task = new Task();
  const effect = element("input", { inputmode: "decimal", placeholder: "0.2 standard deviations" });
  const pilot = sourcePickers("a baseline or pilot file", baseline);
  pilot.follow(draft.plan);

  async function inputs() {
    const { operands, files } = pilot.given();
    return { data: operands, files: [...files, ...(await filesOfPlan(draft.plan))] };
  }

  const read = () =>
    task.start("Reading", async (run) => {
      const { data, files } = await inputs();
      const { text, warnings } = await run({
        name: "check",
        arguments: [PLAN_FILE],
        options: { data },
        files,
        inWords: true,
      });
      return [transcript(warnings + text)];
    });
  const simulate = () =>
    task.start("Drawing treatment afresh, many times", async (run) => {
      const { data, files } = await inputs();
      const options = {
        data,
        html: PAGE,
        effect: effect.value.trim() ? [effect.value.trim()] : [],
      };
      const { outputs } = await run({
        name: "diagnose",
        arguments: [PLAN_FILE],
        options,
        files,
        outputs: [PAGE],
      });
      return [report(outputs.get(PAGE), "Bias, size and power")];
    });

  const made = card(
    "Try it, and simulate power",
    hint(
      "For power, the file needs a column under each outcome's name, such as last year's values.",
    ),
    pilot.element,
    field("The effect to detect", effect, "In the outcome's units, or as a ratio."),
    row(button("Simulate power", simulate), button("See how the file is read", read)),
    task.element,
  );
  return { element: made, follow: pilot.follow };
}
