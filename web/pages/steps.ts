// What an author can do to a study. Each step is one of pap's commands.
import type { JsonObject } from "../module/types";
import { confirm } from "./dialog";
import { button, card, type Child, element, field, hint, row, select } from "./dom";
import { storedDraft } from "./draft";
import { Cancelled, type Command } from "./engine";
import { filePicker, saveAll } from "./files";
import { report } from "./report";
import { sourcePickers } from "./sources";
import { notice, type Run, Task, transcript } from "./task";

export interface OpenStudy {
  id: string;
  plan?: JsonObject;
  /** Shows the entries that a step has logged. */
  refresh(run: Run): Promise<unknown>;
}

const RESULTS = "/tmp/results.html";
const FORMATS: [string, string][] = [
  ["docx", "Word"],
  ["tex", "LaTeX, with macros"],
  ["html", "HTML"],
  ["md", "Markdown"],
];

const of = (study: OpenStudy, name: string, ...operands: string[]): Command => ({
  name,
  arguments: [study.id, ...operands],
  atHome: true,
  inWords: true,
});

/** A card whose buttons each start a task. */
function step(
  title: string,
  inputs: Child[],
  actions: Record<string, (run: Run) => Promise<Child[]>>,
) {
  const task = new Task();
  const buttons = Object.entries(actions).map(([words, work]) =>
    button(words, () => task.start("Working", work)),
  );
  return card(title, ...inputs, row(...buttons), task.element);
}

async function logOnceSure(
  study: OpenStudy,
  command: Command,
  question: string,
  why: string,
  run: Run,
) {
  if (!(await confirm(question, "Yes, log it", element("p", {}, why)))) throw new Cancelled();
  const { text } = await run(command);
  await study.refresh(run);
  return [transcript(text)];
}

function planStep(study: OpenStudy) {
  return step("The plan", [], {
    async "Read it"(run) {
      const { outputs } = await run({
        ...of(study, "show"),
        options: { html: RESULTS },
        outputs: [RESULTS],
      });
      return [report(outputs.get(RESULTS), "The plan in force")];
    },
    async "Amend it"() {
      if (!study.plan)
        throw new Error("the plan is private, and this browser does not hold it. Load your backup");
      if (
        storedDraft.get().plan &&
        !(await confirm("Discard the draft that you have?", "Discard it"))
      )
        throw new Cancelled();
      storedDraft.set({
        plan: { ...study.plan, pinned: undefined },
        columns: [],
        amends: study.id,
      });
      location.hash = "plan";
      return [];
    },
    async "See its changes"(run) {
      return [transcript((await run(of(study, "diff"))).text)];
    },
    "Sign as a co-author": (run) =>
      logOnceSure(
        study,
        of(study, "cosign"),
        "Sign this study?",
        "The plan must name your public key.",
        run,
      ),
  });
}

function drawStep(study: OpenStudy) {
  const roster = filePicker("Choose the roster");
  const help = hint(
    "Optional, and the strongest evidence that the plan came first. The roster has each unit's id, block and cluster, and a baseline measure. The registry sees only its hash.",
  );
  return step("Draw the treatment", [help, roster.element], {
    async Draw(run) {
      if (!roster.chosen) throw new Error("first choose the roster");
      const path = `roster/${roster.chosen[0]}`;
      const { text, warnings, outputs } = await run({
        ...of(study, "assign", path),
        options: { output: "assignment.csv" },
        files: [[path, roster.chosen[1]]],
        outputs: ["assignment.csv"],
        asks: true,
      });
      await study.refresh(run);
      return [transcript(warnings + text), saveAll(outputs)];
    },
  });
}

function dataSteps(study: OpenStudy) {
  const data = sourcePickers("the data");
  data.follow(study.plan);
  const datasets = (study.plan?.datasets ?? []) as string[];
  const [dataset, reason, format] = [select(datasets), element("input"), select(FORMATS)];
  const running = step(
    "Run the plan",
    [
      hint(
        "The first data that are logged are the ones that count. You see how they are read before that. The registry sees only hashes.",
      ),
      data.element,
      datasets.length > 0 && field("Dataset", dataset),
      field(
        "The reason for a correction",
        reason,
        "Only if these data replace ones that you logged. It is public.",
      ),
    ],
    {
      async Run(run) {
        const { operands, files } = data.given();
        const options = {
          dataset: dataset.value || undefined,
          reason: reason.value.trim() || undefined,
          table: [RESULTS],
        };
        const { warnings, outputs } = await run({
          ...of(study, "run", ...operands),
          options,
          files,
          outputs: [RESULTS],
          asks: true,
        });
        await study.refresh(run);
        return [transcript(warnings), report(outputs.get(RESULTS), "The results")];
      },
    },
  );
  const writing = step(
    "Write the tables",
    [
      hint("With the data chosen above, they include balance and attrition by arm."),
      field("Format", format),
    ],
    {
      async "Save the tables"(run) {
        const { operands, files } = data.given(false);
        const [name, macros] = [
          `results.${format.value}`,
          format.value === "tex" ? "numbers.tex" : undefined,
        ];
        const options = { output: [name], macros, data: operands };
        const { outputs } = await run({
          ...of(study, "report"),
          options,
          files,
          outputs: [name, "numbers.tex"],
        });
        return [saveAll(outputs)];
      },
    },
  );
  return [running, writing];
}

function journalStep(study: OpenStudy) {
  const saving = (command: string, output: string) => async (run: Run) => {
    const { outputs } = await run({
      ...of(study, command),
      options: { output },
      outputs: [output],
    });
    return [saveAll(outputs)];
  };
  const help = hint(
    "The bundle goes with the paper. It holds the plans, the results and the registry's proofs, and no data.",
  );
  return step("For the journal", [help], {
    "Save the bundle": saving("export", "bundle.json"),
    "Save a table of claims": saving("claims", "claims.csv"),
    async "Show the registry's key"(run) {
      const { result } = await run({ name: "init", atHome: true });
      return [notice(element("code", {}, result?.verifier_key as string))];
    },
  });
}

function endingStep(study: OpenStudy) {
  const reason = element("input");
  return step(
    "Publish, or withdraw",
    [field("The reason for a withdrawal", reason, "It is public.")],
    {
      Publish: (run) =>
        logOnceSure(
          study,
          of(study, "publish"),
          "Publish this study?",
          "Every version of the plan, its documents and every result become public, for good. No file that lists units does.",
          run,
        ),
      async Withdraw(run) {
        if (!reason.value.trim()) throw new Error("say why the study stops");
        const command = { ...of(study, "withdraw"), options: { reason: reason.value } };
        return logOnceSure(
          study,
          command,
          "Withdraw this study?",
          "No paper on it can then be verified.",
          run,
        );
      },
    },
  );
}

export function stepsOf(study: OpenStudy): HTMLElement[] {
  return [
    planStep(study),
    drawStep(study),
    ...dataSteps(study),
    journalStep(study),
    endingStep(study),
  ];
}
