// Files in, by a drop or a chooser; and files out.
import type { Bytes } from "../worker/messages";
import { element } from "./dom";

/** A file with its path inside the folder that was dropped. */
export type Dropped = [path: string, file: File];

/** pap reads NAME=FILE as a source, and a leading dash as a flag. */
export const plainPath = (path: string) => path.replace(/^\/+/, "").replace(/=|^-/g, "_");

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => {
      (entry as FileSystemFileEntry).file(resolve, reject);
    });
    return [[plainPath(entry.fullPath), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (!some.length) return found;
    for (const inner of some) found.push(...(await filesUnder(inner)));
  }
}

const loose = (file: File): Dropped => [plainPath(file.name), file];

async function filesOfDrop({ items, files }: DataTransfer): Promise<Dropped[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory)
    ? (await Promise.all(entries.map(filesUnder))).flat()
    : [...files].map(loose);
}

export function dropZone(words: string, take: (files: Dropped[]) => unknown, multiple = true) {
  const input = element("input", { type: "file", multiple });
  const zone = element("label", { class: "drop" }, input, element("span", {}, words));
  const give = (files: Dropped[]) => files.length && take(multiple ? files : files.slice(0, 1));
  input.addEventListener("change", () => {
    give([...(input.files ?? [])].map(loose));
    input.value = "";
  });
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    if (dataTransfer) void filesOfDrop(dataTransfer).then(give);
  });
  return zone;
}

/** A drop zone that keeps the file last given to it, and names it. */
export function filePicker(words: string, first?: Dropped) {
  const name = element("strong", { "aria-live": "polite" }, first?.[0]);
  const picker = { chosen: first, element: dropZone(words, take, false) };
  function take([dropped]: Dropped[]) {
    picker.chosen = dropped;
    name.textContent = dropped[0];
  }
  picker.element.append(name);
  return picker;
}

export function saveLink(name: string, contents: Bytes | string, words = `Save ${name}`) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  return element("a", { href, download: name, class: "button" }, words);
}

/** Hands every file to the browser's downloads, and gives links to do so again. */
export function saveAll(outputs: Map<string, Bytes>) {
  const links = [...outputs].map(([name, bytes]) => saveLink(name, bytes, `Save ${name} again`));
  for (const link of links) link.click();
  return element("div", { class: "row" }, ...links);
}
