// The Verify page, on a study that was run on the command line.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { example, PLACES, site, source } from "./support.mjs";

function runStudy(at) {
  at.pap("ann", "keygen", "--no-password");
  const { study } = at.pap("ann", "commit", example("plan.json"));
  const result = at.pap("ann", "run", study, example("trial.csv"));
  at.pap("ann", "report", study, "-o", "paper.docx", "-o", "paper.html");
  at.pap("ann", "export", study, "-o", "bundle.json");
  return { study, result };
}

const banner = (page) =>
  page
    .locator(".banner strong")
    .first()
    .textContent()
    .then((text) => text.slice(0, -1));

test("three files and one click verify a paper, and none of them is sent", async (t) => {
  const at = await site(t, true);
  const { study } = runStudy(at);
  const page = await at.open("verify");
  await at.give("Drop", at.path("bundle.json"), example("trial.csv"), at.path("paper.docx"));
  await at.press("Verify without trusting it");
  assert.equal(await banner(page), "Unproven");
  await at.press("Trust registry.example/pap and verify");
  await at.see(/^Verified/);
  await at.isAccessible();
  assert.ok(at.requests.some(({ url }) => url.endsWith(study)));
  for (const { url, body } of at.requests) {
    assert.match(
      url.replace(at.registry, ""),
      /^\/(app|checkpoint|v1\/key|v1\/studies\/\w+|tile\/[\w./]+)(#verify)?$/,
    );
    assert.equal(body, "");
  }
});

test("from disk, the editor's key is remembered, and a key that is dropped is not trusted", async (t) => {
  const at = await site(t, false);
  runStudy(at);
  const key = at.pap("ann", "init").verifier_key;
  writeFileSync(at.path("registry.key"), key);
  const files = [at.path("bundle.json"), example("trial.csv"), at.path("paper.html")];
  let page = await at.open("verify", 390);
  await at.give("Drop", ...files, at.path("registry.key"));
  await at.press("Verify");
  assert.equal(await banner(page), "Unproven");
  await page.getByText("Registries that you trust").click();
  await page.getByLabel("Registries' keys").fill(key);
  await page.keyboard.press("Tab");

  page = await at.open("verify", 390);
  await at.give("Drop", ...files);
  await at.press("Verify");
  assert.equal(await banner(page), "Verified");
  await at.isAccessible();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Save the report").click(),
  ]);
  assert.match(readFileSync(await saved.path(), "utf8"), /^<!DOCTYPE html>[^]*Verified/);
  assert.deepEqual(at.requests, []);
});

/** One page in Helvetica, with a piece of text at each place. */
function pdfOf(pieces) {
  const text = pieces
    .map(([x, y, words]) => `BT /F 10 Tf ${x} ${y} Td (${words}) Tj ET`)
    .join("\n");
  return `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${text.length}>> stream\n${text}\nendstream endobj
trailer <</Root 1 0 R>>`;
}

test("a PDF is read in the page", async (t) => {
  const at = await site(t, true);
  const { result } = runStudy(at);
  const page = await at.open("verify");
  for (const [added, verdict] of [
    [0, "Verified"],
    [0.5, "Refuted"],
  ]) {
    const rows = result.hypotheses.flatMap(({ id, estimate, se }, i) => [
      [100, 680 - 28 * i, id],
      [300, 680 - 28 * i, (estimate + i * added).toFixed(2)],
      [298, 668 - 28 * i, `(${se.toFixed(2)})`],
    ]);
    const head = [
      [100, 720, "Table 1: Effects of training"],
      [100, 700, "Outcome"],
      [300, 700, "Effect"],
    ];
    writeFileSync(
      at.path("paper.pdf"),
      pdfOf([...head, ...rows, [100, 620, "Notes: Standard errors in parentheses."]]),
    );
    await at.give("Drop", at.path("bundle.json"), example("trial.csv"), at.path("paper.pdf"));
    await at.press(added ? "Verify" : "Trust registry.example/pap and verify");
    assert.equal(await banner(page), verdict);
  }
});

test("a plan's script is not run, and the page says so", async (t) => {
  const at = await site(t, false);
  await at.open("verify");
  await at.give(
    "Drop",
    ...["learners.json", "drawn.csv"].map((name) => source(`tests/frozen/format1/${name}`)),
  );
  await at.press("Verify");
  await at.see(/^Unproven/);
  await at.see(/cannot run in a page\. Replay/);
});

for (const [place, served] of PLACES)
  test(`the sample needs only a keyboard, and the page can reach no other server, from ${place}`, async (t) => {
    const at = await site(t, served);
    const page = await at.open("verify");
    await at.isAccessible();
    while ((await page.evaluate("document.activeElement.textContent")) !== "Try an honest paper")
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await banner(page), "Verified");
    await at.press("Try a doctored one");
    await at.see(/^Refuted/);

    const other = await site(t, true);
    const refused = await page.evaluate(
      (url) =>
        new Promise((resolve) => {
          document.addEventListener("securitypolicyviolation", (event) =>
            resolve(event.effectiveDirective),
          );
          fetch(url, { mode: "no-cors" }).then(
            () => resolve("sent"),
            () => undefined,
          );
        }),
      other.registry,
    );
    assert.equal(refused, "connect-src");
  });
