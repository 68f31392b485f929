# Writes trial.csv, a synthetic trial, and reference.json: what R gives on it for each command in
# docs/stata-and-r.md, and for harder cases. Run it in this folder.
suppressMessages({
  library(clubSandwich)
  library(emmeans)
  library(estimatr)
  library(fixest)
})
setFixest_notes(FALSE)
set.seed(1)
n <- 240
village <- sort(c(rep(1:30, 5), sample(30, n - 150, TRUE)))
noise <- function() rnorm(n) + 0.6 * rnorm(30)[village]
a <- data.frame(id = 1:n, village, district = village %% 12, year = sample(4, n, TRUE), d = sample(rep(0:1, n / 2)),
                region = sample(c("east", "north", "west"), n, TRUE), arm = sample(c("cash", "loan", "none"), n, TRUE),
                female = rbinom(n, 1, 0.4), age = sample(18:60, n, TRUE), w = round(runif(n, 0.3, 4), 1),
                x = round(noise(), 2), z = round(rnorm(n), 2))
a$took <- as.numeric(2 * a$d + noise() > 1)
a$dose <- round(a$z + a$d + noise(), 2)
a$y <- round(2 + a$d * (0.3 + 0.4 * a$female) + 0.5 * a$x + 0.3 * (a$arm == "cash") + (1 + a$d) * noise(), 2)
a$y2 <- round(a$y / 2 + noise(), 2)
a$x[sample(n, 9)] <- NA
write.csv(a, "trial.csv", row.names = FALSE, quote = FALSE, na = "")
attach(a, warn.conflicts = FALSE)

# Each function below gives a list of what is expected, by term where a fit has several.
term_names <- function(names) {
  names <- sub("^fit_", "", sub("(Intercept)", "intercept", names, fixed = TRUE))
  names <- sub(".*factor\\(year\\).*(\\d)$", "year[\\1]", sub("^arm([a-z]+)", "arm[\\1]", names))
  ifelse(grepl("(", names, fixed = TRUE), sprintf("`%s`", names), names)
}
by_term <- function(fit) {
  table <- if (inherits(fit, "fixest")) coeftable(fit) else coef(summary(fit))
  ci <- as.matrix(confint(fit))
  rows <- lapply(seq_len(nrow(table)), function(k) {
    list(estimate = table[k, 1], se = table[k, 2], p = table[k, 4], ci = unname(ci[k, ]), n = nobs(fit))
  })
  setNames(rows, term_names(rownames(table)))
}
expected <- function(got) {
  if (inherits(got, "anova")) return(list(statistic = got[2, grep("^F", names(got))], p = got[2, "Pr(>F)"]))
  if (inherits(got, "htest")) {
    return(c(list(statistic = got$statistic[[1]], p = got$p.value, df = rev(got$parameter)[[1]]),
             if (length(got$conf.int)) list(ci = c(got$conf.int))))
  }
  if (inherits(got, "emmGrid")) return(with(summary(got), list(estimate = d.trend, se = SE, df = df)))
  if (inherits(got, "difference_in_means"))
    return(list(estimate = got$coefficients[[1]], se = got$std.error[[1]], df = got$df[[1]]))
  if (is.numeric(got)) return(as.list(got))
  by_term(got)
}

m <- lm(y ~ d * female + arm, a)
p <- sapply(c("y", "y2", "took", "age"), function(v) t.test(a[[v]] ~ d, var.equal = TRUE)$p.value)
commands <- list()
for (line in readLines("../../../docs/stata-and-r.md")) {
  if (startsWith(line, "## ")) section <- line
  cells <- trimws(strsplit(line, "(?<!\\\\)\\|", perl = TRUE)[[1]])
  if (length(cells) != 4 || !startsWith(cells[3], "`")) next
  command <- gsub("\\|", "|", gsub("`", "", cells[3]), fixed = TRUE)
  call <- str2lang(command)
  if (grepl("^(feols|lm_|iv_|difference)", command)) call$data <- quote(a)
  want <- expected(eval(call))
  if (section == "## Estimators" && is.list(want[[1]])) want <- want[[intersect(names(want), c("d", "took"))]]
  commands[[sub("## ", "", section)]][[command]] <- want
}

