// What `make wasm` links: build/wasm/pap.js. Addresses are bytes into HEAPU8.
declare module "emscripten" {
  interface FileNode {
    mode: number;
    contents?: object;
  }

  export interface Instance {
    FS: {
      analyzePath(path: string): { exists: boolean; path: string; object: FileNode };
      isDir(mode: number): boolean;
      isFile(mode: number): boolean;
      mkdirTree(path: string): void;
      chdir(path: string): void;
      unlink(path: string): void;
      readFile(path: string): Uint8Array<ArrayBuffer>;
      writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    };
    ENV: Record<string, string>;
    HEAPU8: Uint8Array<ArrayBuffer>;
    HEAPU32: Uint32Array;
    UTF8ToString(address: number): string;
    _malloc(size: number): number;
    _free(address: number): void;
    _pap_module_call(request: number, confirms: number): number;
    _pap_api_describe(): number;
    _pap_page_be_sender(send: number, parts: number, path: number): void;
  }

  /** Adds the members of an Instance to its argument. */
  export default function createInstance(settings: object): void;
}
