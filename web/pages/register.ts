// The last card of the Plan page: signs the draft and logs it, as a new study or an amendment.
import { confirm } from "./dialog";
import { button, card, checkbox, element, field, hint, row } from "./dom";
import { type Draft, filesOfPlan, PLAN_FILE } from "./draft";
import { Cancelled, type Command, registryUrl } from "./engine";
import { ensureKey } from "./keys";
import { rememberStudy } from "./studies";
import { Task } from "./task";

const PLACE = registryUrl
  ? `It is logged in the registry at ${new URL(registryUrl).host}.`
  : "This page was opened as a file, so the plan is logged in a registry of your own, inside this browser. Its dates are then only your word. For more than that, register on the page of an institution's registry.";

export function registerCard(draft: Draft, done: (study: string) => void): HTMLElement {
  const task = new Task();
  const reason = element("input");
  const embargo = checkbox("Keep the plan private until I publish it");
  const until = element("input", { type: "date" });
  const untilField = field("I promise to publish it by", until, "Optional. The promise is public.");
  untilField.hidden = true;
  embargo.input.addEventListener("change", () => (untilField.hidden = !embargo.input.checked));

  function command(): Command {
    if (draft.amends) {
      if (!reason.value.trim()) throw new Error("say why the plan changes");
      return {
        name: "amend",
        arguments: [draft.amends, PLAN_FILE],
        options: { reason: reason.value },
      };
    }
    const options = embargo.input.checked ? { embargo: true, until: until.value || undefined } : {};
    return { name: "commit", arguments: [PLAN_FILE], options };
  }

  const log = () =>
    task.start("Signing and logging", async (run) => {
      const [logging, files] = [command(), await filesOfPlan(draft.plan)];
      await run({ name: "check", arguments: [PLAN_FILE], files });
      await ensureKey(run);
      const warning = element(
        "p",
        {},
        "An entry cannot be taken back. You can amend the plan, and every version stays on the record.",
      );
      if (!(await confirm("Sign this plan and log it?", "Sign and log", warning)))
        throw new Cancelled();
      const { result } = await run({ ...logging, files, atHome: true });
      const study = result?.study as string;
      rememberStudy(study, draft.plan?.title as string);
      done(study);
      return [];
    });

  return draft.amends
    ? card(
        "Amend",
        field("Why the plan changes", reason, "This is public, even under an embargo."),
        row(button("Log the amendment", log, { class: "primary" })),
        task.element,
      )
    : card(
        "Register",
        hint(PLACE),
        embargo.label,
        untilField,
        row(button("Register this plan", log, { class: "primary" })),
        task.element,
      );
}
