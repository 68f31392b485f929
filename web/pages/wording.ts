// The pages' own words for the commands and options that pap's errors name.
export const WORDING: Record<string, string> = {
  "`pap amend`": "an amendment",
  "`pap assign`": "the draw",
  "`pap commit`": "registering",
  "`pap export`": "the bundle's export",
  "`pap keygen`": "the Plan page",
  "`pap publish`": "publishing",
  "`pap run`": "running the plan",
  "--attach": "a colleague's file",
  "--data": "the data",
  "--dataset": "the dataset",
  "--effect": "the effect",
  "--paper": "the paper",
  "--reason": "a reason",
  "--until": "the embargo's end",
  "add --allow-exec":
    "use pap on the command line with --allow-exec, since scripts cannot run in a page",
  "Restore it in a new folder, named by PAP_HOME":
    "Restore it in another browser, or another profile",
  "/home/key": "the one in this browser",
  "/home/registry.db": "the one in this browser",
  "/home": "this browser",
  "plan.json": "the plan",
};
