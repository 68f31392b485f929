// The module without a page, for the build and the tests: build/wasm/pap.cjs.
export { loadPap } from "./module";
export { pdfReader } from "./papers";
