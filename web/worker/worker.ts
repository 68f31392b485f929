// Runs one job at a time. It keeps nothing between jobs, so a page may end it at any moment.
import { messageOf } from "../module/errors";
import { loadPap } from "../module/module";
import { pdfReader, sameBytes } from "../module/papers";
import type { HttpAnswer, Pap } from "../module/types";
import type { Bytes, FromWorker, Home, HomeChanges, Job, Outcome, ToWorker } from "./messages";

const PATIENCE_MILLISECONDS = 90_000;

const tell = (message: FromWorker) => {
  postMessage(message);
};

/** Brings `known` up to date, and gives what it lacked. */
function homeChanges(pap: Pap, known: Home): HomeChanges {
  const changes: HomeChanges = new Map();
  for (const path of new Set([...known.keys(), ...pap.files.list("/home")])) {
    const [before, now] = [known.get(path), pap.files.read(path)];
    if (!before || !now || !sameBytes(before, now)) changes.set(path, now);
    if (now) known.set(path, now);
    else known.delete(path);
  }
  return changes;
}

/** An entry must not reach the registry before the private files that it names are safe. */
function storeHome(pap: Pap, known: Home) {
  const stored = crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  const pending = new Map(known);
  tell({ kind: "store", changes: homeChanges(pap, pending), stored });
  if (!stored) return;
  Atomics.wait(stored, 0, 0);
  if (stored[0] !== 1) throw new Error("the browser cannot store your private files");
}

function exchange(url: string, body?: Bytes): HttpAnswer {
  const request = new XMLHttpRequest();
  request.open(body ? "POST" : "GET", url, false);
  request.responseType = "arraybuffer";
  request.timeout = PATIENCE_MILLISECONDS;
  if (body) request.setRequestHeader("Content-Type", "application/json");
  try {
    request.send(body);
  } catch {
    throw new Error("it does not answer");
  }
  return {
    status: request.status,
    body: new Uint8Array(request.response as ArrayBuffer),
    retryAfter: Number(request.getResponseHeader("Retry-After")),
  };
}

async function carryOut(pap: Pap, job: Job): Promise<Outcome> {
  pap.files.remove("/home");
  for (const [path, bytes] of job.home) pap.files.write(path, bytes.slice());
  for (const [name, file] of job.files)
    pap.files.write(
      name,
      typeof file === "string" ? file : new Uint8Array(await file.arrayBuffer()),
    );
  const outcome: Outcome = {
    status: 0,
    text: "",
    warnings: "",
    outputs: new Map(),
    needsPassword: false,
  };
  const stopAt = (question: string) => {
    outcome.question = question;
    return false;
  };
  const reply = pap.call(job.request, {
    text(text, style) {
      outcome[style === "warning" ? "warnings" : "text"] += text;
    },
    progress(done, total) {
      if (total) tell({ kind: "progress", share: done / total });
    },
    confirm: job.asks ? stopAt : undefined,
    password() {
      outcome.needsPassword = true;
      return job.password;
    },
    request(url, body) {
      if (body) storeHome(pap, job.home);
      return exchange(url, body);
    },
    pdf: await pdfReader(pap, job.request),
  });
  for (const name of job.outputs) {
    const bytes = pap.files.read(name);
    if (bytes) outcome.outputs.set(name, bytes);
  }
  return { ...outcome, ...reply };
}

async function answer(loading: Promise<Pap>, job: Job) {
  const pap = await loading;
  try {
    const outcome = await carryOut(pap, job);
    tell({ kind: "done", outcome, changes: homeChanges(pap, job.home) });
  } finally {
    pap.files.remove("/work");
    pap.files.remove("/tmp");
  }
}

let loading: Promise<Pap>;
addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("wasm" in data) loading = loadPap(data.wasm);
  else
    answer(loading, data).catch((error: unknown) => {
      tell({ kind: "failed", error: messageOf(error) });
    });
});
