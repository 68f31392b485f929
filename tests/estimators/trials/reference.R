# Writes the made-up data in this folder, and reference.json: plans' models, with what R gives for them.
# Run it here, with Rscript reference.R.
suppressMessages({
  library(survival)
  library(lmerTest)
  library(mmrm)
  library(emmeans)
})
set.seed(20260)

made <- function(name, rows) {
  write.csv(rows, name, row.names = FALSE, quote = FALSE, na = "")
  read.csv(name, stringsAsFactors = TRUE, na.strings = "")
}

patients <- local({
  n <- 240
  arm <- sample(rep(c("control", "high", "low"), n / 3))
  site <- sample(letters[1:6], n, TRUE, c(5, 5, 4, 3, 2, 0.4))
  age <- round(rnorm(n, 60, 9))
  score <- round(rnorm(n), 2)
  index <- -0.7 * (arm == "high") - 0.3 * (arm == "low") + 0.03 * (age - 60) + 0.5 * score
  years <- round(runif(n, 0.5, 3), 1)
  onset <- ceiling(rexp(n, exp(index) / 30))
  end <- sample(20:60, n, TRUE)
  made("patients.csv", data.frame(
    id = 1:n, arm, site, ward = sample(30, n, TRUE), age, score, years, w = sample(4, n, TRUE) / 2,
    ill = rbinom(n, 1, plogis(index)), rare = rbinom(n, 1, plogis(index)) * (site != "a"),
    attacks = rnbinom(n, size = 1.5, mu = 6 * years * exp(index)),
    grade = findInterval(index + rlogis(n), c(-2, -0.5, 0.5, 2)) * 5,
    weeks = pmin(onset, end), event = as.integer(onset <= end), pain = round(index + rnorm(n), 4)))
})

trials <- local({
  rows <- expand.grid(subject = 1:24, item = 1:12)
  rows <- rows[runif(nrow(rows)) < 0.9, ]
  n <- nrow(rows)
  x <- round(runif(n, -1, 1), 2)
  cue <- c("a", "b", "c")[(rows$subject + rows$item) %% 3 + 1]
  index <- with(rows, 0.4 * (cue == "b") + (0.5 + rnorm(24, 0, 0.6)[subject] + rnorm(12, 0, 0.5)[item]) * x +
    rnorm(24, 0, 0.9)[subject] + rnorm(12, 0, 0.6)[item] + rnorm(6, 0, 0.9)[(subject - 1) %/% 4 + 1])
  made("responses.csv", data.frame(
    id = 1:n, rows, lab = (rows$subject - 1) %/% 4 + 1, seat = (rows$subject - 1) %% 4 + 1, cue, x,
    w = sample(3, n, TRUE), time = round(600 + 50 * (index + rnorm(n, 0, 0.7))),
    right = rbinom(n, 1, plogis(index)), slips = rpois(n, exp(index / 2))))
})

visits <- local({
  n <- 60
  rows <- expand.grid(visit = c("v1", "v2", "v3", "v4"), id = 1:n)
  k <- as.integer(rows$visit)
  arm <- rep(c("control", "drug"), n / 2)[rows$id]
  base <- round(rnorm(n, 20, 4))[rows$id]
  noise <- as.vector(apply(matrix(rnorm(4 * n), 4), 2, cumsum))
  rows <- data.frame(rows, arm, base, sex = sample(c("f", "m"), n, TRUE, c(3, 1))[rows$id],
                     y = round(0.4 * base - 0.4 * k * (arm == "drug") + noise, 2))
  made("visits.csv", rows[k <= sample(2:4, n, TRUE, c(1, 1, 4))[rows$id] & runif(4 * n) < 0.93, ])
})

cases <- list()
add <- function(data, model, tolerance, ...) {
  cases[[length(cases) + 1]] <<- list(data = data, model = model, tolerance = tolerance, hypotheses = list(...))
}
expect <- function(keys, ...) list(keys = keys, want = lapply(list(...), unname))
wald <- function(term, estimate, variance, ...) {
  expect(list(term = term), estimate = estimate, se = sqrt(variance), ...)
}
exact <- glm.control(epsilon = 1e-14, maxit = 100)

