// The Study page before a study is chosen: those opened here, and a search of the registry.
import { card, element, field, fill, heading, hint, row } from "./dom";
import { registryUrl } from "./engine";
import { keysCard } from "./keys";
import { loadFiles, setting } from "./storage";
import { Task } from "./task";

interface Listed {
  study: string;
  title: string | null;
}

const known = setting<Listed[]>("studies", []);

export function rememberStudy(study: string, title: string | null) {
  known.set([{ study, title }, ...known.get().filter((other) => other.study !== study)]);
}

function listing(studies: Listed[]) {
  const items = studies.map(({ study, title }) =>
    element(
      "li",
      {},
      element(
        "a",
        { href: `#study/${study}`, dir: "auto" },
        title?.trim() ? title : "A plan under embargo",
      ),
      element("code", {}, study.slice(0, 8)),
    ),
  );
  return element("ul", { class: "files" }, ...items);
}

export function studiesPage(): HTMLElement {
  const task = new Task();
  const words = element("input", { type: "search" });
  const search = () =>
    task.start("Searching", async (run) => {
      const text = words.value.trim();
      if (/^[0-9a-f]{8,64}$/i.test(text)) location.hash = `study/${text}`;
      if (!registryUrl && !(await loadFiles("home")).has("/home/registry.db"))
        return [hint("This browser's own registry has no study yet.")];
      const { result } = await run({
        name: "list",
        arguments: text ? [text] : [],
        options: { limit: 20 },
        atHome: true,
      });
      const found = result?.studies as unknown as Listed[];
      return [found.length ? listing(found) : hint("No study has those words.")];
    });
  const form = element(
    "form",
    {},
    field("A study's id, or words of its title", words),
    row(element("button", {}, "Find")),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void search();
  });
  const own = known.get();
  const page = element("div");
  fill(
    page,
    ...heading(
      "Run a study",
      "Draw the treatment, run the plan on your data, and get the tables and the bundle that go with the paper.",
    ),
    card(
      "Your studies",
      own.length
        ? listing(own)
        : hint("None yet. ", element("a", { href: "#plan" }, "Write a plan"), " to start one."),
    ),
    card("Find a study", form, task.element),
    keysCard(() => void search()),
  );
  return page;
}
