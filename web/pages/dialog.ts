// Questions that stop everything until they are answered.
import { button, type Child, element, field, newId, row } from "./dom";

export function confirm(question: string, yes: string, ...details: Child[]): Promise<boolean> {
  const id = newId();
  const dialog = element("dialog", { "aria-labelledby": id });
  const no = button("Cancel", () => dialog.close());
  const submit = element("button", { class: "primary", value: "yes" }, yes);
  const title = element("h2", { id }, question);
  dialog.append(element("form", { method: "dialog" }, title, ...details, row(no, submit)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

export async function askPassword(): Promise<string | undefined> {
  const input = element("input", { type: "password", autocomplete: "current-password" });
  const given = await confirm("Your key has a password", "Sign", field("Password", input));
  return given ? input.value : undefined;
}
