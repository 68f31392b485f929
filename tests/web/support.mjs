// A browser, a registry's server and the command line, each in a scratch folder.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const example = (name) => source(`docs/examples/training/${name}`);

const require = createRequire(source("web/"));
const { chromium } = require("playwright-core");
const PAP = process.env.PAP_BIN ?? source("build/pap");
const CHROMIUM =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

class Site {
  folder = mkdtempSync(join(tmpdir(), "pap-web-"));
  url = pathToFileURL(source("build/web/pap.html")).href;
  /** Of every request that went to a network. */
  requests = [];
  errors = [];

  path(name) {
    return join(this.folder, name);
  }

  /** Runs the command line as this person, and gives its result. */
  pap(person, ...words) {
    const env = { PATH: process.env.PATH, PAP_HOME: this.path(person) };
    if (this.registry) env.PAP_REGISTRY = this.registry;
    return JSON.parse(execFileSync(PAP, [...words, "--json"], { cwd: this.folder, env }));
  }

  async serve() {
    this.key = this.pap("registrar", "init", "--origin", "registry.example/pap").verifier_key;
    this.server = spawn(PAP, ["serve", "--listen", "127.0.0.1:0", "--json"], {
      env: { PAP_HOME: this.path("registrar") },
    });
    this.registry = JSON.parse((await once(this.server.stdout, "data")).toString()).url;
    this.url = `${this.registry}/app`;
  }

  /** Quits the browser if it runs, and opens a page in the same profile. */
  async open(hash, width = 1280) {
    await this.browser?.close();
    this.browser = await chromium.launchPersistentContext(this.path("profile"), {
      executablePath: CHROMIUM,
      viewport: { width, height: 900 },
      args: ["--disable-gpu", "--disable-quic"],
    });
    this.browser.on("request", (request) => {
      if (/^(https?|wss?):/.test(request.url()))
        this.requests.push({ url: request.url(), body: request.postData() ?? "" });
    });
    this.page = await this.browser.newPage();
    this.page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60000));
    this.page.on("pageerror", (error) => this.errors.push(error));
    await this.page.goto(`${this.url}#${hash}`);
    await this.page.locator("body[data-ready]").waitFor();
    return this.page;
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  give(words, ...files) {
    return this.page.locator(".drop", { hasText: words }).locator("input").setInputFiles(files);
  }

  see(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Presses a button, and gives the path of the file that it saves. */
  async saved(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    await download.saveAs(this.path(download.suggestedFilename()));
    return this.path(download.suggestedFilename());
  }

  /** No rule of axe is broken, and nothing is wider than the window. */
  async isAccessible() {
    await this.page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await this.page.evaluate("axe.run()");
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
    assert.ok(await this.page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  }

  async close() {
    await this.browser?.close();
    if (this.server?.kill()) await once(this.server, "exit");
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.errors, []);
  }
}

export async function site(t, served) {
  const made = new Site();
  t.after(() => made.close());
  if (served) await made.serve();
  return made;
}

export const PLACES = [
  ["a server", true],
  ["disk", false],
];
