// A form for a plan, drawn from pap's own schema: a new model or option needs no work here.
import type { JsonObject, PapFailure } from "../module/types";
import { choiceControl, COLUMN_LIST, columnBoxes, controlFor } from "./controls";
import {
  button,
  type Child,
  element,
  field,
  fill,
  hint,
  newId,
  row,
  select,
  sentence,
} from "./dom";
import { firstKeys, helpOf, isLong, isShown, itemName, labelOf } from "./layout";
import { type Path, pathText, setAt, valueAt } from "./paths";
import { isObject, type Kind, kindOf, type Schema, variantOf } from "./schema";

export class PlanForm {
  readonly element = element("div", { class: "form" });
  private plan: JsonObject = {};
  private columns: string[] = [];
  /** Places that the user asked for or filled in. They stay when they are emptied. */
  private opened = new Set<string>();

  constructor(
    private schema: Schema,
    private changed: () => void,
  ) {}

  /** The form then changes this plan in place. */
  show(plan: JsonObject, columns: string[]) {
    [this.plan, this.columns] = [plan, columns];
    this.opened.clear();
    this.draw();
  }

  /** Puts the message at its field, or at the nearest group that holds it. */
  mark(failure?: PapFailure) {
    for (const old of this.element.querySelectorAll(".problem")) old.remove();
    for (const old of this.element.querySelectorAll("[aria-invalid]")) {
      old.removeAttribute("aria-invalid");
      old.setAttribute("aria-describedby", `${old.id}-hint`);
    }
    const place = failure?.path === undefined ? undefined : this.nearest(failure.path);
    if (!failure || !place) return undefined;
    const words = failure.error.replace(/^the plan: /, "");
    const message = element("p", { class: "problem", id: newId() }, words);
    const control = place.querySelector<HTMLElement>("input, select, textarea");
    if (place instanceof HTMLFieldSetElement) place.firstElementChild?.after(message);
    else place.append(message);
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", message.id);
    return control;
  }

