# Running the program, and turning what it says into R's own conditions.

pap_binary <- function() {
  named <- getOption("pap.binary", Sys.getenv("PAP_BIN"))
  found <- Sys.which(path.expand(if (nzchar(named)) named else "pap"))
  if (!nzchar(found)) {
    fail(list(code = "no_binary", error = paste(
      "the program pap was not found. Take it from the release that this package came with",
      "(pap.exe on Windows), or build it with make. Then put it on the PATH, or name it with",
      "options(pap.binary = \"path/to/pap\")"
    )))
  }
  unname(found)
}

fail <- function(failure) {
  fields <- failure[setdiff(names(failure), "error")]
  stop(structure(
    c(list(message = failure$error, call = NULL), fields),
    class = c(paste0("pap_", failure$code), "pap_error", "error", "condition")
  ))
}

# list(allow_exec = TRUE, paper = c("a", "b")) gives --allow-exec --paper=a --paper=b.
as_flags <- function(options) {
  flags <- Map(function(name, value) {
    flag <- paste0("--", gsub("_", "-", name, fixed = TRUE))
    if (is.logical(value)) flag[value] else paste0(flag, "=", expanded(value))[seq_along(value)]
  }, names(options), options)
  unlist(flags, use.names = FALSE)
}

expanded <- function(value) {
  if (is.numeric(value)) return(format(value, scientific = FALSE, digits = 15, trim = TRUE))
  value <- as.character(value)
  ifelse(startsWith(value, "~/"), path.expand(value), value)
}

# The command line's advice in this package's words, and no name of a temporary file.
reworded <- function(text, folder) {
  text <- gsub("\\binput-([^/\\\\ ]*)\\.rds", "the data frame `\\1`", without(text, folder))
  text <- gsub("`?pap (assign|check|commit|estimate|export|keygen|report|run|verify)`", "pap_\\1()", text)
  text <- gsub("--allow-exec", "allow_exec = TRUE", text, fixed = TRUE)
  text <- gsub("--yes", "yes = TRUE", text, fixed = TRUE)
  gsub("(?<![\\w-])--([a-z]+)\\b(?!-)", "`\\1`", text, perl = TRUE)
}

without <- function(text, folder) gsub(paste0(folder, "/"), "", text, fixed = TRUE)

# Draws the bar until the program ends, and gives the other lines of its standard error.
follow <- function(process) {
  said <- character()
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  while (process$is_incomplete_error()) {
    process$poll_io(200)
    lines <- process$read_error_lines()
    progress <- grepl("^progress [0-9.]+$", lines)
    if (any(progress)) {
      if (is.null(bar)) bar <- utils::txtProgressBar(style = 3, file = stderr())
      utils::setTxtProgressBar(bar, as.numeric(substring(utils::tail(lines[progress], 1), 10)))
    }
    said <- c(said, lines[!progress])
  }
  process$wait()
  said
}

# `folder` holds the call's temporary files.
call_in <- function(folder, command, operands, options, password = NULL) {
  words <- c(strsplit(command, " ")[[1]], "--reply", as_flags(options), "--", expanded(operands))
  shows_progress <- getOption("pap.progress", interactive())
  answer <- file.path(folder, "reply.json")
  process <- processx::process$new(
    pap_binary(), enc2utf8(words),
    stdin = if (!is.null(password)) "|", stdout = answer, stderr = "|", encoding = "UTF-8",
    env = c("current", PAP_PROGRESS = if (shows_progress) "1" else ""), windows_hide_window = TRUE
  )
  # An interrupt lets pap remove its own temporary files first.
  on.exit(if (process$is_alive() && process$interrupt()) process$wait(2000)$kill())
  if (!is.null(password)) process$write_input(paste0(enc2utf8(password), "\n"))
  said <- paste(follow(process), collapse = "\n")
  if (!file.size(answer)) fail(list(code = "system", error = paste("pap stopped.", said)))
  reply <- jsonlite::read_json(answer)
  warnings <- trimws(sub(paste0("(^|\n)pap( ", command, ")?: .*"), "", said))
  if (nzchar(warnings)) warning(reworded(gsub("Warning: ", "", warnings), folder), call. = FALSE)
  if (!is.null(reply$failure)) {
    for (key in intersect(c("error", "hint", "file"), names(reply$failure))) {
      reply$failure[[key]] <- reworded(reply$failure[[key]], folder)
    }
    fail(reply$failure)
  }
  reply$result
}

in_folder <- function(work) {
  folder <- normalizePath(tempdir(), winslash = "/")
  folder <- gsub("\\", "/", tempfile("pap", folder), fixed = TRUE)
  dir.create(folder, mode = "0700")
  on.exit(unlink(folder, recursive = TRUE))
  work(folder)
}

pap_call <- function(command, ..., password = NULL) {
  given <- list(...)
  named <- nzchar(names(given) %||% character(length(given)))
  in_folder(function(folder) call_in(folder, command, unlist(given[!named]), given[named], password))
}

`%||%` <- function(value, otherwise) if (is.null(value)) otherwise else value