cases <- list()
case <- function(hypothesis, want) cases[[hypothesis]] <<- want
fit_case <- function(model, fit, term = "d") case(sprintf("model: {%s}, term: %s", model, term), by_term(fit)[[term]])
student <- function(estimate, se, df) list(estimate = estimate, se = se, p = 2 * pt(-abs(estimate / se), df))
dummies <- "factor(village) + factor(year)"

for (weighted in c(FALSE, TRUE)) for (se in c("classical", "hc1", "hc2", "hc3", "cr1", "cr2")) {
  clustered <- startsWith(se, "cr")
  options <- paste0(", se: ", se, if (weighted) ", weights: w", if (clustered) ", cluster: district")
  shared <- c(list(data = a, se_type = switch(se, classical = se, cr1 = "stata", toupper(se))),
              if (weighted) list(weights = quote(w)), if (clustered) list(clusters = quote(district)))
  fit_case(paste0("formula: y ~ d + x | village + year", options),
           do.call(lm_robust, c(as.formula(paste("y ~ d + x +", dummies)), shared)))
  fit_case(paste0("formula: 'y ~ d | region[age] + year'", options),
           do.call(lm_robust, c(y ~ d + region * age + factor(year), shared)))
  fit_case(paste0("formula: y ~ x | region | took + dose ~ d + z + female", options),
           do.call(iv_robust, c(y ~ took + dose + x + region | d + z + female + x + region, shared)), "dose")
}
fit_case("formula: y ~ d + x, cluster: [village, year], weights: w",
         feols(y ~ d + x, a, weights = ~w, cluster = ~ village + year))
fit_case("formula: y ~ d + female + I(1 - female) + age, se: classical", lm(y ~ d + female + age, a), "age")
fit_case("formula: y ~ d, weights: w * (year > 1), se: classical", lm(y ~ d, a, year > 1, w))
fit_case("formula: y ~ d + x, missing: indicator", lm_robust(y ~ d + ifelse(is.na(x), 0, x) + is.na(x), a))

hotelling <- function(fit, terms) {
  test <- Wald_test(fit, constrain_zero(terms), "CR2", cluster = district, test = "HTZ")
  list(statistic = test$Fstat, df1 = length(terms), df = test$df_denom, p = test$p_val)
}
case("model: {formula: y ~ d * female + arm, cluster: district}, terms: [d, 'd:female']", hotelling(m, c("d", "d:female")))
case("model: {formula: y ~ d + arm | village + year, cluster: district, weights: w}, terms: [d, 'arm[*]']",
     hotelling(lm(y ~ d + arm + factor(village) + factor(year), a, weights = w), c("d", "armloan", "armnone")))
sum_cr2 <- linear_contrast(m, "CR2", rbind(c(0, 1, 0, 0, 0, 1)), cluster = district)
case("model: {formula: y ~ d * female + arm, cluster: district}, term: 'female:d + d'",
     with(sum_cr2, list(estimate = Est, se = SE, df = df)))
squares <- anova(lm(y ~ d * female, a), m)
case("model: m, terms: ['arm[*]']", list(eta2 = squares[2, "Sum of Sq"] / squares[1, "RSS"]))

