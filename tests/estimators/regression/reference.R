# Writes trial.csv, a synthetic trial, and reference.json: what estimatr, glmnet and direct
# calculation give on it. Run it in this folder.
library(estimatr)
library(glmnet)
set.seed(1)
n <- 240
village <- sort(c(rep(1:40, 3), sample(40, n - 120, TRUE)))
noise <- function() rnorm(n) + 0.6 * rnorm(40)[village]
a <- data.frame(id = 1:n, village, site = (village - 1) %/% 8, pair = (village + 1) %/% 2,
                d = village %% 2, month = sample(6, n, TRUE), w = round(runif(n, 0.3, 4), 1),
                caste = sample(c("a", "b", "c"), n, TRUE))
X <- paste0("x", 1:12)
Z <- paste0("z", 1:5)
for (name in X) a[[name]] <- round(noise(), 2)
for (name in Z) a[[name]] <- round(rnorm(n), 2)
a$rare <- as.numeric(a$d == 0 & a$x3 > 1)
a$took <- as.numeric(2 * a$d + a$x2 + noise() > 1)
a$dose <- round(a$x1 + a$x4 + 0.3 * a$x6 + 1.2 * a$z1 + 0.8 * a$z2 + noise(), 2)
a$y <- round(a$d * (1 + a$x1) + 0.5 * a$dose + 2 * a$x2 + 0.6 * a$x5 + a$site + 2 * a$rare + noise(), 2)
write.csv(a, "trial.csv", row.names = FALSE, quote = FALSE)

cases <- list()
case <- function(name, expect, estimator, covariates = c("x1", "x2", "caste"), treatment = "d", ...) {
  design <- list(type = if (treatment == "d") "complete" else "observational", ...)
  cases[[name]] <<- list(expect = expect, plan = list(
    pap = 1, title = name, design = design,
    data = list(id = "id", treatment = treatment, covariates = I(covariates)),
    hypotheses = list(list(id = "y", outcome = "y", estimator = estimator))))
}
row_of <- function(fit, term = "d") {
  at <- if (length(fit$coefficients) == 1) 1 else which(names(fit$coefficients) == term)
  list(estimate = fit$coefficients[[at]], se = fit$std.error[[at]], df = fit$df[[at]])
}

for (weighted in c(FALSE, TRUE)) for (se in c("hc2", "hc1", "cr2", "cr1")) for (blocked in c(FALSE, TRUE)) {
  clustered <- startsWith(se, "cr")
  shared <- c(list(data = a, se_type = switch(se, cr1 = "stata", toupper(se))),
              if (weighted) list(weights = quote(w)), if (clustered) list(clusters = quote(village)))
  design <- c(if (blocked) list(block = "site"), if (clustered) list(cluster = "village"))
  controls <- paste("x1 + x2 + caste", if (blocked) "+ factor(site)")
  add <- function(method, fit, term, ...) do.call(case, c(list(
    paste(c(method, se, if (weighted) "weights", if (blocked) "blocks"), collapse = " "), row_of(fit, term),
    c(list(method = method, se = se, ...), if (weighted) list(weights = "w"))), design))
  formula <- function(...) list(as.formula(paste(...)))
  add("ols", do.call(lm_robust, c(formula("y ~ d + factor(month) +", controls), shared)), "d", fixed_effects = "month")
  add("lin", do.call(lm_lin, c(y ~ d, formula("~", controls), shared)), "d")
  add("iv", do.call(iv_robust, c(formula("y ~ took +", controls, "| d +", controls), shared)), "took", endogenous = "took")
  if (endsWith(se, "2")) {
    shared$se_type <- NULL
    fit <- do.call(difference_in_means, c(y ~ d, shared, if (blocked) list(blocks = quote(site))))
    do.call(case, c(list(paste(c("difference", se, if (weighted) "weights", if (blocked) "blocks"), collapse = " "),
                         row_of(fit), c(list(method = "difference"), if (weighted) list(weights = "w"))), design))
  }
}
case("paired clusters", row_of(difference_in_means(y ~ d, a, blocks = pair, clusters = village)),
     list(method = "difference"), block = "pair", cluster = "village")
case("ols on paired clusters", row_of(lm_robust(y ~ d + x1 + factor(pair), a, clusters = village)),
     list(method = "ols"), "x1", block = "pair", cluster = "village")
case("effects of the clusters themselves", row_of(lm_robust(y ~ dose + x1 + factor(village), a, clusters = village), "dose"),
     list(method = "ols", fixed_effects = "village"), "x1", "dose", cluster = "village")
case("several instruments", row_of(iv_robust(y ~ dose + x1 | z1 + z2 + caste + x1, a), "dose"),
     list(method = "iv", instruments = c("z1", "z2", "caste")), "x1", "dose")
case("first-stage F", list(first_stage_f = lm_robust(dose ~ z1 + x1, a, se_type = "HC1")$statistic[["z1"]]^2),
     list(method = "iv", instruments = "z1"), "x1", "dose")
