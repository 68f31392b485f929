# Results as data frames, and in words.

tidy.pap_result <- function(x, ...) {
  number <- function(pick) vapply(x$hypotheses, function(one) as.numeric(pick(one) %||% NA), 0)
  data.frame(
    term = vapply(x$hypotheses, function(one) one[["id"]], ""),
    estimate = number(function(one) one[["estimate"]]),
    std.error = number(function(one) one[["se"]]),
    statistic = number(function(one) one[["statistic"]]),
    p.value = number(function(one) one[["p"]]),
    conf.low = number(function(one) one[["ci"]][[1]]),
    conf.high = number(function(one) one[["ci"]][[2]]),
    n = number(function(one) one[["n"]]),
    rejected = vapply(x$hypotheses, function(one) {
      one[["id"]] %in% unlist(lapply(x$tests, function(test) test[["rejected"]]))
    }, NA),
    guarantee = vapply(x$hypotheses, function(one) one[["guarantee"]] %||% NA_character_, "")
  )
}

# Hypotheses may use different rows, and then the table has no one number of them.
glance.pap_result <- function(x, ...) {
  used <- unique(tidy(x)$n)
  data.frame(nobs = if (length(used) == 1) used else NA_real_)
}

say <- function(...) writeLines(strwrap(paste0(...), exdent = 2))

print.pap_result <- function(x, ...) {
  say(if (is.null(x$study)) "Unregistered: nothing was logged." else paste("Study", x$study))
  print(tidy(x), digits = 4, row.names = FALSE)
  for (one in x$hypotheses) {
    if (one$status != "reported") say("- ", one[["id"]], " is ", one$status, ". ", one[["cause"]])
  }
  invisible(x)
}

print.pap_checks <- function(x, ...) {
  say(x$plan$title)
  for (check in x$checks) say("- ", check$id, " (", check$status, "): ", check$detail)
  if (length(x$data$absent)) say("- Not in the data: ", toString(x$data$absent))
  invisible(x)
}

print.pap_verdict <- function(x, ...) {
  say(x$heading, ". ", x$headline)
  for (reason in x$reasons) say("- ", reason[["reason"]], " ", reason$ask)
  invisible(x)
}
