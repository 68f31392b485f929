// Beside the form: whether the plan is valid, and the plan in words and as YAML.
import type { JsonObject, PapFailure } from "../module/types";
import { button, element, field, fill, row, sentence } from "./dom";
import { conversion, filesOfPlan, PLAN_FILE } from "./draft";
import { Engine } from "./engine";
import { saveLink } from "./files";
import { textOf } from "./payload";
import { report } from "./report";
import { isObject } from "./schema";

const PAUSE_MILLISECONDS = 200;
const PAGE = "/tmp/plan.html";

interface Owner {
  plan(): JsonObject;
  /** Shows a failure at its field, and gives the field's control. */
  mark(failure?: PapFailure): HTMLElement | null | undefined;
  retyped(plan: JsonObject): void;
}

export class Preview {
  readonly element = element("aside", { class: "preview", "aria-label": "The plan so far" });
  /** Its own, so that the form answers while a simulation runs. */
  private engine = new Engine();
  private status = element("div", { role: "status" });
  private words = element("div");
  private yaml = element("textarea", {
    class: "code",
    rows: "24",
    spellcheck: "false",
    wrap: "off",
  });
  private saving = row();
  private timer = 0;

  constructor(private owner: Owner) {
    const help = "Edit it here, and the form follows. Comments are not kept.";
    const views = [
      this.words,
      element("div", {}, field("The plan as YAML", this.yaml, help), this.saving),
    ];
    const tabs = ["In words", "As YAML"].map((name, i) => button(name, () => choose(i)));
    const choose = (chosen: number) => {
      tabs.forEach((tab, i) => {
        tab.setAttribute("aria-pressed", String(i === chosen));
        views[i].hidden = i !== chosen;
      });
    };
    choose(0);
    this.yaml.addEventListener("input", () => this.soon(() => this.readYaml()));
    fill(this.element, this.status, element("div", { class: "row tabs" }, ...tabs), ...views);
  }

  /** After the form has changed. */
  update() {
    this.soon(async () => {
      const { outputs } = await this.engine.run(
        conversion(PLAN_FILE, JSON.stringify(this.owner.plan())),
      );
      this.yaml.value = textOf([...outputs.values()][0]);
      await this.check();
    });
  }

  private soon(work: () => Promise<void>) {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void work(), PAUSE_MILLISECONDS);
  }

  private async readYaml() {
    const { result, failure } = await this.engine.run(conversion("plan.yaml", this.yaml.value));
    if (!isObject(result?.plan)) {
      this.tell(failure);
      return;
    }
    this.owner.retyped(result.plan);
    await this.check();
  }

  private async check() {
    const { status, failure, outputs } = await this.engine.run({
      name: "check",
      arguments: [PLAN_FILE],
      options: { html: PAGE },
      files: await filesOfPlan(this.owner.plan()),
      outputs: [PAGE],
    });
    const page = outputs.get(PAGE);
    const unsound = {
      error: "a test does not hold its level. The plan in words says why",
      code: "",
    };
    this.tell(failure ?? (status ? unsound : undefined));
    fill(
      this.words,
      page
        ? report(page, "The plan in words")
        : element("p", {}, "The plan is put into words once it is valid."),
    );
    this.words.firstElementChild?.shadowRoot?.querySelector("dl")?.remove(); // its id and digest
    fill(this.saving, saveLink("plan.yaml", this.yaml.value));
  }

  private tell(failure?: PapFailure) {
    const control = this.owner.mark(failure);
    const words = failure ? sentence(failure.error) : "The plan is valid.";
    if (this.status.firstChild?.textContent === words && !control) return;
    fill(
      this.status,
      element("p", { class: failure ? "problem" : "notice" }, words),
      !!control && button("Go to that field", () => control.focus(), { class: "quiet" }),
    );
  }
}
