// One of pap's own pages inside this one, with its styles kept apart.
import type { Bytes } from "../worker/messages";
import { element } from "./dom";
import { textOf } from "./payload";

export function report(html: Bytes | undefined, label: string): HTMLElement {
  const page = new DOMParser().parseFromString(textOf(html), "text/html");
  const body = element("div", {}, ...(page.querySelector("main")?.childNodes ?? []));
  body.style.overflowWrap = "break-word";
  for (const title of body.querySelectorAll("h1, h2, h3"))
    title.setAttribute("aria-level", String(Number(title.tagName[1]) + 1));
  const host = element("section", { class: "report", "aria-label": label, tabindex: "-1" });
  const root = host.attachShadow({ mode: "open" });
  root.append(...page.querySelectorAll("style"), body);
  // Its links must not change the address, which says which page is open.
  for (const link of body.querySelectorAll("a[href^='#']"))
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const target = root.getElementById(link.getAttribute("href")?.slice(1) ?? "");
      target?.closest("details")?.setAttribute("open", "");
      target?.setAttribute("tabindex", "-1");
      target?.focus();
    });
  return host;
}
