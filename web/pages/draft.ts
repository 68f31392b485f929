// The plan that is being written. It is kept at every keystroke.
import type { JsonObject } from "../module/types";
import type { Command } from "./engine";
import { loadFiles, setting } from "./storage";

export interface Draft {
  plan?: JsonObject;
  /** Of the baseline file, which is not kept itself. */
  columns: string[];
  /** The study that it amends. */
  amends?: string;
}

export const PLAN_FILE = "plan.json";

export const storedDraft = setting<Draft>("draft", { columns: [] });

/** The plan and the documents beside it, as a command's files. */
export async function filesOfPlan(plan?: JsonObject): Promise<[string, Blob | string][]> {
  const documents = [...(await loadFiles("documents"))];
  return [
    ...documents.map(([name, bytes]): [string, Blob] => [name, new Blob([bytes])]),
    [PLAN_FILE, JSON.stringify(plan ?? {})],
  ];
}

export function conversion(from: string, contents: Blob | string): Command {
  const to = "/tmp/converted.yaml";
  return { name: "convert", arguments: [from, to], files: [[from, contents]], outputs: [to] };
}
