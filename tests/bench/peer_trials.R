# Reads data.csv and fits a model, timing both but not the start of R. Arguments: the peer, the formula.
words <- commandArgs(TRUE)
formula <- as.formula(words[2])
package <- c(glm = "stats", coxph = "survival", lmerTest = "lmerTest", mmrm = "mmrm", glmer = "lme4")[[words[1]]]
suppressMessages({
  library(package, character.only = TRUE)
  library(data.table)
})

taken <- system.time({
  a <- fread("data.csv", data.table = FALSE, stringsAsFactors = TRUE)
  fit <- switch(words[1],
    glm = glm(formula, binomial, a),
    coxph = coxph(formula, a, robust = TRUE),
    lmerTest = lmer(formula, a),
    mmrm = mmrm(formula, transform(a, id = factor(id))),
    glmer = glmer(formula, a, binomial)
  )
  row <- coef(summary(fit))["d", ]
})
cat(sprintf('{"seconds": %g, "cpu": %g, "estimate": %.8g, "se": %.8g}', taken[["elapsed"]],
            taken[["user.self"]] + taken[["sys.self"]], row[[1]], row[[if (words[1] == "coxph") 4 else 2]]))