b <- coef(m)
delta <- function(estimate, gradient) student(estimate, sqrt(c(gradient %*% vcov(m) %*% gradient)), m$df.residual)
case("model: m, term: d / intercept", delta(b[[2]] / b[[1]], c(-b[[2]] / b[[1]]^2, 1 / b[[1]], 0, 0, 0, 0)))
at <- lapply(1:0, function(value) colMeans(model.matrix(~ d * female + arm, transform(a, d = value))))
means <- sapply(at, function(row) sum(row * b))
case("model: m, average: {column: d, contrast: [1, 0]}", delta(means[1] - means[2], at[[1]] - at[[2]]))
case("model: m, average: {column: d, contrast: [1, 0]}, compare: ratio",
     modifyList(delta(log(means[1] / means[2]), at[[1]] / means[1] - at[[2]] / means[2]),
                list(estimate = means[1] / means[2])))
case("model: m, term: d, exponentiate: true, null: 1.2, level: 0.8",
     list(estimate = exp(b[[2]]), ci = unname(exp(confint(m, "d", 0.8)[1, ])),
          statistic = (b[[2]] - log(1.2)) / sqrt(vcov(m)[2, 2])))

influence_on_d <- function(fit) c(model.matrix(fit) %*% solve(crossprod(model.matrix(fit)))[, "d"]) * resid(fit)
first <- lm(y ~ d + age, a)
second <- lm(y2 ~ d, a)
scores <- rowsum(influence_on_d(first) - influence_on_d(second), district)
case("term: a$d - b$d", student(coef(first)[["d"]] - coef(second)[["d"]], sqrt(sum(scores^2) * 12 / 11), Inf))

one_sided <- function(mu, side, ...) t.test(y[d == 1], y[d == 0], alternative = side, mu = mu, ...)$p.value
plain <- "model: {formula: y ~ d, se: classical}, term: d"
case(paste0(plain, ", alternative: greater, null: -0.2"), list(p = one_sided(-0.2, "greater", var.equal = TRUE)))
for (margins in list(c(-1, 1), c(0.2, 3))) {
  case(sprintf("%s, alternative: equivalent, null: [%s]", plain, toString(margins)),
       list(p = max(one_sided(margins[1], "greater", var.equal = TRUE), one_sided(margins[2], "less", var.equal = TRUE))))
}
case("outcome: y, estimator: {method: difference, inference: usual}, alternative: less, null: 1",
     list(p = one_sided(1, "less")))
case(plain, list(d = diff(tapply(y, d, mean))[[1]] / sqrt(mean(tapply(y, d, var))), arms.treated.n = n / 2,
                 arms.treated.mean = mean(y[d == 1]), arms.control.sd = sd(y[d == 0])))

# The restricted wild bootstrap, refitted for each of the 4,096 patterns of signs.
wild_p <- function(null) {
  X <- model.matrix(first)
  factors <- c(X %*% solve(crossprod(X))[, "d"])
  t_of <- function(Y) (colSums(factors * Y) - null) / sqrt(colSums(rowsum(factors * qr.resid(qr(X), Y), district)^2))
  u <- resid(lm(I(y - null * d) ~ age, a))
  signs <- t(as.matrix(expand.grid(rep(list(c(-1, 1)), 12))))[district + 1, ]
  mean(abs(t_of(y - u + u * signs)) >= abs(t_of(cbind(y))) * (1 - 1e-9))
}
edge <- function(range) uniroot(function(null) wild_p(null) - 0.05, coef(first)[["d"]] + range, tol = 1e-11)$root
wild <- "model: {formula: y ~ d + age, cluster: district, se: cr1, inference: wild}, term: d"
case(wild, list(p = wild_p(0), ci = c(edge(c(-3, 0)), edge(c(0, 3)))))
case(paste0(wild, ", null: 0.3"), list(p = wild_p(0.3)))

lines_of <- function(items) {
  json <- sapply(seq_along(items), function(k) jsonlite::toJSON(items[k], auto_unbox = TRUE, digits = I(12)))
  paste0("{\n", paste(substr(json, 2, nchar(json) - 1), collapse = ",\n"), "}")
}
parts <- sapply(c(commands, list(cases = cases)), lines_of)
writeLines(c("{", paste(sprintf('"%s": %s', names(parts), parts), collapse = ",\n"), "}"), "reference.json")