# The sandwich of a likelihood that is given row by row, from numerical derivatives.
sandwich_of <- function(rows, at, cluster = NULL) {
  scores <- numDeriv::jacobian(rows, at)
  bread <- solve(-numDeriv::hessian(function(p) sum(rows(p)), at))
  if (!is.null(cluster)) scores <- rowsum(scores, cluster)
  list(classical = bread, robust = bread %*% crossprod(scores) %*% bread * nrow(scores) / (nrow(scores) - 1))
}
polished <- function(rows, at) {
  total <- function(p) sum(rows(p))
  for (step in 1:3) at <- at - solve(numDeriv::hessian(total, at), numDeriv::grad(total, at))
  at
}

x <- model.matrix(~ arm + I(age - 60) + score, patients)
right <- "arm + I(age - 60) + score"
for (link in c("logit", "probit")) {
  inverse <- binomial(link)$linkinv
  rows <- function(p) patients$w * dbinom(patients$ill, 1, inverse(x %*% p), log = TRUE)
  at <- polished(rows, glm.fit(x, patients$ill, patients$w, family = quasibinomial(link))$coefficients)
  v <- sandwich_of(rows, at, patients$ward)
  risk <- function(p, high) weighted.mean(inverse(cbind(1, high, 0, x[, 4:5]) %*% p), patients$w)
  slope <- numDeriv::grad(function(p) risk(p, 1) - risk(p, 0), at)
  model <- list(type = link, formula = paste("ill ~", right), weights = "w")
  add("patients.csv", c(model, cluster = "ward"), 1e-6, wald("arm[high]", at[2], v$robust[2, 2]),
      expect(list(average = list(column = "arm", contrast = c("high", "control"))),
             estimate = risk(at, 1) - risk(at, 0), se = sqrt(drop(slope %*% v$robust %*% slope))))
  add("patients.csv", c(model, se = "classical"), 1e-6, wald("score", at[5], v$classical[5, 5]))
}

# The reference site has no event, so its rows go.
fit <- glm(rare ~ arm + site, binomial, droplevels(subset(patients, ave(rare, site) %% 1 > 0)), control = exact)
add("patients.csv", list(type = "logit", formula = "rare ~ arm + site", se = "classical"), 1e-7,
    wald("arm[low]", coef(fit)[3], vcov(fit)[3, 3], n = nobs(fit)),
    expect(list(term = "site[c]"), status = "unreported"), expect(list(term = "intercept"), status = "unreported"))

fit <- glm(attacks ~ arm + score + factor(ward) + site + offset(log(years)), poisson, patients, control = exact)
v <- sandwich::vcovCL(fit, type = "HC0")
mean_at <- function(p, level) {
  mean(exp(model.matrix(fit$terms, transform(patients, arm = factor(level, levels(arm)))) %*% p) * patients$years)
}
slope <- numDeriv::grad(function(p) mean_at(p, "low") - mean_at(p, "control"), coef(fit))
for (formula in c("attacks ~ arm + score + factor(ward) + site + offset(log(years))",
                  "attacks ~ arm + score + offset(log(years)) | ward + site")) {
  add("patients.csv", list(type = "poisson", formula = formula), 1e-6, wald("arm[high]", coef(fit)[2], v[2, 2]),
      expect(list(average = list(column = "arm", contrast = c("low", "control"))),
             estimate = mean_at(coef(fit), "low") - mean_at(coef(fit), "control"),
             se = sqrt(drop(slope %*% v %*% slope))))
}
fit <- glm(attacks ~ arm + site * score, poisson, patients, weights = w, control = exact)
add("patients.csv", list(type = "poisson", formula = "attacks ~ arm | site[score]", weights = "w", se = "classical"),
    1e-7, wald("arm[low]", coef(fit)[3], vcov(fit)[3, 3]))

rows <- function(p) dnbinom(patients$attacks, exp(p[6]), mu = patients$years * exp(x %*% p[1:5]), log = TRUE)
fit <- MASS::glm.nb(attacks ~ arm + I(age - 60) + score + offset(log(years)), patients)
at <- polished(rows, c(coef(fit), log(fit$theta)))
add("patients.csv", list(type = "negbin", formula = paste("attacks ~", right, "+ offset(log(years))")), 1e-6,
    wald("arm[high]", at[2], sandwich_of(rows, at)$robust[2, 2], theta = exp(at[6])))

