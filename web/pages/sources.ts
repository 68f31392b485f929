// A file for each of a plan's sources, or its one file.
import type { JsonObject } from "../module/types";
import { element, fill } from "./dom";
import { type Dropped, filePicker } from "./files";
import { isObject } from "./schema";

export function sourcePickers(what: string, first?: Dropped) {
  const made = element("div");
  let pickers = new Map<string, ReturnType<typeof filePicker>>();

  function follow(plan?: JsonObject) {
    const sources = isObject(plan?.sources) ? Object.keys(plan.sources) : [];
    const names = sources.length ? sources : [""];
    if (names.join() === [...pickers.keys()].join() && pickers.size) return;
    pickers = new Map(
      names.map((name, i) => [
        name,
        filePicker(name ? `Choose the file of “${name}”` : `Choose ${what}`, i ? undefined : first),
      ]),
    );
    fill(made, ...[...pickers.values()].map((picker) => picker.element));
  }

  /** Each file lies in a folder of its source's name, since two may be called the same. */
  function given(required = true) {
    const chosen = [...pickers].flatMap(([name, { chosen }]) => {
      if (!chosen) return [];
      const path = name ? `${name}/${chosen[0]}` : chosen[0];
      return [{ operand: name ? `${name}=${path}` : path, file: [path, chosen[1]] as Dropped }];
    });
    if (required && !chosen.length) throw new Error(`first choose ${what}`);
    return { operands: chosen.map((one) => one.operand), files: chosen.map((one) => one.file) };
  }

  return { element: made, follow, given };
}
