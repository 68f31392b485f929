// One instance of the module: its memory and its files.
import createInstance, { type Instance } from "emscripten";
import type { PapFiles } from "./types";

export const OUT_OF_MEMORY = "the page has run out of memory. Use pap on the command line";

export type Imports = Record<string, (...numbers: number[]) => unknown>;

export function instantiate(
  code: WebAssembly.Module,
  imports: Imports,
  environment: Record<string, string>,
): Instance {
  const instance = {
    imports,
    instantiateWasm(wanted: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void) {
      const made = new WebAssembly.Instance(code, wanted);
      done(made);
      return made.exports;
    },
    getRandomValue: () => crypto.getRandomValues(new Uint32Array(1))[0],
    preRun: [() => Object.assign(instance.ENV, { PAP_HOME: "/home" }, environment)],
  } as unknown as Instance;
  createInstance(instance);
  instance.FS.mkdirTree("/work");
  instance.FS.chdir("/work");
  return instance;
}

export function bytesOf(contents: Uint8Array | string): Uint8Array {
  return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
}

/** Copies into the instance's memory, with a NUL after, and gives the address. */
export function place(instance: Instance, contents: Uint8Array | string): number {
  const bytes = bytesOf(contents);
  const address = instance._malloc(bytes.length + 1) >>> 0;
  if (!address) throw new Error(OUT_OF_MEMORY);
  instance.HEAPU8.set(bytes, address);
  instance.HEAPU8[address + bytes.length] = 0;
  return address;
}

export function view(instance: Instance, address: number, size: number): Uint8Array<ArrayBuffer> {
  return instance.HEAPU8.subarray(address >>> 0, (address >>> 0) + (size >>> 0));
}

export function filesOf(current: () => Instance): PapFiles {
  const full = (path: string) => (path.startsWith("/") ? path : `/work/${path}`);

  function list(path: string): string[] {
    const { FS } = current();
    const found = FS.analyzePath(full(path));
    if (!found.exists) return [];
    if (!FS.isDir(found.object.mode)) return FS.isFile(found.object.mode) ? [found.path] : [];
    return Object.keys(found.object.contents ?? {}).flatMap((name) =>
      list(`${found.path}/${name}`),
    );
  }

  return {
    write(path, contents) {
      const { FS } = current();
      FS.mkdirTree(full(path).replace(/[^/]*$/, ""));
      FS.writeFile(full(path), bytesOf(contents), { canOwn: true });
    },
    read(path) {
      const { FS } = current();
      const found = FS.analyzePath(full(path));
      return found.exists && FS.isFile(found.object.mode) ? FS.readFile(full(path)) : undefined;
    },
    list,
    remove(path) {
      for (const file of list(path)) current().FS.unlink(file);
    },
  };
}
