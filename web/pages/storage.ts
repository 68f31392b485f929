// What outlasts the tab: small settings, pap's home, and the documents of a draft plan.
import type { Bytes, Home, HomeChanges } from "../worker/messages";

export function setting<Value>(name: string, initial: Value) {
  const key = `pap.${name}`;
  return {
    get(): Value {
      const text = localStorage.getItem(key);
      return text === null ? structuredClone(initial) : (JSON.parse(text) as Value);
    },
    set(value: Value) {
      localStorage.setItem(key, JSON.stringify(value));
    },
  };
}

type Shelf = "home" | "documents";

function answerOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => {
      resolve(request.result);
    };
    request.onerror = () => {
      reject(new Error("this browser does not let the page keep files. Leave private browsing"));
    };
  });
}

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  const request = indexedDB.open("pap", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("home");
    request.result.createObjectStore("documents");
  };
  return answerOf(request);
}

export async function loadFiles(shelf: Shelf): Promise<Home> {
  const store = (await (database ??= open())).transaction(shelf).objectStore(shelf);
  const [paths, files] = await Promise.all([
    answerOf(store.getAllKeys()),
    answerOf(store.getAll() as IDBRequest<Bytes[]>),
  ]);
  return new Map(paths.map((path, i) => [path as string, files[i]]));
}

/** All of the changes or none, and on the disk by the time that it resolves. */
export async function storeFiles(shelf: Shelf, changes: HomeChanges): Promise<void> {
  if (!changes.size) return;
  const writing = (await (database ??= open())).transaction(shelf, "readwrite", {
    durability: "strict",
  });
  for (const [path, bytes] of changes)
    if (bytes) writing.objectStore(shelf).put(bytes, path);
    else writing.objectStore(shelf).delete(path);
  await new Promise((resolve, reject) => {
    writing.oncomplete = resolve;
    writing.onabort = () => {
      reject(new Error("the browser has no room for your private files. Free some disk space"));
    };
  });
}

/** Tabs take turns with the home. Browsers give locks only to secure pages. */
export async function withHome<Result>(work: () => Promise<Result>): Promise<Result> {
  return isSecureContext ? await navigator.locks.request("pap.home", work) : await work();
}
