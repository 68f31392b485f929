# Plans and data frames as the files that the program reads.

plan_file <- function(plan, folder) {
  if (is.character(plan)) return(plan)
  path <- file.path(folder, "plan.json")
  jsonlite::write_json(plan, path, auto_unbox = TRUE, digits = I(17), null = "null")
  path
}

# R's own format keeps every bit, level and label, and is the quickest to write.
table_file <- function(table, name, folder) {
  if (!is.data.frame(table)) return(expanded(table))
  path <- file.path(folder, paste0("input-", name, ".rds"))
  saveRDS(table, path, compress = FALSE, version = 2)
  path
}

# `data` is a data frame, paths, or a list of either, with the names of the plan's sources.
data_files <- function(data, folder) {
  if (is.data.frame(data)) data <- list(data)
  sources <- names(data) %||% character(length(data))
  labels <- make.unique(make.names(ifelse(nzchar(sources), sources, "data")))
  paths <- vapply(seq_along(data), function(i) table_file(data[[i]], labels[i], folder), "")
  paste0(ifelse(nzchar(sources), paste0(sources, "="), ""), paths)
}
