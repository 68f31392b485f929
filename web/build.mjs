// Writes the pages as one file, with the module, its worker and a sample study packed inside.
//   node web/build.mjs BUILD VERSION   where BUILD has wasm/, and the scripts in web/
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

const [build, version] = process.argv.slice(2);
const built = (/** @type {string} */ name) => readFileSync(resolve(build, name));
const source = (/** @type {string} */ name) => readFileSync(new URL(name, import.meta.url));

/** Registers and runs the tutorial's study, and gives the files that its editor would get. */
async function sampleStudy() {
  /** @type {typeof import("./module/index")} */
  const { loadPap } = createRequire(import.meta.url)(resolve(build, "wasm/pap.cjs"));
  const pap = await loadPap(built("wasm/pap.wasm"));
  for (const name of ["plan.json", "baseline.csv", "trial.csv", "paper.tex"])
    pap.files.write(name, new Uint8Array(source(`../docs/examples/training/${name}`)));
  /** @type {(command: string, operands: string[], options?: import("./module/types").PapOptions) => Record<string, unknown>} */
  const call = (command, operands, options) => {
    const { result, failure } = pap.call({ api: 1, command, arguments: operands, options });
    if (failure) throw new Error(`pap ${command}: ${failure.error}`);
    return result ?? {};
  };
  call("keygen", [], { "no-password": true });
  pap.files.write(
    "registry.key",
    String(call("init", [], { origin: "sample.example/pap" }).verifier_key),
  );
  const study = String(call("commit", ["plan.json"]).study);
  call("run", [study, "trial.csv"]);
  call("report", [study], { macros: "numbers.tex" });
  call("export", [study], { output: "bundle.json" });
  const paper = new TextDecoder().decode(pap.files.read("paper.tex"));
  pap.files.write("doctored.tex", paper.replace("\\pap{hours}{estimate}", "2.41**"));
  const names =
    "baseline.csv trial.csv paper.tex doctored.tex numbers.tex bundle.json registry.key";
  return new Map(names.split(" ").map((name) => [name, pap.files.read(name) ?? new Uint8Array()]));
}

const packed = [
  ...(await sampleStudy()),
  /** @type {const} */ (["worker.js", built("web/worker.js")]),
  /** @type {const} */ (["pap.wasm", built("wasm/pap.wasm")]),
].map(([name, bytes]) => {
  const lines = gzipSync(bytes, { level: 9 })
    .toString("base64")
    .replace(/.{4000}/g, "$&\n");
  return `<script type="text/plain" id="packed-${name}">${lines}</script>\n`;
});

const script = built("web/main.js").toString();
// From a file, 'self' is no server at all; from a registry, it is that registry alone.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "connect-src 'self'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
const page = source("pages/page.html")
  .toString()
  .replace("{{policy}}", policy.join("; "))
  .replace("{{version}}", version)
  .replace("<!-- style -->", () => `<style>${source("pages/style.css").toString()}</style>`)
  .replace("<!-- scripts -->", () => `${packed.join("")}<script>${script}</script>`);
writeFileSync(resolve(build, "web/pap.html"), page);
