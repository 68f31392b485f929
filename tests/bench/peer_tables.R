# write ROWS: makes two files. data.table or dplyr: prints the seconds to read them, and for the steps.
words <- commandArgs(TRUE)
seconds <- function(work) system.time(work)[["elapsed"]]
expressions <- list(
  e1 = quote(log1p(abs(a))), e2 = quote(a * b + c), e3 = quote(pmin(a, b)),
  e4 = quote(as.numeric(a > 0 & b < 1)), e5 = quote(sqrt(abs(c))), e6 = quote((a - mean(a)) / sd(a)),
  e7 = quote(as.numeric(k %in% c(1, 3, 5))), e8 = quote(e1 + e2 - e3), e9 = quote(e4 * e5 + e6))
if (words[1] == "write") {
  set.seed(1)
  rows <- as.integer(words[2])
  draw <- function(n) round(rnorm(n), 4)
  data.table::fwrite(list(id = sample(rep(seq_len(rows / 10), 10)), a = draw(rows), b = draw(rows),
                          c = draw(rows), k = sample(9, rows, TRUE)), "members.csv")
  data.table::fwrite(list(id = seq_len(rows / 10), d = seq_len(rows / 10) %% 2L, w = draw(rows / 10)),
                     "households.csv")
} else if (words[1] == "data.table") {
  suppressMessages(library(data.table))
  setDTthreads(0)
  read <- seconds({
    m <- fread("members.csv")
    h <- fread("households.csv")
  })
  steps <- seconds({
    for (name in names(expressions)) set(m, j = name, value = eval(expressions[[name]], m))
    m[h, on = "id", c("d", "w") := .(i.d, i.w)]
    m[, e10 := fifelse(e7 == 1, e8, e9) + w]
    out <- m[, .(y = mean(e10), d = max(d)), by = id]
  })
  cat(read, steps, mean(out$y[out$d == 1]) - mean(out$y[out$d == 0]))
} else {
  suppressMessages(library(dplyr))
  read <- seconds({
    m <- readr::read_csv("members.csv", show_col_types = FALSE)
    h <- readr::read_csv("households.csv", show_col_types = FALSE)
  })
  steps <- seconds(out <- m |> mutate(!!!expressions) |> left_join(h, by = "id") |>
    mutate(e10 = if_else(e7 == 1, e8, e9) + w) |> summarise(y = mean(e10), d = max(d), .by = id))
  cat(read, steps, mean(out$y[out$d == 1]) - mean(out$y[out$d == 0]))
}
