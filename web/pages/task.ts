// A user's action: its progress, its questions and its failure, shown where it was started.
import { messageOf } from "../module/errors";
import type { Outcome } from "../worker/messages";
import { askPassword, confirm } from "./dialog";
import { button, type Child, element, fill, sentence } from "./dom";
import { Cancelled, type Command, engine } from "./engine";

/** Runs a command, and throws its failure unless it gives a verdict. */
export type Run = (command: Command) => Promise<Outcome>;

/** The key's, until the tab is closed. */
let password: string | undefined;

export function rememberPassword(given?: string) {
  password = given;
}

export function transcript(text: string): Child {
  const words = text.replace(/^Next: [^]*/m, "").trimEnd();
  return words ? element("pre", { tabindex: "0" }, words) : undefined;
}

export const problem = (text: string) =>
  element("p", { class: "problem", role: "alert" }, sentence(text));

export const notice = (...children: Child[]) => element("p", { class: "notice" }, ...children);

/** A worker cannot wait for a person, so a command that stops to ask is run again. */
async function converse(command: Command, send: Run): Promise<Outcome> {
  const outcome = await send({ ...command, password });
  if (outcome.failure && outcome.needsPassword && password === undefined) {
    password = await askPassword();
    if (password === undefined) throw new Cancelled();
    return converse(command, send);
  }
  if (outcome.question) {
    const shown = transcript(outcome.text + outcome.warnings);
    if (!(await confirm(outcome.question, "Yes, log it", shown))) throw new Cancelled();
    return converse({ ...command, asks: false, options: { ...command.options, yes: true } }, send);
  }
  if (outcome.failure && outcome.needsPassword) password = undefined;
  if (outcome.failure) throw new Error(outcome.failure.error);
  return outcome;
}

export class Task {
  readonly element = element("div", { class: "task", "aria-live": "polite" });
  private running?: AbortController;

  /** Shows what `work` gives, or why it failed. A second start ends the first. */
  async start(doing: string, work: (run: Run) => Promise<Child[]>) {
    this.running?.abort();
    const running = (this.running = new AbortController());
    const bar = element("progress", { "aria-label": doing });
    const cancel = button("Cancel", () => running.abort());
    fill(this.element, element("div", { class: "working" }, `${doing}…`, bar, cancel));
    const send: Run = (command) =>
      engine.run(command, (share) => (bar.value = share), running.signal);
    const shown = await work((command) => converse(command, send)).catch((error: unknown) => [
      error instanceof Cancelled ? element("p", {}, "Cancelled.") : problem(messageOf(error)),
    ]);
    if (this.running === running) fill(this.element, ...shown);
  }

  /** Takes back an answer that no longer fits its inputs. */
  clear() {
    this.running?.abort();
    this.running = undefined;
    fill(this.element);
  }
}
