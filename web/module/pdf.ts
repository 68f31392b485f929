// A PDF's words and pictures by pdf.js, as Poppler's programs give them on the command line.
import type { PDFPageProxy } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api";
import type { PdfPage, PdfWord } from "./types";

type Viewer = typeof import("pdfjs-dist");

/** One more than PAP_PAPER_MAX_PAGES, so that pap refuses a longer file itself. */
const MOST_PAGES = 2001;
/** In shares of the type's size. */
const ASCENT = 0.72;
const DESCENT = 0.21;
const WIDEST_KERN = 0.1;

/** A stretch of text on a baseline, from one point to another. */
interface Run {
  text: string;
  from: [number, number];
  to: [number, number];
  /** From the baseline to the type's top. */
  up: [number, number];
}

/** pdf.js gives only a line's whole width, so words share it by these usual widths of letters. */
function roughWidth(text: string): number {
  let width = 0;
  for (const letter of text)
    width += /[\s.,:;'|!ijl]/.test(letter)
      ? 0.28
      : /[()[\]frtI-]/.test(letter)
        ? 0.35
        : /[A-Zmw%=<>+−]/.test(letter)
          ? 0.72
          : 0.5;
  return width;
}

/** Its words, and an empty run for each space. */
function runsOf(item: TextItem, matrix: number[]): Run[] {
  const [a, b, c, d, x, y] = matrix;
  const scale = item.width / (Math.hypot(a, b) * roughWidth(item.str)) || 0;
  let along = 0;
  return (item.str.match(/\s+|\S+/g) ?? []).map((piece) => {
    const from: Run["from"] = [x + a * along, y + b * along];
    along += scale * roughWidth(piece);
    return { text: piece.trim(), from, to: [x + a * along, y + b * along], up: [c, d] };
  });
}

/** A change of font, as before a minus sign or a decimal point, does not end a word. */
function continues(last: Run, next: Run): boolean {
  const size = Math.hypot(...last.up);
  const gap = Math.hypot(next.from[0] - last.to[0], next.from[1] - last.to[1]);
  return gap < WIDEST_KERN * size && Math.abs(Math.hypot(...next.up) - size) < 0.01 * size;
}

function wordOf({ text, from, to, up }: Run): PdfWord {
  const [xs, ys] = [0, 1].map((axis) =>
    [from, to].flatMap((end) => [end[axis] + ASCENT * up[axis], end[axis] - DESCENT * up[axis]]),
  );
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  return { text, left, right, top: Math.min(...ys), bottom: Math.max(...ys) };
}

async function wordsOf(viewer: Viewer, page: PDFPageProxy): Promise<PdfWord[]> {
  const { transform } = page.getViewport({ scale: 1 });
  const words: Run[] = [];
  let open: Run | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    for (const run of runsOf(item, viewer.Util.transform(transform, item.transform) as number[])) {
      if (!run.text) open = undefined;
      else if (open && continues(open, run)) [open.text, open.to] = [open.text + run.text, run.to];
      else words.push((open = run));
    }
  }
  return words.map(wordOf);
}

/** A picture fills the unit square, so its area is the determinant of the matrix in force. */
async function pictureArea({ OPS }: Viewer, page: PDFPageProxy): Promise<number> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const determinant = (m: number[] | null) => (m ? Math.abs(m[0] * m[3] - m[1] * m[2]) : 1);
  const saved: number[] = [];
  let scale = 1;
  let area = 0;
  fnArray.forEach((operation, i) => {
    if (operation === OPS.save || operation === OPS.paintFormXObjectBegin) saved.push(scale);
    if (operation === OPS.restore || operation === OPS.paintFormXObjectEnd)
      scale = saved.pop() ?? 1;
    if (operation === OPS.transform) scale *= determinant(argsArray[i] as number[]);
    if (operation === OPS.paintFormXObjectBegin)
      scale *= determinant((argsArray[i] as (number[] | null)[])[0]);
    if (pictures.includes(operation)) area += scale;
  });
  return area;
}

async function openViewer(): Promise<Viewer> {
  // With this set, pdf.js parses in the caller's thread, which is a worker already.
  Object.assign(globalThis, {
    pdfjsWorker: await import("pdfjs-dist/legacy/build/pdf.worker.mjs"),
  });
  return import("pdfjs-dist/legacy/build/pdf.mjs");
}

export function isPdf(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 1024)).includes("%PDF-");
}

/** Undefined if the file is damaged or needs a password. */
export async function readPdf(bytes: Uint8Array): Promise<PdfPage[] | undefined> {
  const viewer = await openViewer();
  const task = viewer.getDocument({
    data: bytes.slice(),
    verbosity: 0,
    isEvalSupported: false,
    disableFontFace: true,
    useWorkerFetch: false,
    isOffscreenCanvasSupported: false,
  });
  try {
    const pdf = await task.promise;
    const pages: PdfPage[] = [];
    for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
      const page = await pdf.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const pictureShare = (await pictureArea(viewer, page)) / (width * height);
      pages.push({ width, height, words: await wordsOf(viewer, page), pictureShare });
      page.cleanup();
    }
    return pages;
  } catch {
    return undefined;
  } finally {
    await task.destroy();
  }
}
