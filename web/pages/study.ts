// The Study page: one study's record, and its steps.
import type { JsonObject } from "../module/types";
import { card, element, fill, hint } from "./dom";
import { registryUrl } from "./engine";
import { keysCard } from "./keys";
import { stepsOf } from "./steps";
import { rememberStudy } from "./studies";
import { problem, type Run, Task } from "./task";

/** What `pap show` gives. */
interface Shown {
  study: string;
  title: string | null;
  stage: string;
  embargoed: boolean;
  entries: { time: string; who: string; what: string }[];
  lacks: string[];
  plan?: JsonObject | null;
}

function timeline({ study, stage, embargoed, entries, lacks }: Shown) {
  const items = entries.map(({ time, who, what }) =>
    element(
      "li",
      {},
      element("time", { datetime: time }, `${time.slice(0, 10)} ${time.slice(11, 16)} UTC, ${who}`),
      what,
    ),
  );
  return [
    element(
      "p",
      {},
      element("span", { class: "badge" }, stage),
      embargoed && element("span", { class: "badge" }, "under embargo"),
    ),
    hint(
      "Study ",
      element("code", {}, study),
      " ",
      registryUrl && element("a", { href: `${registryUrl}/study/${study}` }, "Its public page"),
    ),
    element("ol", { class: "timeline" }, ...items),
    lacks.length > 0 && problem(`this browser lacks ${lacks.join("; ")}. Load your backup below`),
  ];
}

export function studyPage(id: string): HTMLElement {
  const task = new Task();
  const title = element("h1", { tabindex: "-1", dir: "auto" }, "A study");
  const record = element("div");

  async function show(run: Run): Promise<Shown> {
    const shown = (await run({ name: "show", arguments: [id], atHome: true }))
      .result as unknown as Shown;
    title.textContent = shown.title ?? "A plan under embargo";
    fill(record, ...timeline(shown));
    rememberStudy(shown.study, shown.title);
    return shown;
  }

  const steps = element("div");
  const load = () =>
    task.start("Reading the study's record", async (run) => {
      const { study, plan } = await show(run);
      fill(
        steps,
        card("Its record", record),
        ...stepsOf({ id: study, plan: plan ?? undefined, refresh: show }),
      );
      return [];
    });
  void load();
  return element(
    "div",
    {},
    element("a", { href: "#study" }, "All your studies"),
    title,
    task.element,
    steps,
    keysCard(() => void load()),
  );
}
