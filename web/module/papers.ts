// Reads a call's PDFs beforehand, since pdf.js is asynchronous and a call is not.
import { isPdf, readPdf } from "./pdf";
import type { Pap, PapHost, PapRequest, PdfPage } from "./types";

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

export async function pdfReader(pap: Pap, request: PapRequest): Promise<PapHost["pdf"]> {
  const read: [Uint8Array, PdfPage[] | undefined][] = [];
  for (const name of [request.options?.paper ?? []].flat()) {
    const bytes = pap.files.read(String(name));
    if (bytes && isPdf(bytes)) read.push([bytes, await readPdf(bytes)]);
  }
  return (wanted) => read.find(([bytes]) => sameBytes(bytes, wanted))?.[1];
}
