# Writes one small table in each binary format, as seeds for the fuzzers and files for
# tests/data/read/test_packages.c. Run it in this folder, with haven, zip and ReadStat's `readstat`.
trial <- data.frame(id = 1:3, y = c(0.346, NA, -1.5), b = c("north", "south", "north"),
                    day = as.Date(c("2020-05-01", "1969-12-31", NA)))
attr(trial$y, "label") <- "Monthly pay"
for (folder in c("statfile", "rdata", "archive")) dir.create(folder, showWarnings = FALSE)

haven::write_dta(trial, "statfile/trial.dta")
haven::write_sav(trial, "statfile/trial.sav")
haven::write_xpt(trial, "statfile/trial.xpt", version = 8)
suppressWarnings(haven::write_sas(trial, "statfile/trial.sas7bdat"))
haven::write_sav(setNames(trial, toupper(names(trial))), capitals <- tempfile(fileext = ".sav"))
system2("readstat", c("-f", capitals, "statfile/trial.por"))

trial$b <- factor(trial$b, c("south", "north"))
saveRDS(trial, "rdata/trial.rds", compress = FALSE)
saveRDS(trial, "rdata/version2.rds", version = 2, compress = FALSE)
pilot <- transform(trial, y = y + 1)
note <- "not a table"
save(note, trial, file = "rdata/one.RData", compress = FALSE)
save(pilot, trial, file = "rdata/two.RData", compress = FALSE)
saveRDS(list(a = 1, b = list(2, 3)), "rdata/list.rds", compress = FALSE)

for (kind in c("gzip", "bzip2", "xz")) saveRDS(trial, paste0("archive/", kind, ".rds"), compress = kind)
write.csv(trial, gzfile("archive/trial.csv.gz"), row.names = FALSE)
write.csv(pilot, "pilot.csv", row.names = FALSE)
writeLines(note, "README.txt")
zip("archive/one.zip", c("README.txt", "statfile/trial.dta"), flags = "-qX")
zip("archive/two.zip", c("pilot.csv", "statfile/trial.dta"), flags = "-qX")
unlink(c("pilot.csv", "README.txt"))
