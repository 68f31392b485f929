library(testthat)
library(pap)

test_check("pap")
