\name{pap}
\alias{pap}
\alias{pap-package}
\alias{pap_assign}
\alias{pap_binary}
\alias{pap_call}
\alias{pap_check}
\alias{pap_commit}
\alias{pap_estimate}
\alias{pap_export}
\alias{pap_keygen}
\alias{pap_report}
\alias{pap_run}
\alias{pap_verify}
\title{Register, Run and Verify a Pre-Analysis Plan}
\description{
Each function is the command of that name in the program \command{pap}.
\code{vignette("pap")} goes from a data frame to a verified paper.
}
\usage{
pap_check(plan, data = NULL, ...)
pap_estimate(plan, data, ...)
pap_keygen(password, ...)
pap_commit(plan, ..., password = NULL)
pap_assign(study, roster, ..., password = NULL)
pap_run(study, data, ..., password = NULL)
pap_report(study, output = NULL, data = NULL, ...)
pap_export(study, output, ...)
pap_verify(bundle, data = NULL, paper = NULL, trust = NULL, ...)
pap_call(command, ..., password = NULL)
pap_binary()
}
\arguments{
\item{plan}{The path of a YAML or JSON plan, or the plan as a list.}
\item{data}{A data frame or a path; or a list of them, named by the plan's sources.}
\item{study}{The id that \code{pap_commit} gave, or its first 8 characters.}
\item{roster}{A data frame or a path, with each unit's id, block and cluster.}
\item{password}{Of your key. \code{pap_keygen(NULL)} makes a key that has none.}
\item{output}{The file to write. A report is \file{.docx}, \file{.tex}, \file{.html} or \file{.md}.}
\item{bundle}{The file that \code{pap_export} wrote.}
\item{paper}{The manuscript, and any appendices.}
\item{trust}{The key of a registry whose registrar is not the researcher.}
\item{command}{Any other command, such as \code{"amend"}. Its arguments have no names.}
\item{...}{The command's options, such as \code{registry = "https://registry.example.org"},
  \code{embargo = TRUE} or \code{allow_exec = TRUE}.}
}
\details{
\code{pap_commit}, \code{pap_assign} and \code{pap_run} log an entry, which cannot be taken back.
The first data that are run are the ones that count, so try them with \code{pap_check}.
Data that do not fit the plan are refused, unless \code{yes = TRUE}.

A failure is a condition of class \code{pap_error}. It has a \code{code} and, where they are known,
the \code{row} and \code{column} of a cell or the \code{path} of a plan's key.

The program is the one that the option \code{pap.binary} or the variable \env{PAP_BIN} names, or else
the one on the \env{PATH}. The option \code{pap.progress} turns the progress bar on or off.
}
\value{
\code{pap_estimate} and \code{pap_run} give a result, for \code{\link{tidy.pap_result}}.
\code{pap_verify} gives a list whose \code{verdict} is \code{"verified"}, \code{"unproven"} or \code{"refuted"}.
\code{pap_commit} gives the study's id, \code{pap_keygen} your public key, and \code{pap_assign} a data frame.
}
\examples{
plan <- list(
  pap = 1, title = "Does the supplement matter?",
  data = list(id = "_n", treatment = "supp"), design = list(type = "complete"),
  hypotheses = list(id = "length", outcome = "len", contrast = c("OJ", "VC"))
)
tryCatch(pap_estimate(plan, ToothGrowth), pap_no_binary = conditionMessage)
}
