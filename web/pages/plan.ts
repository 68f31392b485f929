// The Plan page: from a template or a baseline file, through a form, to a registered plan.
import type { JsonObject } from "../module/types";
import { confirm } from "./dialog";
import { button, card, element, fill, heading, hint, row } from "./dom";
import { conversion, type Draft, storedDraft } from "./draft";
import { engine } from "./engine";
import { type Dropped, dropZone } from "./files";
import { PlanForm } from "./form";
import { keysCard } from "./keys";
import { sampleFile } from "./payload";
import { Preview } from "./preview";
import { registerCard } from "./register";
import type { Schema } from "./schema";
import { storeFiles } from "./storage";
import { type Run, Task } from "./task";
import { TEMPLATES } from "./templates";
import { tryingCard } from "./trying";

async function guessFrom([path, file]: Dropped, run: Run) {
  const options = { from: path };
  const { result } = await run({
    name: "new",
    arguments: ["/tmp/guess.json"],
    options,
    files: [[path, file]],
  });
  const plan = result?.plan as JsonObject;
  const columns = result?.columns as string[];
  // What pap could not guess is left for the form to ask.
  delete plan.title;
  const [first] = plan.hypotheses as JsonObject[];
  if (!columns.includes(first.outcome as string))
    plan.hypotheses = [{ ...first, id: "main", outcome: undefined }];
  return { plan, columns };
}

export class PlanPage {
  readonly element = element("div");
  private draft = storedDraft.get();
  private baseline?: Dropped;
  private trying?: ReturnType<typeof tryingCard>;
  private form: PlanForm;
  private preview: Preview;

  static async create(): Promise<PlanPage> {
    const { result } = await engine.run({ name: "schema" });
    return new PlanPage(result as Schema);
  }

  private constructor(schema: Schema) {
    this.form = new PlanForm(schema, () => {
      this.keep();
      this.preview.update();
    });
    this.preview = new Preview({
      plan: () => this.draft.plan ?? {},
      mark: (failure) => this.form.mark(failure),
      retyped: (plan) => {
        this.draft.plan = plan;
        this.form.show(plan, this.draft.columns);
        this.keep();
      },
    });
  }

  /** Another page or tab may have changed the draft. */
  open() {
    this.draft = storedDraft.get();
    if (this.draft.plan) this.showEditor(this.draft.plan);
    else this.showStart();
  }

  private keep() {
    storedDraft.set(this.draft);
    this.trying?.follow(this.draft.plan);
  }

  private begin(draft: Draft) {
    storedDraft.set(draft);
    this.open();
    this.element.querySelector("h1")?.focus();
  }

  private showStart() {
    const task = new Task();
    const fromFile = ([dropped]: Dropped[]) =>
      task.start("Reading", async (run) => {
        const isPlan = /\.(ya?ml|json)$/i.test(dropped[0]);
        this.baseline = isPlan ? undefined : dropped;
        const plan = isPlan && ((await run(conversion(...dropped))).result?.plan as JsonObject);
        this.begin(plan ? { plan, columns: [] } : await guessFrom(dropped, run));
        return [];
      });
    const templates = TEMPLATES.map(({ name, about, plan }) => {
      const start = () => {
        this.begin({ plan: { pap: 1, ...plan }, columns: [] });
      };
      const made = button("", start, { class: "template" });
      made.append(element("strong", {}, name), element("span", {}, about));
      return made;
    });
    const sample = async () => fromFile([["baseline.csv", await sampleFile("baseline.csv")]]);
    fill(
      this.element,
      ...heading(
        "Write a plan",
        "Say what you will estimate and test, in a form that a journal can replay. Your draft and your files stay in this browser.",
      ),
      card(
        "Start from a file",
        dropZone(
          "Drop a baseline or pilot file here, or a plan that you have written",
          fromFile,
          false,
        ),
        row(hint("CSV, Excel, Stata, SPSS, SAS or R."), button("Use a made-up baseline", sample)),
        task.element,
      ),
      card("Or from a template", element("div", { class: "templates" }, ...templates)),
    );
  }

  private documentsCard(plan: JsonObject) {
    const names = () => [this.draft.plan?.documents ?? []].flat() as string[];
    const list = element("ul", { class: "files" });
    const set = (documents: string[]) => {
      const own = this.draft.plan ?? plan;
      if (documents.length) own.documents = documents;
      else delete own.documents;
      this.keep();
      this.preview.update();
      show();
    };
    const item = (name: string) => {
      const remove = () => set(names().filter((other) => other !== name));
      return element(
        "li",
        {},
        element("span", {}, name),
        button("Remove", remove, { "aria-label": `Remove ${name}` }),
      );
    };
    const show = () => fill(list, ...names().map(item));
    const add = async (files: Dropped[]) => {
      for (const [name, file] of files)
        await storeFiles("documents", new Map([[name, new Uint8Array(await file.arrayBuffer())]]));
      set([...new Set([...names(), ...files.map(([name]) => name)])]);
    };
    show();
    return card(
      "Documents",
      hint("These are logged with the plan, and are as public as it is. Add no data here."),
      list,
      dropZone("Add a protocol or a questionnaire", add),
    );
  }

  private showEditor(plan: JsonObject) {
    const task = new Task();
    const { amends } = this.draft;
    const discard = async () => {
      if (await confirm("Discard this draft?", "Discard it")) this.begin({ columns: [] });
    };
    const takeColumns = ([dropped]: Dropped[]) =>
      task.start("Reading", async (run) => {
        const { columns } = await guessFrom(dropped, run);
        this.baseline = dropped;
        this.begin({ ...this.draft, columns });
        return [];
      });
    const logged = (study: string) => {
      storedDraft.set({ columns: [] });
      location.hash = `study/${study}`;
    };
    this.trying = tryingCard(this.draft, this.baseline);
    this.form.show(plan, this.draft.columns);
    this.preview.update();
    fill(
      this.element,
      ...heading(
        amends ? `Amend study ${amends.slice(0, 8)}` : "Write a plan",
        "The draft is kept in this browser as you type.",
      ),
      element(
        "div",
        { class: "editor" },
        element(
          "div",
          {},
          row(
            dropZone("Take the columns' names from a file", takeColumns, false),
            button("Start again", discard),
          ),
          task.element,
          this.form.element,
        ),
        this.preview.element,
        element(
          "div",
          {},
          this.documentsCard(plan),
          this.trying.element,
          registerCard(this.draft, logged),
          keysCard(),
        ),
      ),
    );
  }
}
