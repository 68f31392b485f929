# write FILE ROWS WIDTH DIGITS IDS: makes a trial. read FILE: prints the median seconds to read it.
suppressMessages(library(data.table))
setDTthreads(0)
words <- commandArgs(TRUE)
file <- words[2]
kind <- tools::file_ext(file)
if (words[1] == "write") {
  set.seed(1)
  rows <- as.integer(words[3])
  x <- round(matrix(rnorm(rows * (as.integer(words[4]) + 1)), rows), as.integer(words[5]))
  colnames(x) <- c("y", paste0("x", seq_len(ncol(x) - 1)))
  id <- sample(rows)
  if (words[6] == "text") id <- sprintf("HH-%07d", id)
  through <- function(write, suffix, convert) function(table, file) {
    write(table, first <- paste0("first.", suffix))
    convert(first, file)
  }
  capitals <- function(table, file) haven::write_sav(setNames(table, toupper(names(table))), file)
  write <- switch(kind, csv = , gz = fwrite, dta = haven::write_dta, sav = haven::write_sav, rds = saveRDS,
                  sas7bdat = haven::write_sas, xpt = haven::write_xpt,
                  zip = through(fwrite, "csv", function(from, to) system2("python3", c("-m zipfile -c", to, from))),
                  por = through(capitals, "sav", function(from, to) system2("readstat", c("-f", from, to))))
  write(data.table(id, d = seq_len(rows) %% 2L, x), file)
} else {
  read <- switch(kind, csv = fread, dta = haven::read_dta, sav = haven::read_sav, xlsx = readxl::read_excel,
                 sas7bdat = haven::read_sas, xpt = haven::read_xpt, por = haven::read_por, rds = readr::read_rds,
                 gz = , zip = function(file) readr::read_csv(file, show_col_types = FALSE))
  cat(median(replicate(3, system.time(read(file))[["elapsed"]])))
}
