// The researcher's key, and the backup that carries it and the private files elsewhere.
import { confirm } from "./dialog";
import { button, card, element, field, fill, hint, row } from "./dom";
import { Cancelled } from "./engine";
import { type Dropped, dropZone, saveAll } from "./files";
import { textOf } from "./payload";
import { loadFiles, storeFiles, withHome } from "./storage";
import { notice, rememberPassword, type Run, Task } from "./task";

const KEY = "/home/key";
const BACKUP = "pap-backup.zip";

/** Makes a key, unless this browser has one. */
export async function ensureKey(run: Run) {
  if ((await loadFiles("home")).has(KEY)) return;
  const [first, again] = [0, 1].map(() =>
    element("input", { type: "password", autocomplete: "new-password" }),
  );
  for (const input of [first, again])
    input.addEventListener("input", () => {
      again.setCustomValidity(first.value === again.value ? "" : "The two passwords differ.");
    });
  const agreed = await confirm(
    "Make your key",
    "Make the key",
    element(
      "p",
      {},
      "You sign with a key, and only it can add to your studies. If you have one already, cancel, and load it under “Your key and private files”.",
    ),
    field(
      "Password",
      first,
      "Without one, whoever uses this browser or finds your backup can sign as you.",
    ),
    field("The password again", again),
  );
  if (!agreed) throw new Cancelled();
  rememberPassword(first.value || undefined);
  await run({
    name: "keygen",
    options: { "no-password": !first.value || undefined },
    atHome: true,
  });
  if (isSecureContext) void navigator.storage.persist();
}

async function load([path, file]: Dropped, run: Run) {
  const text = await file.slice(0, 1024).text();
  if (!/^untrusted comment:.*secret key/.test(text)) {
    await run({ name: "restore", arguments: [path], files: [[path, file]], atHome: true });
    return;
  }
  await withHome(async () => {
    const own = (await loadFiles("home")).get(KEY);
    if (own && textOf(own) !== text)
      throw new Error(
        "this browser has another key, which is never overwritten. Use another browser profile",
      );
    await storeFiles("home", new Map([[KEY, new TextEncoder().encode(text)]]));
  });
}

export function keysCard(loaded?: () => void): HTMLElement {
  const task = new Task();
  const state = element("div");
  const save = () =>
    task.start("Packing your files", async (run) => {
      const { outputs } = await run({
        name: "backup",
        arguments: [BACKUP],
        outputs: [BACKUP],
        atHome: true,
      });
      return [
        notice(
          "Keep it on another machine, and give it to nobody. On the command line, pap restore opens it.",
        ),
        saveAll(outputs),
      ];
    });
  const make = () =>
    task.start("Making your key", async (run) => {
      await ensureKey(run);
      await showState();
      return [];
    });
  async function showState() {
    const home = await loadFiles("home");
    const key = textOf(home.get(`${KEY}.pub`))
      .split("\n")
      .at(1);
    if (!home.has(KEY))
      fill(state, hint("This browser has no key yet."), row(button("Make a key", make)));
    else
      fill(
        state,
        key &&
          element(
            "p",
            {},
            "Your public key, for colleagues who name you in a plan: ",
            element("code", {}, key),
          ),
        hint(
          "They are only in this browser, and clearing its data loses them. Save a backup after each step of a study.",
        ),
        row(button("Save a backup", save)),
      );
  }
  const restore = ([dropped]: Dropped[]) =>
    task.start("Opening it", async (run) => {
      await load(dropped, run);
      await showState();
      loaded?.();
      return [notice(`${dropped[0]} is loaded.`)];
    });
  void showState();
  return card(
    "Your key and private files",
    state,
    dropZone("Load a backup or a secret key", restore, false),
    task.element,
  );
}
