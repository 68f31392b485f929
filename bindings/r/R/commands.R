# One function for each step of a study. `...` holds the command's other options.

pap_keygen <- function(password, ...) {
  pap_call("keygen", no_password = is.null(password), ..., password = password)$public_key
}

pap_check <- function(plan, data = NULL, ...) {
  in_folder(function(folder) {
    options <- list(data = data_files(data, folder), ...)
    structure(call_in(folder, "check", plan_file(plan, folder), options), class = "pap_checks")
  })
}

pap_estimate <- function(plan, data, ...) {
  in_folder(function(folder) {
    operands <- c(plan_file(plan, folder), data_files(data, folder))
    structure(call_in(folder, "estimate", operands, list(...)), class = "pap_result")
  })
}

pap_commit <- function(plan, ..., password = NULL) {
  in_folder(function(folder) call_in(folder, "commit", plan_file(plan, folder), list(...), password)$study)
}

pap_assign <- function(study, roster, ..., password = NULL) {
  in_folder(function(folder) {
    output <- file.path(folder, "assignment.csv")
    operands <- c(study, table_file(roster, "roster", folder))
    call_in(folder, "assign", operands, list(output = output, ...), password)
    drawn <- utils::read.csv(output, colClasses = "character", check.names = FALSE, encoding = "UTF-8",
                             na.strings = "")
    # An id such as 007 stays text, so that it still matches the roster's.
    text <- if (is.data.frame(roster)) names(Filter(Negate(is.numeric), roster)) else names(drawn)[1]
    others <- setdiff(names(drawn), text)
    drawn[others] <- utils::type.convert(drawn[others], as.is = TRUE, numerals = "no.loss")
    drawn
  })
}

pap_run <- function(study, data, ..., password = NULL) {
  in_folder(function(folder) {
    result <- call_in(folder, "run", c(study, data_files(data, folder)), list(...), password)
    structure(result, class = "pap_result")
  })
}

pap_report <- function(study, output = NULL, data = NULL, ...) {
  in_folder(function(folder) {
    call_in(folder, "report", study, list(output = output, data = data_files(data, folder), ...))
  })
  invisible(output)
}

pap_export <- function(study, output, ...) {
  pap_call("export", study, output = output, ...)
  invisible(output)
}

pap_verify <- function(bundle, data = NULL, paper = NULL, trust = NULL, ...) {
  in_folder(function(folder) {
    options <- list(data = data_files(data, folder), paper = paper, trust = trust, ...)
    structure(call_in(folder, "verify", bundle, options), class = "pap_verdict")
  })
}
