# Reads data.csv and runs a peer, timing both but not the start of R. Argument: the peer.
peer <- commandArgs(TRUE)[1]
suppressMessages({
  library(peer, character.only = TRUE)
  library(data.table)
})

taken <- system.time({
  a <- fread("data.csv", data.table = FALSE, colClasses = "numeric")
  if (peer == "grf") {
    forest <- causal_forest(a[grep("^x", names(a))], a$y, a$d, W.hat = 0.5)
    value <- mean((predict(forest)$predictions - a$truth)^2)
  } else {
    cells <- att_gt("y", "time", "id", "start", data = a, base_period = "universal", bstrap = FALSE, cband = FALSE)
    aggte(cells, "dynamic")
    value <- aggte(cells, "simple")$overall.att
  }
})
cat(sprintf('{"seconds": %g, "cpu": %g, "value": %.8g}', taken[["elapsed"]],
            taken[["user.self"]] + taken[["sys.self"]], value))
