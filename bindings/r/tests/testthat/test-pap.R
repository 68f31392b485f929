Sys.setenv(PAP_HOME = tempfile(), PAP_REGISTRY = "", PAP_KEY = "")
teeth <- cbind(id = sprintf("%03d", 1:60), ToothGrowth)
plan <- list(
  pap = 1, title = "Teeth", data = list(id = "id", treatment = "supp"),
  design = list(type = "complete", p = list(OJ = 0.5, VC = 0.5)),
  hypotheses = list(id = "len", outcome = "len", contrast = c("OJ", "VC"),
                    estimator = list(method = "difference", inference = "usual"))
)

test_that("a missing program is named, with how to get it", {
  old <- options(pap.binary = "/no/such/pap")
  on.exit(options(old))
  expect_error(pap_check(plan), "put it on the PATH", class = "pap_no_binary")
})

skip_if(inherits(try(pap_binary(), silent = TRUE), "try-error"), "the program is not installed")

test_that("a data frame gives Welch's estimate and error", {
  result <- pap_estimate(plan, teeth)
  welch <- t.test(len ~ supp, teeth)
  expect_equal(tidy(result)$estimate, -diff(unname(welch$estimate)))
  expect_equal(tidy(result)$std.error, welch$stderr)
  expect_equal(glance(result)$nobs, 60)
  expect_output(print(result), "Unregistered.*len +3.7")
})

test_that("an error names the cell, and no temporary file", {
  teeth$len[7] <- "long"
  error <- expect_error(pap_estimate(plan, teeth), "the data frame `data`", class = "pap_error")
  expect_equal(error[c("row", "column")], list(row = 7L, column = "len"))
  plan$design$type <- "lottery"
  expect_equal(expect_error(pap_check(plan), class = "pap_error")$path, "design.type")
})

test_that("a study is drawn, run and verified, from a data frame or the file that it is saved in", {
  expect_error(pap_commit(plan), "pap_keygen()", fixed = TRUE)
  pap_keygen(NULL)
  study <- pap_commit(plan, embargo = TRUE)
  drawn <- pap_assign(study, teeth[c("id", "dose")])
  expect_setequal(drawn$id, teeth$id)
  trial <- merge(teeth[-3], drawn[c("id", "supp")])
  expect_error(suppressWarnings(pap_run(study, trial[names(trial) != "len"])), "Nothing is logged.*yes = TRUE")
  expect_equal(pap_run(study, trial)$study, study)
  paper <- pap_report(study, tempfile(fileext = ".docx"), trial)
  bundle <- pap_export(study, tempfile())
  file <- tempfile(fileext = ".csv")
  write.csv(trial, file, row.names = FALSE)
  expect_equal(pap_verify(bundle, file, paper)$verdict, "verified")
  expect_output(print(pap_verify(bundle, trial, paper)), "^Verified")
  trial$len[1] <- 0
  expect_false(pap_verify(bundle, trial, paper)$verdict == "verified")
})

test_that("what haven read has the content of its file", {
  skip_if_not_installed("haven")
  file <- tempfile(fileext = ".dta")
  visit <- as.Date("2030-01-01") + 1:60 %% 7
  haven::write_dta(data.frame(id = 1:60, d = haven::labelled(1:60 %% 2, c(no = 0, yes = 1)), y = teeth$len, visit), file)
  plan <- list(pap = 1, title = "Dates", data = list(id = "id", treatment = "d", covariates = "visit"),
               design = list(type = "complete"), hypotheses = list(id = "y", outcome = "y"))
  study <- pap_commit(plan)
  expect_identical(pap_run(study, haven::read_dta(file)), pap_run(study, file))
})

test_that("a key's password is passed on", {
  key <- tempfile()
  pap_keygen("s\u00e9same", output = key)
  plan$title <- "Locked"
  expect_error(pap_commit(plan, key = key, password = "other"), "password")
  expect_match(pap_commit(plan, key = key, password = "s\u00e9same"), "^[0-9a-f]{64}$")
})
