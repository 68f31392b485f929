// What a page and its worker tell each other.
import type { PapReply, PapRequest } from "../module/types";

export type Bytes = Uint8Array<ArrayBuffer>;

/** PAP_HOME, by each file's path. Among changes, undefined means that a file is gone. */
export type Home = Map<string, Bytes>;
export type HomeChanges = Map<string, Bytes | undefined>;

export interface Job {
  request: PapRequest;
  files: Map<string, Blob | string>;
  /** The files to bring back. */
  outputs: string[];
  home: Home;
  password?: string;
  /** Stop at the command's question, if it has one. */
  asks: boolean;
}

export interface Outcome extends PapReply {
  text: string;
  warnings: string;
  outputs: Map<string, Bytes>;
  /** What it stopped to ask. */
  question?: string;
  needsPassword: boolean;
}

export type ToWorker = { wasm: Bytes } | Job;

export type FromWorker =
  | { kind: "progress"; share: number }
  /** The page stores the changes, and then sets `stored[0]`: to 1, or to 2 if it could not. */
  | { kind: "store"; changes: HomeChanges; stored?: Int32Array }
  | { kind: "done"; changes: HomeChanges; outcome: Outcome }
  | { kind: "failed"; error: string };
