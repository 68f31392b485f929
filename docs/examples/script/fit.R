# A model for pap: Rscript fit.R IN OUT. It needs only base R.
# It gives the difference in median earnings, with a bootstrap error.
paths <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(Sys.getenv("PAP_SEED")))

trial <- na.omit(read.csv(paths[1]))
treated <- trial$earnings[trial$treated == 1]
control <- trial$earnings[trial$treated == 0]
draws <- replicate(500, median(sample(treated, replace = TRUE)) - median(sample(control, replace = TRUE)))

terms <- data.frame(term = "gap", estimate = median(treated) - median(control), se = sd(draws))
write.csv(terms, paths[2], row.names = FALSE)
