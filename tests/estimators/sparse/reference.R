# Prints the values that test_families.c holds, for docs/examples/who-benefits/trial.csv. Run it in that folder.
trial <- read.csv("trial.csv")
for (family in c("binomial", "poisson")) {
  fit <- glm(employed ~ coached + hours_before + city, family, trial, epsilon = 1e-14)
  variance <- sandwich::vcovCL(fit, type = "HC0", cadjust = TRUE)
  cat(sprintf("%.12g", c(coef(fit)[["coached"]], sqrt(variance["coached", "coached"]))), "\n")
}