rows <- function(p) {
  cuts <- c(-Inf, p[5:8], Inf)
  index <- x[, -1] %*% p[1:4]
  patients$w * log(plogis(cuts[patients$grade / 5 + 2] - index) - plogis(cuts[patients$grade / 5 + 1] - index))
}
fit <- suppressWarnings(MASS::polr(factor(grade) ~ arm + I(age - 60) + score, patients, w))
at <- polished(rows, c(coef(fit), fit$zeta))
add("patients.csv", list(type = "ordered", formula = paste("grade ~", right, "+ I(0 * age + 1)"), weights = "w"), 1e-6,
    wald("arm[low]", at[2], sandwich_of(rows, at)$robust[2, 2]))

for (ties in c("efron", "breslow")) {
  formula <- "Surv(weeks, event) ~ arm + age + offset(score / 2) + strata(site)"
  fit <- coxph(as.formula(formula), patients, w, ties = ties, cluster = ward, eps = 1e-11)
  model <- list(type = "cox", formula = formula, weights = "w", ties = ties)
  add("patients.csv", c(model, cluster = "ward"), 1e-7, wald("arm[high]", coef(fit)[1], fit$var[1, 1] * 30 / 29))
  add("patients.csv", c(model, se = "classical"), 1e-7, wald("age", coef(fit)[3], fit$naive.var[3, 3]))
}
fit <- coxph(Surv(weeks, event) ~ arm + strata(site), patients, eps = 1e-11)
add("patients.csv", list(type = "cox", formula = "Surv(weeks, event) ~ site + arm + strata(site)", se = "classical"),
    1e-7, wald("arm[low]", coef(fit)[2], fit$var[2, 2], events = fit$nevent),
    expect(list(term = "site[b]"), status = "unreported"))

whole <- function(test, ...) expect(setNames(list(), character()), p = test$p.value, ...)
sided <- function(side, test) expect(list(alternative = side), p = test$p.value)
test <- survdiff(Surv(weeks, event) ~ arm + strata(site), patients)
add("patients.csv", list(type = "logrank", formula = "Surv(weeks, event) ~ arm + strata(site)"), 1e-10,
    whole(list(p.value = test$pvalue), statistic = test$chisq, df1 = 2))

curves <- survfit(Surv(weeks, event) ~ arm, patients)
at <- summary(curves, times = 30)
means <- summary(curves, rmean = 30)$table
add("patients.csv", list(type = "kaplan_meier", formula = "Surv(weeks, event) ~ arm", horizon = 30), 1e-10,
    wald("survival[high] - survival[control]", at$surv[2] - at$surv[1], sum(at$std.err[1:2]^2),
         plot.table.x.2 = 20, plot.table.rows.1.values.2 = summary(curves, times = 20)$n.risk[2]),
    wald("rmst[low]", means[3, "rmean"], means[3, "se(rmean)"]^2),
    expect(list(term = "median[control]"), estimate = means[1, "median"]))

two <- droplevels(subset(patients, arm != "low"))
pair <- "arm != 'low'"
add("patients.csv", list(type = "fisher", formula = "ill ~ arm", where = pair), 1e-9,
    whole(fisher.test(two$arm, two$ill)), sided("less", fisher.test(two$arm, two$ill, alternative = "less")))
add("patients.csv", list(type = "fisher", formula = "ill ~ site"), 1e-6, whole(with(patients, fisher.test(site, ill))))
add("patients.csv", list(type = "fisher", formula = "grade ~ arm", where = "id <= 120"), 1e-6,
    whole(with(patients[1:120, ], fisher.test(arm, grade, workspace = 2e7))))
test <- with(patients, chisq.test(arm, grade))
add("patients.csv", list(type = "chisq", formula = "grade ~ arm"), 1e-10, whole(test, statistic = test$statistic, df1 = 8))
test <- with(patients, mantelhaen.test(arm, grade, site))
add("patients.csv", list(type = "cmh", formula = "grade ~ arm | site"), 1e-10, whole(test, statistic = test$statistic))
add("patients.csv", list(type = "cmh", formula = "ill ~ arm | site", where = pair), 1e-10,
    sided("less", with(subset(two, ave(id, site, FUN = length) > 1),
                       mantelhaen.test(arm, ill, droplevels(site), "less", correct = FALSE))))
