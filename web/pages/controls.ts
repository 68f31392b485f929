// The control for one value of a plan. An empty one leaves its key out.
import type { Json } from "../module/types";
import { checkbox, element, select } from "./dom";
import { isObject, type Kind } from "./schema";

export const COLUMN_LIST = "columns";
const MOST_CHECKBOXES = 60;

export type Setter = (value?: Json) => void;

function scalar(text: string): Json {
  try {
    return JSON.parse(text.replace(/^(-?)\./, "$10.")) as Json;
  } catch {
    return text; // a label, or a slip that pap will name
  }
}

/** As people type it: `0.5`, `cash, none` or `cash: 0.25, none: 0.75`. JSON serves too. */
function parsed(text: string): Json {
  // 0,5 is more likely a decimal than a list, and must not pass as one.
  if (/^[[{"]|^-?\d+,\d+$/.test(text) || !/[,:]/.test(text)) return scalar(text);
  const items = split(text, ",") ?? [];
  const pairs = items.map((item) => item.split(":").map((part) => part.trim()));
  return pairs.every((pair) => pair.length === 2)
    ? Object.fromEntries(pairs.map(([name, value]) => [name, scalar(value)]))
    : items.map(scalar);
}

const plain = (value?: Json) => (typeof value === "string" ? value : JSON.stringify(value));
const texts = (value?: Json) => [value ?? []].flat().map(plain);

/** The shortest text that `parsed` reads back as the value. */
function shown(value: Json): string {
  const short = isObject(value)
    ? Object.entries(value).map(([name, item]) => `${name}: ${plain(item)}`)
    : texts(value);
  const exact = JSON.stringify(value);
  return JSON.stringify(parsed(short.join(", "))) === exact ? short.join(", ") : exact;
}

function split(text: string, separator: string): string[] | undefined {
  const items = text.split(separator).map((item) => item.trim());
  return items.some(Boolean) ? items.filter(Boolean) : undefined;
}

function listening<Control extends HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>(
  control: Control,
  read: (text: string) => Json | undefined,
  set: Setter,
): Control {
  control.addEventListener("input", () => {
    set(control.value.trim() ? read(control.value.trim()) : undefined);
  });
  return control;
}

export function choiceControl(
  choices: (string | [string, string])[],
  value: Json | undefined,
  fallback: Json | undefined,
  set: Setter,
) {
  const none: [string, string] = [
    "",
    fallback === undefined ? "—" : `${plain(fallback)} (default)`,
  ];
  const chosen = value === undefined ? "" : plain(value);
  const known = !chosen || choices.some((choice) => [choice].flat()[0] === chosen);
  return listening(select([none, ...choices, ...(known ? [] : [chosen])], chosen), scalar, set);
}

export function controlFor(
  kind: Kind,
  value: Json | undefined,
  fallback: Json | undefined,
  set: Setter,
  long: boolean,
): HTMLElement {
  if (kind.is === "choice") return choiceControl(kind.choices, value, fallback, set);
  if (kind.is === "flag") return choiceControl(["true", "false"], value, fallback, set);
  if (kind.is === "texts" && !kind.columns) {
    const lines = element(
      "textarea",
      { rows: "2", placeholder: "One a line" },
      texts(value).join("\n"),
    );
    return listening(lines, (text) => split(text, "\n"), set);
  }
  const input = long
    ? element("textarea", { rows: "3" })
    : element("input", { autocomplete: "off" });
  if (kind.is === "texts") {
    input.value = texts(value).join(", ");
    input.placeholder = "Names, with commas between";
    return listening(input, (text) => split(text, ","), set);
  }
  input.value = value === undefined ? "" : kind.is === "text" ? plain(value) : shown(value);
  if (fallback !== undefined) input.placeholder = shown(fallback);
  if (kind.is === "text" && kind.columns) input.setAttribute("list", COLUMN_LIST);
  return listening(input, kind.is === "text" ? String : parsed, set);
}

/** A box for each of the file's columns, which adds it to a list that can also be typed. */
export function columnBoxes(list: HTMLInputElement, columns: string[], label: string) {
  if (!columns.length || columns.length > MOST_CHECKBOXES) return undefined;
  const listed = () => split(list.value, ",") ?? [];
  const boxes = columns.map((name) => {
    const box = checkbox(name, listed().includes(name));
    list.addEventListener("input", () => (box.input.checked = listed().includes(name)));
    box.input.addEventListener("change", () => {
      const others = listed().filter((other) => other !== name);
      list.value = (box.input.checked ? [...others, name] : others).join(", ");
      list.dispatchEvent(new Event("input"));
    });
    return box.label;
  });
  return element(
    "div",
    { class: "boxes", role: "group", "aria-label": `${label}: the file's columns` },
    ...boxes,
  );
}
