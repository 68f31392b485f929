// A worker that runs pap's commands, one at a time.
import type { PapOptions } from "../module/types";
import type { FromWorker, Home, Job, Outcome } from "../worker/messages";
import { unpack } from "./payload";
import { loadFiles, storeFiles, withHome } from "./storage";
import { WORDING } from "./wording";

/** The registry that serves this page. Without one, pap keeps a registry in the browser. */
export const registryUrl =
  location.protocol !== "file:" && /\/app\/?$/.test(location.pathname)
    ? location.origin + location.pathname.replace(/\/app\/?$/, "")
    : undefined;

export interface Command {
  name: string;
  arguments?: string[];
  options?: PapOptions;
  files?: Iterable<[string, Blob | string]>;
  outputs?: string[];
  /** Answer in the terminal's words, and not with a result. */
  inWords?: boolean;
  /** It may use the key, the private files and the registry. */
  atHome?: boolean;
  password?: string;
  asks?: boolean;
}

export class Cancelled extends Error {}

const parts = Promise.all([unpack("worker.js"), unpack("pap.wasm")]).then(([script, wasm]) => ({
  address: URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
  wasm,
}));

async function startWorker(): Promise<Worker> {
  const { address, wasm } = await parts;
  const worker = new Worker(address);
  worker.postMessage({ wasm });
  return worker;
}

function jobOf(command: Command, home: Home): Job {
  const registry = command.atHome ? registryUrl : undefined;
  return {
    request: {
      api: 1,
      command: command.name,
      arguments: command.arguments,
      options: { registry, ...command.options },
      answer: command.inWords ? "text" : "json",
      wording: WORDING,
    },
    files: new Map(command.files),
    outputs: command.outputs ?? [],
    home,
    password: command.password,
    asks: command.asks ?? false,
  };
}

export class Engine {
  private worker = startWorker();
  private queue: Promise<unknown> = Promise.resolve();

  run(command: Command, progress?: (share: number) => void, signal?: AbortSignal) {
    const send = (home: Home) => this.send(command, home, progress, signal);
    const outcome = this.queue.then(() =>
      command.atHome ? withHome(async () => send(await loadFiles("home"))) : send(new Map()),
    );
    this.queue = outcome.catch(() => undefined);
    return outcome;
  }

  private async send(
    command: Command,
    home: Home,
    progress?: (share: number) => void,
    signal?: AbortSignal,
  ): Promise<Outcome> {
    const worker = await this.worker;
    if (signal?.aborted) throw new Cancelled();
    const finished = new AbortController();
    const last = await new Promise<FromWorker | undefined>((resolve) => {
      const until = { signal: finished.signal };
      signal?.addEventListener("abort", () => resolve(undefined), until);
      worker.onerror = (event) => {
        resolve({ kind: "failed", error: event.message || "the page's worker has stopped" });
      };
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.kind === "progress") progress?.(data.share);
        else if (data.kind === "store") void storeMidway(data);
        else if ("outcome" in data || "error" in data) resolve(data);
      };
      worker.postMessage(jobOf(command, home));
    });
    finished.abort();
    if (last?.kind === "done") {
      if (command.atHome) await storeFiles("home", last.changes);
      return last.outcome;
    }
    worker.terminate();
    this.worker = startWorker();
    throw last?.kind === "failed" ? new Error(last.error) : new Cancelled();
  }
}

async function storeMidway({ changes, stored }: FromWorker & { kind: "store" }) {
  const answer = await storeFiles("home", changes).then(
    () => 1,
    () => 2,
  );
  if (!stored) return;
  Atomics.store(stored, 0, answer);
  Atomics.notify(stored, 0);
}

export const engine = new Engine();
