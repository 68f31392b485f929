// What the build packed into the page, gzipped and in base 64: see build.mjs.
import type { Bytes } from "../worker/messages";

export async function unpack(name: string): Promise<Bytes> {
  const text = atob(document.getElementById(`packed-${name}`)?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export const textOf = (bytes?: Bytes) => new TextDecoder().decode(bytes);

export async function sampleFile(name: string): Promise<File> {
  return new File([await unpack(name)], name);
}
