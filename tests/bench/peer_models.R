# Reads data.csv and fits each outcome with fixest, timing both but not the start of R.
# Arguments: the right-hand side, and the errors.
words <- commandArgs(TRUE)
suppressMessages({
  library(fixest)
  library(data.table)
})
setFixest_nthreads(0)
setDTthreads(0)
errors <- if (startsWith(words[2], "cr")) ~firm else "hetero"

taken <- system.time({
  a <- fread("data.csv")
  outcomes <- grep("^y", names(a), value = TRUE)
  left <- if (length(outcomes) > 1) sprintf("c(%s)", toString(outcomes)) else outcomes
  fits <- feols(as.formula(paste(left, "~", words[1])), a, vcov = errors, notes = FALSE)
  table <- coeftable(fits)
})
first <- coeftable(if (length(outcomes) > 1) fits[[1]] else fits)["d", ]
cat(sprintf('{"seconds": %g, "cpu": %g, "estimate": %.8g, "se": %.8g}', taken[["elapsed"]],
            taken[["user.self"]] + taken[["sys.self"]], first[[1]], first[[2]]))
