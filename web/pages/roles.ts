// What a dropped file is to a verification. The editor sees each guess, and can change it.

export const ROLES = {
  bundle: "The bundle",
  data: "Data",
  paper: "The paper, or an appendix",
  part: "A file that the paper includes",
  claims: "A table of claims",
  key: "A registry's key that I trust",
  policy: "The journal's policy",
};

export type Role = keyof typeof ROLES;

/** A key or a policy gives trust, and may have come from the authors: neither is ever guessed. */
export async function guessRole(path: string, file: File): Promise<Role> {
  const head = await file.slice(0, 4096).text();
  if (/^\s*\{\s*"pap_bundle"/.test(head)) return "bundle";
  if (/\.tex$/i.test(path))
    return (await file.text()).includes("\\begin{document}") ? "paper" : "part";
  if (/\.(pdf|docx?|html?|md|odt|rtf)$/i.test(path)) return "paper";
  if (/\.(key|pub|json|bib|sty|cls|png|jpe?g|eps|svg|do|r|py|log)$/i.test(path)) return "part";
  return /claims/i.test(file.name) ? "claims" : "data";
}