  private nearest(path: string): Element | undefined {
    const found = this.element.querySelector(`[data-path="${CSS.escape(path)}"]`);
    const above = path.replace(/(\.[^.[]*|\[[^[]*\])$/, "");
    return found ?? (above === path ? undefined : this.nearest(above));
  }

  private draw(focused?: Path) {
    const names = this.columns.map((value) => element("option", { value }));
    const list = element("datalist", { id: COLUMN_LIST }, ...names);
    fill(this.element, list, ...this.members(this.schema, []));
    if (focused)
      this.nearest(pathText(focused))
        ?.querySelector<HTMLElement>("input, select, textarea, button")
        ?.focus();
  }

  /** After a change that adds or removes fields. */
  private reshape(focused: Path) {
    this.draw(focused);
    this.changed();
  }

  private members(schema: Schema, path: Path, skipped?: string): Child[] {
    const found = valueAt(this.plan, path);
    const value = isObject(found) ? found : {};
    const first = firstKeys(path, value);
    const properties = schema.properties ?? {};
    const keys = [...new Set([...first, ...Object.keys(properties), ...Object.keys(value)])].filter(
      (key) => key !== skipped && (key in properties || key in value) && isShown([...path, key]),
    );
    const shown = keys.filter(
      (key) =>
        key in value ||
        first.includes(key) ||
        schema.required?.includes(key) === true ||
        this.opened.has(pathText([...path, key])),
    );
    const others = keys.filter((key) => !shown.includes(key));
    return [
      ...shown.map((key) => this.part(properties[key] ?? {}, [...path, key])),
      others.length > 0 && this.optionAdder(others, properties, path),
    ];
  }

  private optionAdder(keys: string[], properties: Record<string, Schema>, path: Path) {
    const choices = keys.map((key): [string, string] => [
      key,
      `${labelOf([...path, key])}: ${properties[key].description ?? ""}`,
    ]);
    const chooser = select([["", "More options…"], ...choices]);
    const place = path.length ? labelOf(path) : "the plan";
    chooser.setAttribute("aria-label", `More options of ${place}`);
    const add = () => {
      if (!chooser.value) return;
      this.opened.add(pathText([...path, chooser.value]));
      this.draw([...path, chooser.value]);
    };
    const label = { "aria-label": `Add that option to ${place}` };
    return element("div", { class: "row more" }, chooser, button("Add", add, label));
  }

  private part(schema: Schema, path: Path): HTMLElement {
    const kind = kindOf(this.schema, schema, valueAt(this.plan, path));
    const inside = this.insideOf(kind, path);
    const help = helpOf(path, schema.description);
    const made = inside
      ? element("fieldset", {}, element("legend", {}, labelOf(path)), help && hint(help), ...inside)
      : this.single(kind, schema, path, help);
    made.dataset.path = pathText(path);
    if (valueAt(this.plan, path) !== undefined) this.opened.add(pathText(path));
    return made;
  }

  private insideOf(kind: Kind, path: Path): Child[] | undefined {
    if (kind.is === "object") return this.members(kind.schema, path);
    if (kind.is === "variant") return this.variant(kind.schema, kind.key, path);
    if (kind.is === "list") return this.list(kind.item, path);
    return kind.is === "named" ? this.named(kind.item, path) : undefined;
  }

  private single(kind: Kind, schema: Schema, path: Path, help?: string) {
    const control = controlFor(
      kind,
      valueAt(this.plan, path),
      schema.default,
      (value) => {
        setAt(this.plan, path, value);
        this.changed();
      },
      isLong(path),
    );
    const made = field(labelOf(path), control, help);
    if (kind.is === "texts" && control instanceof HTMLInputElement)
      made.append(columnBoxes(control, this.columns, labelOf(path)) ?? "");
    return made;
  }

  private variant(schema: Schema, key: string, path: Path): Child[] {
    const found = valueAt(this.plan, path);
    if (typeof found === "string") setAt(this.plan, path, { [key]: found });
    const chosen = valueAt(this.plan, [...path, key]);
    const own = variantOf(schema, key, typeof chosen === "string" ? chosen : undefined);
    const choices = schema.properties?.[key].anyOf ?? [];
    const fallback = variantOf(schema, key)?.properties?.[key].default;
    const names = choices.map((choice) => choice.const ?? "");
    const control = choiceControl(names, chosen, fallback ?? "The design's", (value) => {
      setAt(this.plan, [...path, key], value);
      this.reshape([...path, key]);
    });
    const help = choices.find((choice) => choice.const === (chosen ?? fallback))?.description;
    const chooser = field(labelOf([...path, key]), control, help && sentence(help));
    chooser.dataset.path = pathText([...path, key]);
    return [chooser, ...this.members(own ?? {}, path, key)];
  }

  private removable(item: Schema, path: Path) {
    const made = this.part(item, path);
    const remove = () => {
      setAt(this.plan, path, undefined);
      this.opened.clear();
      this.reshape(path.slice(0, -1));
    };
    made.append(row(button(`Remove ${labelOf(path).toLowerCase()}`, remove, { class: "quiet" })));
    return made;
  }

  private list(item: Schema, path: Path): Child[] {
    const items = [valueAt(this.plan, path) ?? []].flat();
    if (items.length) setAt(this.plan, path, items);
    const add = () => {
      setAt(this.plan, [...path, items.length], {});
      this.reshape([...path, items.length]);
    };
    return [
      ...items.map((_, index) => this.removable(item, [...path, index])),
      row(button(`Add a ${itemName(path)}`, add)),
    ];
  }

  private named(item: Schema, path: Path): Child[] {
    const found = valueAt(this.plan, path);
    const name = element("input", {
      "aria-label": `A new name in ${labelOf(path)}`,
      placeholder: "Name",
    });
    const add = () => {
      const place = [...path, name.value.trim()];
      if (!name.value.trim() || valueAt(this.plan, place) !== undefined) return;
      const kind = kindOf(this.schema, item).is;
      setAt(this.plan, place, kind === "object" ? {} : kind === "list" ? [{}] : "");
      this.reshape(place);
    };
    return [
      ...Object.keys(isObject(found) ? found : {}).map((key) =>
        this.removable(item, [...path, key]),
      ),
      element("div", { class: "row more" }, name, button("Add", add)),
    ];
  }
}
