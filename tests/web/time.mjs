// Times the Verify page from disk, for tests/bench/suite_web.py.
//   node time.mjs FILE...   prints the seconds until it is ready, and from the click to the verdict
import { site } from "./support.mjs";

const endings = [];
const at = await site({ after: (ending) => endings.push(ending) }, false);
const page = await at.open("verify");
const ready = await page.evaluate("performance.now()");
await at.give("Drop", ...process.argv.slice(2));
const verifying = await page.getByRole("button", { name: "Verify", exact: true }).evaluate(
  (button) =>
    new Promise((resolve) => {
      const start = performance.now();
      const done = () => document.querySelector(".report") && resolve(performance.now() - start);
      new MutationObserver(done).observe(document.body, { childList: true, subtree: true });
      button.click();
    }),
);
console.log(JSON.stringify({ ready: ready / 1000, verifying: verifying / 1000 }));
for (const ending of endings) await ending();
