// The Verify page: a bundle, the data and the paper in; the verdict's report out.
import { button, checkbox, element, field, fill, heading, hint, row, select } from "./dom";
import { registryUrl } from "./engine";
import { type Dropped, dropZone, saveLink } from "./files";
import { sampleFile, textOf, unpack } from "./payload";
import { report } from "./report";
import { guessRole, type Role, ROLES } from "./roles";
import { setting } from "./storage";
import { problem, Task } from "./task";

const trusted = setting<string[]>("trusted", []);

const nameOf = (key: string) => key.split("+")[0];

/** The key of the registry that serves the page, if the bundle was logged there. */
async function servingKey(bundle?: File): Promise<string | undefined> {
  if (!registryUrl || !bundle) return undefined;
  const answer = await fetch(`${registryUrl}/v1/key`).catch(() => undefined);
  const key = answer?.ok ? (await answer.text()).trim() : "";
  return key && (await bundle.slice(0, 4096).text()).includes(key) ? key : undefined;
}

export class VerifyPage {
  readonly element = element("div", { class: "verify" });
  private files = new Map<string, { file: File; role: Role }>();
  private list = element("ul", { class: "files", "aria-label": "Files" });
  private actions = element("div");
  private keys = element("textarea", { rows: "2", spellcheck: "false" }, trusted.get().join("\n"));
  private anonymous = checkbox("Leave names, keys and times out of the report");
  private task = new Task();

  constructor() {
    this.keys.addEventListener("change", () => {
      trusted.set(this.keys.value.split(/\s+/).filter(Boolean));
      void this.refresh();
    });
    fill(
      this.element,
      ...heading(
        "Verify a paper",
        "Learn whether a paper's numbers are the ones that its authors planned. The plan is replayed on the data, in this tab. No file leaves your computer.",
      ),
      dropZone("Drop the study's bundle, its data and the paper here, or choose them", (files) =>
        this.add(files),
      ),
      this.list,
      this.actions,
      element(
        "details",
        {},
        element("summary", {}, "Registries that you trust, and blind review"),
        field(
          "Registries' keys",
          this.keys,
          "One a line, from each registrar and not from the authors. By listing one, you vouch that its registrar is not the researcher. This browser remembers them.",
        ),
        this.anonymous.label,
      ),
      row(
        hint("No study at hand? Try a made-up one."),
        button("Try an honest paper", () => this.trySample("paper.tex")),
        button("Try a doctored one", () => this.trySample("doctored.tex")),
      ),
      this.task.element,
    );
    void this.refresh();
  }

  private named(role: Role): string[] {
    return [...this.files].filter(([, given]) => given.role === role).map(([path]) => path);
  }

  private async add(dropped: Dropped[]) {
    for (const [path, file] of dropped) {
      const role = await guessRole(path, file);
      if (role === "bundle") for (const old of this.named(role)) this.files.delete(old);
      this.files.set(path, { file, role });
    }
    await this.refresh();
  }

  private async trySample(paper: string) {
    this.files.clear();
    const names = ["bundle.json", "trial.csv", paper, "numbers.tex"];
    await this.add(
      await Promise.all(names.map(async (n): Promise<Dropped> => [n, await sampleFile(n)])),
    );
    await this.verify(textOf(await unpack("registry.key")));
  }

  private item(path: string, given: { role: Role }) {
    const role = select(Object.entries(ROLES), given.role);
    role.setAttribute("aria-label", `What ${path} is`);
    role.addEventListener("change", () => {
      given.role = role.value as Role;
      void this.offer();
    });
    const remove = () => {
      this.files.delete(path);
      return this.refresh();
    };
    const label = { "aria-label": `Remove ${path}` };
    return element("li", {}, element("span", {}, path), role, button("Remove", remove, label));
  }

  private async refresh() {
    fill(this.list, ...[...this.files].map(([path, given]) => this.item(path, given)));
    await this.offer();
  }

  /** Trust is the editor's own word, so a button that gives it says so. */
  private async offer() {
    this.task.clear();
    const key = await servingKey(this.files.get(this.named("bundle")[0])?.file);
    if (!key || trusted.get().includes(key) || this.named("policy").length) {
      fill(this.actions, row(button("Verify", () => this.verify(), { class: "primary" })));
      return;
    }
    const vouch = () => {
      trusted.set([...trusted.get(), key]);
      this.keys.value = trusted.get().join("\n");
      return this.verify();
    };
    fill(
      this.actions,
      row(
        button(`Trust ${nameOf(key)} and verify`, vouch, { class: "primary" }),
        button("Verify without trusting it", () => this.verify()),
      ),
      hint(
        "The study was logged in this registry. Trust it only if its registrar is not one of the authors.",
      ),
    );
  }

  private only(role: Role): string | undefined {
    const paths = this.named(role);
    if (paths.length > 1)
      throw new Error(`only one file can be “${ROLES[role]}”. Remove the others`);
    return paths.at(0);
  }

  private async verify(sampleKey?: string) {
    await this.task.start("Replaying the plan", async (run) => {
      const bundle = this.only("bundle");
      if (!bundle) throw new Error("add the study's bundle, which its authors get from pap export");
      const key = await servingKey(this.files.get(bundle)?.file);
      // To name a registry is to use it as one's own, which only trust should lead to.
      const current = key && trusted.get().includes(key);
      const { outputs } = await run({
        name: "verify",
        arguments: [bundle],
        options: {
          data: this.named("data"),
          paper: this.named("paper"),
          claims: this.only("claims"),
          policy: this.only("policy"),
          trust: sampleKey ? [sampleKey] : [...trusted.get(), ...this.named("key")],
          registry: current ? registryUrl : undefined,
          anonymous: this.anonymous.input.checked || undefined,
          html: "/tmp/report.html",
        },
        files: [...this.files].map(([path, { file }]) => [path, file]),
        outputs: ["/tmp/report.html"],
      });
      const page = outputs.get("/tmp/report.html");
      const save = saveLink("report.html", page ?? "", "Save the report");
      const scripts =
        "This plan has a script, which cannot run in a page. Replay it with pap on the command line.";
      return [
        row(save, button("Print", print.bind(window))),
        textOf(page).includes("--allow-exec") && problem(scripts),
        report(page, "The report"),
      ];
    });
    this.task.element.querySelector<HTMLElement>(".report")?.focus({ preventScroll: true });
    this.task.element.scrollIntoView();
  }
}
