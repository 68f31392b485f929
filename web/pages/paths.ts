// Places in a plan, as pap's errors name them: hypotheses[0].estimator.se.
import type { Json, JsonObject } from "../module/types";
import { isObject } from "./schema";

export type Path = (string | number)[];

export const pathText = (path: Path) =>
  path
    .map((step) => (typeof step === "number" ? `[${String(step)}]` : `.${step}`))
    .join("")
    .slice(1);

export function valueAt(plan: JsonObject, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, step) => (typeof value === "object" && value ? (value as JsonObject)[step] : undefined),
    plan,
  );
}

/** Makes the objects on the way. With no value, removes the place and what that leaves empty. */
export function setAt(plan: JsonObject, path: Path, value?: Json) {
  const [above, step] = [path.slice(0, -1), path[path.length - 1]];
  const found = valueAt(plan, above);
  const parent =
    isObject(found) || Array.isArray(found) ? found : typeof step === "number" ? [] : {};
  if (value !== undefined) (parent as JsonObject)[step] = value;
  else if (Array.isArray(parent)) parent.splice(Number(step), 1);
  else Reflect.deleteProperty(parent, step);
  const kept = Object.keys(parent).length || typeof above.at(-1) === "number";
  if (above.length) setAt(plan, above, kept ? parent : undefined);
}