for (most in c(60, 240)) {
  some <- subset(two, id <= most)
  test <- wilcox.test(pain ~ arm, some)
  add("patients.csv", list(type = "wilcoxon", formula = "pain ~ arm", where = paste(pair, "& id <=", most)), 1e-10,
      whole(test, statistic = test$statistic), sided("less", wilcox.test(pain ~ arm, some, alternative = "greater")))
  test <- wilcox.test(some$pain)
  add("patients.csv", list(type = "wilcoxon", formula = "pain ~ 1", where = paste(pair, "& id <=", most)), 1e-10,
      whole(test, statistic = test$statistic), sided("less", wilcox.test(some$pain, alternative = "less")))
}
test <- kruskal.test(grade ~ arm, patients)
add("patients.csv", list(type = "wilcoxon", formula = "grade ~ arm"), 1e-10, whole(test, statistic = test$statistic))
test <- with(patients, cor.test(pain, age, conf.level = 0.9))
add("patients.csv", list(type = "correlation", formula = "pain ~ age"), 1e-10,
    expect(list(term = "r", level = 0.9), estimate = test$estimate, p = test$p.value, ci.0 = test$conf.int[1]),
    expect(list(term = "r", null = 0.1, alternative = "greater"),
           p = pnorm((atanh(0.1) - atanh(test$estimate)) * sqrt(237))))
test <- with(patients, cor.test(grade, age, method = "spearman", exact = FALSE))
add("patients.csv", list(type = "correlation", formula = "grade ~ age", method = "spearman"), 1e-10,
    expect(list(term = "r"), estimate = test$estimate, p = test$p.value))

# Miettinen and Nurminen's statistic, with each stratum's restricted risks from a numerical search.
score_z <- function(rows, null) {
  parts <- sapply(split(rows, rows$site, drop = TRUE), function(s) {
    n <- table(s$arm)
    if (any(n == 0)) return(c(0, 0, 0))
    k <- tapply(s$ill, s$arm, sum)
    slope <- function(p) sum((k - n * (p + c(0, null))) / ((p + c(0, null)) * (1 - p - c(0, null))))
    ends <- c(max(0, -null) + 1e-13, min(1, 1 - null) - 1e-13)
    p <- if (slope(ends[1]) < 0) ends[1] else if (slope(ends[2]) > 0) ends[2] else uniroot(slope, ends, tol = 1e-14)$root
    p <- p + c(0, null)
    w <- prod(n) / sum(n)
    c(w, w * (diff(k / n) - null), w^2 * sum(p * (1 - p) / n) * sum(n) / (sum(n) - 1))
  })
  sum(parts[2, ]) / sqrt(sum(parts[3, ]))
}
end_at <- function(rows, z) uniroot(function(d) score_z(rows, d) - z, c(-0.9, 0.9), tol = 1e-13)$root
add("patients.csv", list(type = "risk_difference", formula = "ill ~ arm | site", where = pair), 1e-7,
    expect(list(term = "arm[high]", null = -0.05, alternative = "less"), statistic = score_z(two, -0.05),
           p = pnorm(score_z(two, -0.05)), ci.0 = end_at(two, qnorm(0.975)), ci.1 = end_at(two, -qnorm(0.975))))
counts <- with(patients, table(arm, ill))
interval <- PropCIs::diffscoreci(counts[3, 2], 80, counts[1, 2], 80, 0.9)$conf.int
add("patients.csv", list(type = "risk_difference", formula = "ill ~ arm"), 1e-4,
    expect(list(term = "arm[low]", level = 0.9), ci.0 = interval[1], ci.1 = interval[2]))

tight <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-11, maxfun = 1e5), check.conv.singular = "ignore")
from_t <- function(term, row) expect(list(term = term), estimate = row[["Estimate"]], se = row[["Std. Error"]], df = row[["df"]])
for (random in c("(1 + x | subject) + (1 + x | item)", "(1 + x || subject) + (1 | item)", "(1 | lab/seat)",
                 "(1 + x | lab/seat) + (1 | item)", "(1 + cue | subject)")) {
  formula <- paste("time ~ cue + x +", random)
  fit <- lmer(formula, trials, weights = if (grepl("||", random, fixed = TRUE)) w, control = tight)
  weights <- if (grepl("||", random, fixed = TRUE)) list(weights = "w")
  for (df in c("Satterthwaite", if (is.null(weights)) "Kenward-Roger")) {
    joint <- anova(fit, ddf = df)["cue", ]
    add("responses.csv", c(list(type = "mixed", formula = formula, df = sub("-", "_", tolower(df))), weights), 1e-4,
        from_t("x", coef(summary(fit, ddf = df))["x", ]),
        expect(list(terms = list("cue[*]")), statistic = joint[["F value"]], df = joint$DenDF, residual_sd = sigma(fit)))
  }
}

