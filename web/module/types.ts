// pap as a WebAssembly module. docs/api.md describes its requests and replies.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export interface Pap {
  /**
   * Blocks its thread; to cancel it, end the worker. If memory runs out or a callback throws, the
   * reply is a failure with status 4, and the next call starts afresh on the same files.
   */
  call(request: PapRequest, host?: PapHost): PapReply;
  /** The versions, and every command with its arguments and options. */
  describe(): Json;
  files: PapFiles;
}

/** Files in memory. A relative path is in /work, and /home is laid out as PAP_HOME is on a disk. */
export interface PapFiles {
  /** Makes the folders on the way. Bytes are kept without a copy, so do not change them after. */
  write(path: string, contents: Uint8Array | string): void;
  read(path: string): Uint8Array<ArrayBuffer> | undefined;
  /** The absolute path of every file in a folder, at any depth. */
  list(folder: string): string[];
  /** A file, or every file in a folder. */
  remove(path: string): void;
}

export type PapOptions = Record<string, boolean | number | string | string[] | undefined>;

export interface PapRequest {
  api: 1;
  command: string;
  arguments?: string[];
  options?: PapOptions;
  answer?: "json" | "text";
  wording?: Record<string, string>;
}

export interface PapFailure {
  error: string;
  code: string;
  /** The key of a plan, such as hypotheses[0].outcome. */
  path?: string;
}

export interface PapReply {
  /** As the command line's exit status. */
  status: number;
  result?: JsonObject;
  failure?: PapFailure;
}

export const TEXT_STYLES = ["plain", "bold", "good", "wary", "bad", "warning"] as const;

/** As `pap_host` in api/pap.h. Callbacks must not call pap. */
export interface PapHost {
  text?(text: string, style: (typeof TEXT_STYLES)[number]): void;
  /** At most ten times a second. The total can grow; 0 means that the work is over. */
  progress?(done: number, total: number): void;
  /** Without it nothing is asked. */
  confirm?(question: string): boolean;
  password?(prompt: string): string | undefined;
  /**
   * Gets from a registry, or posts JSON to it; throws if no answer comes. Nothing else in the
   * module reaches the network.
   */
  request?(url: string, body?: Uint8Array<ArrayBuffer>): HttpAnswer;
  /** A PDF's words. A viewer works asynchronously, so have it read the paper before the call. */
  pdf?(bytes: Uint8Array): PdfPage[] | undefined;
}

export interface HttpAnswer {
  status: number;
  body: Uint8Array;
  /** In seconds. */
  retryAfter?: number;
}

/** In points, from the page's top left corner. */
export interface PdfWord {
  text: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface PdfPage {
  width: number;
  height: number;
  words: PdfWord[];
  /** How much of the page pictures cover, from 0 to 1. It tells a scan. */
  pictureShare: number;
}
