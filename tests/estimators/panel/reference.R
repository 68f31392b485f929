# Prints the values that test_references.c holds, for docs/examples/rollout/towns.csv. Run it in that folder.
towns <- read.csv("towns.csv")
towns$first_grant <- as.numeric(towns$first_grant)
towns$third <- towns$town %% 3
show <- function(...) cat(sprintf("%.12g", c(...)), "\n")

for (controls in c("nevertreated", "notyettreated")) {
  cells <- did::att_gt("jobs", "year", "town", "first_grant", xformla = if (controls == "notyettreated") ~third,
                       data = towns, control_group = controls, base_period = "universal", bstrap = FALSE, cband = FALSE)
  overall <- did::aggte(cells, "simple")
  events <- did::aggte(cells, "dynamic")
  show(overall$overall.att, overall$overall.se, events$att.egt[events$egt == 1], events$se.egt[events$egt == 1])
}

last <- transform(subset(towns, year == 2020), x = poverty - 20, above = poverty >= 20)
last$w <- pmax(1 - abs(last$x) / 8, 0)
show(coef(lm(jobs ~ above * x, last, weights = w))[["aboveTRUE"]],
     coef(lm(jobs ~ above * (x + I(x^2)), last, weights = w))[["aboveTRUE"]])
