// Building elements. Text always goes in as text, never as markup.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | boolean | undefined>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false)
      made.setAttribute(name, value === true ? "" : value);
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]) {
  parent.replaceChildren(...children.filter((child) => child !== undefined && child !== false));
}

export function button(text: string, press: () => unknown, attributes: Attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", () => void press());
  return made;
}

/** Each choice is a value, or a value and its words. */
export function select(choices: (string | [string, string])[], chosen?: string) {
  const options = choices.map((choice) => {
    const [value, words] = typeof choice === "string" ? [choice, choice] : choice;
    return element("option", { value, selected: value === chosen }, words);
  });
  return element("select", {}, ...options);
}

let ids = 0;
export const newId = () => `e${String(++ids)}`;

export const hint = (...children: Child[]) => element("p", { class: "hint" }, ...children);
export const row = (...children: Child[]) => element("div", { class: "row" }, ...children);

/** A control under its label, with a hint that a screen reader gives too. */
export function field(label: string, control: HTMLElement, help?: string) {
  control.id = newId();
  if (help) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return element(
    "div",
    { class: "field" },
    element("label", { for: control.id }, label),
    help && element("p", { class: "hint", id: `${control.id}-hint` }, help),
    control,
  );
}

export function checkbox(label: string, checked = false) {
  const input = element("input", { type: "checkbox", checked });
  return { input, label: element("label", { class: "check" }, input, label) };
}

export function card(title: string, ...children: Child[]) {
  return element("section", { class: "card" }, element("h2", {}, title), ...children);
}

export function heading(title: string, lead: string) {
  return [element("h1", { tabindex: "-1" }, title), element("p", { class: "lead" }, lead)];
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}