case("lin with a dose", row_of(lm_robust(y ~ dose * (scale(x1) + scale(x2)), a), "dose"),
     list(method = "lin"), c("x1", "x2"), "dose")
case("lin with a level that one arm lacks", row_of(lm_robust(y ~ d * scale(x1) + rare, a)),
     list(method = "lin"), c("rare", "x1"))

# Minimises the half sum of squares plus the sum of penalty times |b|, and says which b are not 0.
lasso <- function(x, y, penalty)
  as.vector(glmnet(x, y, lambda = mean(penalty) / n, penalty.factor = penalty, standardize = FALSE,
                   control = list(thresh = 1e-14))$beta)
left <- function(x, y) lm.fit(cbind(1, x), y)$residuals
post_lasso <- function(x, y, penalty, cluster) {
  x <- scale(x, scale = FALSE)
  level <- 1.1 * qnorm(1 - 0.1 / log(length(unique(cluster))) / (2 * ncol(x))) * sqrt(n)
  e <- left(x[, order(-abs(cor(x, y)))[1:5]], y)
  sigma <- sd(y)
  for (pass in 1:if (penalty == "sqrt") 100 else 15) {
    loadings <- if (penalty == "sqrt") sigma * sqrt(colMeans(x^2)) else
      sqrt(colSums(rowsum(x * e, cluster)^2) / n) / if (pass == 1) 2 else 1
    b <- lasso(x, y, level * loadings)
    sigma <- sqrt(mean((y - mean(y) - x %*% b)^2))
    e <- left(x[, b != 0], y)
  }
  list(chosen = colnames(x)[b != 0], e = e)
}
ratio <- function(u, v, r) {
  theta <- sum(r * u) / sum(r * v)
  list(estimate = theta, se = sqrt(sum((r * (u - theta * v))^2)) / abs(sum(r * v)))
}
x <- as.matrix(a[X])
z <- as.matrix(a[Z])
for (penalty in c("plugin", "sqrt")) {
  u <- post_lasso(x, a$y, penalty, a$id)
  v <- post_lasso(x, a$dose, penalty, a$id)
  both <- X[X %in% c(u$chosen, v$chosen)]
  add <- function(name, expect, method, ...)
    case(paste(name, penalty), expect, list(method = method, penalty = penalty, ...), X, "dose")
  fit <- ratio(left(x[, both], a$y), left(x[, both], a$dose), left(x[, both], a$dose))
  fit$se <- fit$se * sqrt(n / (n - length(both) - 1))
  add("double selection", c(fit, list(selected = both)), "double_selection")
  add("partialling out", ratio(u$e, v$e, v$e), "partialling_out")
  cleared <- sapply(Z[1:2], function(name) post_lasso(x, a[[name]], penalty, a$id)$e)
  add("selecting controls", ratio(u$e, v$e, v$e - left(cleared, v$e)), "lasso_iv",
      instruments = Z[1:2], select_instruments = FALSE)
  stage <- post_lasso(cbind(x, z), a$dose, penalty, a$id)
  r <- post_lasso(x, a$dose - stage$e, penalty, a$id)
  used <- x[, X %in% c(both, stage$chosen, r$chosen)]
  excess <- function(theta) {
    scores <- left(used, z) * left(used, a$y - theta * a$dose)
    max(abs(colSums(scores)) / sqrt(colSums(scores^2) * n / (n - ncol(used)))) - 1.1 * qnorm(1 - 0.025 / 5)
  }
  fit <- ratio(u$e, stage$e + r$e, r$e)
  set <- sapply(c(-2, 2), function(reach) uniroot(excess, fit$estimate + c(0, reach), tol = 1e-12)$root)
  add("selecting both", c(fit, list(selected_instruments = I(intersect(Z, stage$chosen)), sup_score_set = list(set))),
      "lasso_iv", instruments = Z)
}
chosen <- post_lasso(left(x, z), left(x, a$dose), "plugin", a$id)$chosen
case("selecting instruments", list(estimate = iv_robust(a$y ~ a$dose + x | z[, chosen] + x)$coefficients[[2]]),
     list(method = "lasso_iv", instruments = Z, select_controls = FALSE), X, "dose")
kept <- model.matrix(~ x9 + factor(site), a)[, -1]
chosen <- unlist(lapply(a[c("y", "dose")],
                        function(y) post_lasso(left(kept, x[, -9]), left(kept, y), "plugin", a$village)$chosen))
both <- X[X %in% chosen]
case("clusters, blocks and a kept control",
     c(row_of(lm_robust(y ~ dose + kept + x[, both], a, clusters = village), "dose"), list(selected = I(both))),
     list(method = "double_selection", keep = "x9"), X, "dose", block = "site", cluster = "village")

lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(12))
writeLines(c('{"cases": [', paste(lines, collapse = ",\n"), "]}"), "reference.json")
