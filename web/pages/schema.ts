// Reads the plan's JSON Schema, which pap makes from its option tables, as kinds of field.
import type { Json, JsonObject } from "../module/types";

export interface Schema {
  type?: string | string[];
  format?: string;
  description?: string;
  default?: Json;
  enum?: string[];
  const?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  if?: Schema;
  then?: Schema;
  $ref?: string;
  definitions?: Record<string, Schema>;
}

export type Kind =
  | { is: "object"; schema: Schema }
  /** An object whose keys depend on the choice under `key`, as a model's do on its type. */
  | { is: "variant"; schema: Schema; key: string }
  | { is: "list" | "named"; item: Schema }
  | { is: "choice"; choices: string[] }
  | { is: "text" | "texts"; columns: boolean }
  /** A number, a short list or shares by name, on one line. */
  | { is: "flag" | "value" };

export const isObject = (value?: Json): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function resolved(root: Schema, schema: Schema): Schema {
  const name = (schema.$ref ?? schema.allOf?.[0].$ref)?.split("/").pop();
  return name ? (root.definitions?.[name] ?? {}) : schema;
}

function kindAmong(root: Schema, choices: Schema[], value?: Json): Kind {
  const [first, second] = choices;
  if (first.type === "array") return kindOf(root, first, value);
  if (first.type === "string")
    return kindOf(root, typeof value === "object" ? second : first, value);
  return second.properties ? kindOf(root, second, value) : { is: "value" };
}

export function kindOf(root: Schema, given: Schema, value?: Json): Kind {
  const schema = resolved(root, given);
  if (schema.anyOf) return kindAmong(root, schema.anyOf, value);
  if (schema.enum) return { is: "choice", choices: schema.enum };
  if (schema.properties)
    return schema.allOf
      ? { is: "variant", schema, key: Object.keys(schema.properties)[0] }
      : { is: "object", schema };
  if (schema.additionalProperties && schema.type === "object")
    return { is: "named", item: schema.additionalProperties };
  if (schema.type === "boolean") return { is: "flag" };
  if (schema.type === "string") return { is: "text", columns: schema.format === "column" };
  const item = schema.type === "array" && schema.items && kindOf(root, schema.items);
  if (item && item.is === "text") return { is: "texts", columns: item.columns };
  return item && schema.items && (item.is === "object" || item.is === "variant")
    ? { is: "list", item: schema.items }
    : { is: "value" };
}

/** The object that a variant is under this choice, or under its default. */
export function variantOf(schema: Schema, key: string, chosen?: string): Schema | undefined {
  return schema.allOf?.find((one) =>
    chosen ? one.if?.properties?.[key].const === chosen : one.then && !one.if?.required,
  )?.then;
}