from_means <- function(column, contrast, row) {
  expect(list(average = list(column = column, contrast = contrast)), estimate = row$estimate, se = row$SE, df = row$df)
}
fit <- lmer(y ~ arm * (visit + sex + base) + (1 | id), visits, control = tight)
add("visits.csv", list(type = "mixed", formula = "y ~ arm * (visit + sex + base) + (1 | id)"), 1e-4,
    from_means("arm", c("control", "drug"), suppressMessages(summary(pairs(emmeans(fit, ~arm, lmer.df = "satterthwaite"))))))

formula <- "y ~ arm * (visit + sex) + base + us(visit | id)"
for (df in c("Satterthwaite", "Kenward-Roger")) {
  fit <- mmrm(as.formula(formula), transform(visits, id = factor(id)), method = df, optimizer = "BFGS",
              vcov = if (df == "Kenward-Roger") "Kenward-Roger-Linear", optimizer_control = list(reltol = 1e-15, maxit = 1000))
  joint <- df_md(fit, diag(length(coef(fit)))[grep("armdrug:visit", names(coef(fit))), ])
  add("visits.csv", list(type = "mmrm", formula = formula, df = sub("-", "_", tolower(df))), 1e-4,
      from_t("arm[drug]:visit[v4]", coef(summary(fit))["armdrug:visitv4", ]),
      expect(list(terms = list("arm[drug]:visit[*]")), statistic = joint$f_stat, df = joint$denom_df),
      from_means("arm", c("control", "drug"), suppressMessages(summary(pairs(emmeans(fit, ~arm))))),
      expect(list(average = list(column = "arm", contrast = c("control", "drug"), at = list(visit = "v4"))),
             estimate = suppressMessages(summary(pairs(emmeans(fit, ~ arm | visit))))$estimate[4],
             se = suppressMessages(summary(pairs(emmeans(fit, ~ arm | visit))))$SE[4]))
}

for (model in list(c("logit", "right ~ cue + x + (1 + x | subject) + (1 | item)"), c("logit", "right ~ x + (1 | lab/seat)"),
                   c("poisson", "slips ~ x + offset(log(w)) + (1 | subject) + (1 + x | item)"))) {
  fit <- lme4::glmer(model[2], trials, if (model[1] == "logit") binomial else poisson,
                     control = glmerControl("bobyqa", tolPwrss = 1e-13, optCtrl = list(rhoend = 1e-10, maxfun = 1e5)))
  # vcov() takes the random effects' covariance as known if it is singular, so invert the whole Hessian.
  found <- c(getME(fit, "theta"), fixef(fit))
  hessian <- optimHess(found, update(fit, devFunOnly = TRUE), control = list(ndeps = rep(3e-4, length(found))))
  add("responses.csv", list(type = "glmer", family = model[1], formula = model[2]), 1e-4,
      wald("x", fixef(fit)[["x"]], 2 * solve(hessian)["x", "x"]))
}

formula <- "time ~ cue + x + (1 + x | subject) + (1 | item)"
fit <- lme4::lmer(as.formula(formula), responses, REML = FALSE, control = tight)
row <- coef(summary(fit))["x", ]
for (df in c("residual", "normal")) {
  freedom <- if (df == "normal") Inf else nobs(fit) - length(fixef(fit))
  add("responses.csv", list(type = "mixed", formula = formula, ml = TRUE, df = df), 1e-4,
      expect(list(term = "x"), estimate = row[[1]], se = row[[2]], p = 2 * pt(-abs(row[[3]]), freedom), residual_sd = sigma(fit)))
}

writeLines(c("{\"cases\": [", paste(sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(13)), collapse = ",\n"), "]}"),
           "reference.json")
