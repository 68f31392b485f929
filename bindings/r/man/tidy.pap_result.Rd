\name{tidy.pap_result}
\alias{tidy.pap_result}
\alias{glance.pap_result}
\alias{tidy}
\alias{glance}
\title{A Result as a Data Frame}
\description{These let \pkg{modelsummary} and its like print a plan's result.}
\usage{
\method{tidy}{pap_result}(x, ...)
\method{glance}{pap_result}(x, ...)
}
\arguments{
\item{x}{From \code{\link{pap_run}} or \code{\link{pap_estimate}}.}
\item{...}{Not used. Intervals have the level that the plan gave them.}
}
\value{
\code{tidy} gives a row for each hypothesis. \code{p.value} is before any adjustment, and
\code{rejected} is the decision of the plan's tests. \code{glance} gives \code{nobs}, if all
hypotheses use the same number of rows.
}
