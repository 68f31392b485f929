# A learner for pap: Rscript learn.R TRAIN TEST OUT. It needs only base R.
# It fits weighted least squares, with a square for each numeric covariate.
paths <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(Sys.getenv("PAP_SEED")))  # for a learner that draws at random

read <- function(path) read.csv(path, na.strings = character())
train <- read(paths[1])
test <- read(paths[2])

# One matrix for both files, so that a category has the same columns in each.
covariates <- rbind(train[names(test)], test)[-1]
varying <- Filter(function(column) length(unique(column)) > 1, covariates)
x <- cbind(model.matrix(~ ., varying), as.matrix(Filter(is.numeric, varying))^2)
trained <- seq_len(nrow(train))

slopes <- lm.wfit(x[trained, , drop = FALSE], train$outcome, train$weight)$coefficients
slopes[is.na(slopes)] <- 0
prediction <- drop(x[-trained, , drop = FALSE] %*% slopes)
write.csv(data.frame(id = test$id, prediction), paths[3], row.names = FALSE)
