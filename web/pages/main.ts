// Shows the page that the address names: #verify, #plan, #study or #study/ID.
import { messageOf } from "../module/errors";
import { element, fill } from "./dom";
import { engine, registryUrl } from "./engine";
import { PlanPage } from "./plan";
import { studiesPage } from "./studies";
import { studyPage } from "./study";
import { problem } from "./task";
import { VerifyPage } from "./verify";

const main = document.querySelector("main") as HTMLElement;
let verify: VerifyPage | undefined;
let plan: Promise<PlanPage> | undefined;

async function pageOf(name: string, id?: string): Promise<HTMLElement> {
  if (name === "study") return id ? studyPage(id) : studiesPage();
  if (name !== "plan") return (verify ??= new VerifyPage()).element;
  const page = await (plan ??= PlanPage.create());
  page.open();
  return page.element;
}

async function show(moved: boolean) {
  const address = location.hash;
  const [given, id] = address.slice(1).split("/");
  const name = ["plan", "study"].includes(given) ? given : "verify";
  const page = await pageOf(name, id);
  if (address !== location.hash) return;
  fill(main, page);
  for (const link of document.querySelectorAll("nav a"))
    if (link.getAttribute("href") !== `#${name}`) link.removeAttribute("aria-current");
    else {
      link.setAttribute("aria-current", "page");
      document.title = `${link.textContent} · pap`;
    }
  if (moved) main.querySelector("h1")?.focus();
}

addEventListener("hashchange", () => void show(true));
addEventListener("unhandledrejection", ({ reason }) => main.prepend(problem(messageOf(reason))));
// A file that misses its zone must not replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());

if (registryUrl)
  document.querySelector("nav")?.append(element("a", { href: `${registryUrl}/` }, "Registry"));
void show(false);
void engine.run({ name: "schema" }).then(() => (document.body.dataset.ready = "yes"));
