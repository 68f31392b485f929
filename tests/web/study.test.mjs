// The Plan and Study pages, and a study that moves between them and the command line.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { example, PLACES, site } from "./support.mjs";

const MARKUP = "Cash & <img src=x onerror=alert(1)>";

const fieldAt = (page, path) =>
  page.locator(`[data-path="${path}"]`).locator("input, select").first();

async function register(at, password = "") {
  await at.press("Register this plan");
  await at.page.getByLabel("Password", { exact: true }).fill(password);
  await at.page.getByLabel("The password again").fill(password);
  await at.press("Make the key");
  await at.press("Sign and log");
  await at.see("Committed the plan");
  return at.page.url().split("/").pop();
}

/** A roster from the tutorial's baseline, and its data under the draw. */
function writeDrawn(at) {
  const [header, ...rows] = readFileSync(example("trial.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const drawn = new Map(
    readFileSync(at.path("assignment.csv"), "utf8")
      .split("\n")
      .map((line) => line.split(",")),
  );
  for (const row of rows) row[header.indexOf("treated")] = drawn.get(row[0]);
  writeFileSync(at.path("drawn.csv"), [header, ...rows].join("\n"));
}

function writeRoster(at) {
  const rows = readFileSync(example("baseline.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const treated = rows[0].indexOf("treated");
  writeFileSync(
    at.path("roster.csv"),
    rows.map((row) => row.filter((_, i) => i !== treated)).join("\n"),
  );
}

for (const [place, served] of PLACES) {
  test(`a study goes from a baseline to a verified paper, from ${place}`, async (t) => {
    const at = await site(t, served);
    let page = await at.open("plan");
    await at.isAccessible();
    await at.give("Drop a baseline", example("baseline.csv"));
    await page.locator('[data-path="title"] .problem').waitFor();
    await fieldAt(page, "title").fill(MARKUP);
    await fieldAt(page, "hypotheses[0].outcome").fill("earnings");
    await fieldAt(page, "design.p").fill("2");
    await page.locator('[data-path="design.p"] .problem').waitFor();
    await at.isAccessible();
    await fieldAt(page, "design.p").fill("0.5");
    await page.getByRole("checkbox", { name: "female" }).first().uncheck();
    await at.see("The plan is valid.");

    page = await at.open("plan", 390);
    assert.equal(await fieldAt(page, "title").inputValue(), MARKUP);
    await at.see("The plan is valid.");
    await at.isAccessible();
    await page.getByLabel("Keep the plan private").check();
    const study = await register(at);

    page = await at.open(`study/${study}`, 390);
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    await at.press("Amend it");
    await fieldAt(page, "hypotheses[0].alternative").selectOption("greater");
    await page.getByLabel("Why the plan changes").fill("only a gain matters");
    await at.press("Log the amendment");
    await at.press("Sign and log");
    await at.see("only a gain matters");

    writeRoster(at);
    await at.give("Choose the roster", at.path("roster.csv"));
    await at.press("Draw");
    await at.saved("Yes, log it");
    writeDrawn(at);
    await at.give("Choose the data", at.path("drawn.csv"));
    await at.press("Run");
    await at.press("Yes, log it");
    await page.getByRole("region", { name: "The results" }).waitFor();
    await at.isAccessible();
    const [paper, bundle] = [await at.saved("Save the tables"), await at.saved("Save the bundle")];
    const backup = await at.saved("Save a backup");

    at.pap("ann", "restore", backup);
    const key = at.pap("ann", "init").verifier_key;
    const verdict = at.pap(
      "editor",
      "verify",
      bundle,
      "--data",
      "drawn.csv",
      "--paper",
      paper,
      "--trust",
      key,
    );
    assert.deepEqual([verdict.verdict, verdict.evidence], ["verified", "randomized"]);
    assert.deepEqual(at.pap("ann", "show", study).plan.data.covariates, [
      "age",
      "schooling",
      "region",
      "earnings_before",
    ]);

    // Every file of a study under embargo is private, so each entry is a statement alone.
    const secret = readFileSync(at.path("ann/key"), "utf8").split("\n")[1];
    const posts = at.requests.filter(({ body }) => body);
    assert.equal(posts.length > 0, served);
    for (const { url, body } of at.requests) {
      assert.ok(served && url.startsWith(at.registry));
      assert.ok(!body.includes(secret));
      if (body) assert.deepEqual(JSON.parse(body).files, {});
    }

    await at.press("Publish");
    await at.press("Yes, log it");
    await page.locator(".badge", { hasText: "published" }).waitFor();
    at.pap("ann", "restore", await at.saved("Save a backup"));
    assert.equal(at.pap("ann", "show", study).stage, "published");
  });

  test(`a study from the command line is finished in the page, from ${place}`, async (t) => {
    const at = await site(t, served);
    at.pap("ann", "keygen", "--no-password");
    const { study } = at.pap("ann", "commit", example("plan.json"), "--embargo");
    at.pap("ann", "backup", "ann.zip");
    const page = await at.open(`study/${study}`);
    await at.give("Load a backup", at.path("ann.zip"));
    await page.getByRole("heading", { name: "Does job training" }).waitFor();
    await at.give("Choose the data", example("trial.csv"));
    await at.press("Run");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Escape");
    await at.see("Cancelled.");
    assert.equal(await page.locator(".timeline li").count(), 1);
    await at.press("Run");
    await at.press("Yes, log it");
    await page.getByRole("region", { name: "The results" }).waitFor();
    at.pap("ann", "restore", await at.saved("Save a backup"));
    assert.equal(at.pap("ann", "show", study).stage, "analysed");
  });
}

test("a key's password is asked for in a new tab", async (t) => {
  const at = await site(t, false);
  const page = await at.open("plan");
  await page.getByRole("button", { name: "Two-arm trial" }).click();
  await fieldAt(page, "title").fill("Locked");
  await fieldAt(page, "hypotheses[0].outcome").fill("wage");
  await page.getByLabel("Keep the plan private").check();
  const study = await register(at, "correct horse");
  await at.open(`study/${study}`);
  for (const [password, answer] of [
    ["wrong", /password/],
    ["correct horse", /[Pp]ublished/],
  ]) {
    await at.press("Publish");
    await at.press("Yes, log it");
    await at.page.getByLabel("Password", { exact: true }).fill(password);
    await at.press("Sign");
    await at.page.locator(".problem, .timeline", { hasText: answer }).waitFor();
  }
});

test("every template is valid, and the form and the YAML follow each other", async (t) => {
  const at = await site(t, false);
  const page = await at.open("plan");
  for (const name of [
    "Cluster trial",
    "Survey experiment",
    "Clinical trial",
    "Panel",
    "Two-arm trial",
  ]) {
    if (name !== "Cluster trial") {
      await at.press("Start again");
      await at.press("Discard it");
    }
    await page.getByRole("button", { name }).click();
    await fieldAt(page, "title").fill(name);
    if (/^(Two|Cluster)/.test(name)) await fieldAt(page, "hypotheses[0].outcome").fill("outcome");
    await page.locator(".report").getByRole("heading", { name, exact: true }).waitFor();
  }
  await fieldAt(page, "hypotheses[0].estimator.method").selectOption("ols");
  await page.getByLabel("More options of Estimator").selectOption("se");
  await at.press("Add that option to Estimator");
  await page.keyboard.type("hc1");
  await at.press("As YAML");
  const yaml = page.getByLabel("The plan as YAML");
  await page.waitForFunction(() =>
    document.querySelector(".code").value.includes("{method: ols, se: hc1}"),
  );
  await yaml.fill(
    (await yaml.inputValue()).replace("outcome: outcome", "outcome: wage\n    rol: primary"),
  );
  await page.locator('[data-path="hypotheses[0].rol"] .problem').waitFor();
  assert.equal(await fieldAt(page, "hypotheses[0].outcome").inputValue(), "wage");
});

test("power is simulated, and a simulation can be cancelled", async (t) => {
  const at = await site(t, false);
  const page = await at.open("plan");
  await at.give("Drop a baseline", example("plan.json"));
  await at.give("Choose a baseline", example("trial.csv"));
  await at.press("Simulate power");
  await page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  await at.press("Cancel");
  await at.see("Cancelled.");
  for (const i of [0, 1])
    await fieldAt(page, `hypotheses[${i}].estimator.method`).selectOption("lin");
  await at.press("Simulate power");
  await page.getByRole("region", { name: "Bias, size and power" }).locator("svg").first().waitFor();
});
