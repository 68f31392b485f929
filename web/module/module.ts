// Loads the module, and lends it what imports.js names.
import type { Instance } from "emscripten";
import { messageOf } from "./errors";
import { bytesOf, filesOf, instantiate, OUT_OF_MEMORY, place, view } from "./instance";
import type { Imports } from "./instance";
import { TEXT_STYLES } from "./types";
import type { HttpAnswer, Json, Pap, PapHost, PapReply } from "./types";

const SYSTEM_FAILURE = 4;

interface State {
  instance: Instance;
  host: PapHost;
}

/** base/platform/web/page.h: a library that may crash runs in an instance of its own. */
function runApart(code: WebAssembly.Module, send: number, parts: Uint8Array[], path: string) {
  const sender = instantiate(code, {}, {});
  const list = Uint32Array.from(parts.flatMap((part) => [place(sender, part), part.length]));
  const listed = place(sender, new Uint8Array(list.buffer));
  try {
    sender._pap_page_be_sender(send, listed, place(sender, path));
  } catch {
    // What it wrote ends early, which the receiver reports.
  }
  return filesOf(() => sender).read(path);
}

function ask(host: PapHost, url: string, body?: Uint8Array<ArrayBuffer>): HttpAnswer {
  try {
    if (!host.request) throw new Error("this page has no network");
    return host.request(url, body);
  } catch (error) {
    return { status: 0, body: bytesOf(messageOf(error)) };
  }
}

function importsOf(code: WebAssembly.Module, state: State): Imports {
  const text = (address: number) => state.instance.UTF8ToString(address >>> 0);
  const store = (address: number, value: number) => (state.instance.HEAPU32[address >>> 2] = value);
  let nextProgress = 0;
  return {
    pap_page_text: (_, style, words) => state.host.text?.(text(words), TEXT_STYLES[style]),
    pap_page_confirm: (_, question) => state.host.confirm?.(text(question)),
    pap_page_progress(_, done, total) {
      if (!state.host.progress || (total && Date.now() < nextProgress)) return;
      nextProgress = total ? Date.now() + 100 : 0;
      state.host.progress(done >>> 0, total >>> 0);
    },
    pap_page_password(_, prompt, out, capacity) {
      const password = state.host.password?.(text(prompt));
      if (password === undefined) return false;
      const bytes = bytesOf(password).subarray(0, capacity - 1);
      view(state.instance, out, capacity).fill(0).set(bytes);
      return true;
    },
    pap_page_out_of_memory() {
      throw new Error(OUT_OF_MEMORY);
    },
    pap_page_request(url, body, size, answer, answerSize, retryAfter) {
      const sent = body ? view(state.instance, body, size).slice() : undefined;
      const got = ask(state.host, text(url), sent);
      store(answer, place(state.instance, got.body));
      store(answerSize, got.body.length);
      store(retryAfter, got.retryAfter ?? 0);
      return got.status;
    },
    pap_page_isolate(send, parts, count, path) {
      const { instance } = state;
      const words = instance.HEAPU32.subarray(parts >>> 2);
      const copies = Array.from({ length: count }, (_, i) =>
        view(instance, words[2 * i], words[2 * i + 1]),
      );
      const sent = runApart(code, send, copies, text(path));
      if (sent) instance.FS.writeFile(text(path), sent, { canOwn: true });
    },
    pap_viewer_pages(pdf, size) {
      const pages = state.host.pdf?.(view(state.instance, pdf, size));
      return pages ? place(state.instance, JSON.stringify(pages)) : 0;
    },
  };
}

/** Fetches nothing. `environment` holds variables such as PAP_REGISTRY. */
export async function loadPap(
  wasm: BufferSource,
  environment: Record<string, string> = {},
): Promise<Pap> {
  const code = await WebAssembly.compile(wasm);
  const state = { host: {} } as State;
  const imports = importsOf(code, state);
  const files = filesOf(() => state.instance);
  state.instance = instantiate(code, imports, environment);

  function takeJson(address: number): unknown {
    const json = state.instance.UTF8ToString(address >>> 0);
    state.instance._free(address);
    return JSON.parse(json);
  }

  /** A call that was cut short leaves its instance's memory in no known state. */
  function startAfresh() {
    const stopped = state.instance;
    const old = filesOf(() => stopped);
    state.instance = instantiate(code, imports, environment);
    for (const path of [...old.list("/home"), ...old.list("/work")]) {
      const bytes = old.read(path);
      if (bytes && !path.endsWith(".part")) files.write(path, bytes);
    }
  }

  return {
    files,
    describe: () => takeJson(state.instance._pap_api_describe()) as Json,
    call(request, host = {}) {
      state.host = host;
      try {
        const text = place(state.instance, JSON.stringify(request));
        const reply = takeJson(state.instance._pap_module_call(text, host.confirm ? 1 : 0));
        state.instance._free(text);
        return reply as PapReply;
      } catch (error) {
        startAfresh();
        return { status: SYSTEM_FAILURE, failure: { error: messageOf(error), code: "stopped" } };
      }
    },
  };
}
