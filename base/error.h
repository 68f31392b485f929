/* Errors as values. A message names the file, the cell or key, and what to do; the fields say the
 * same to a program, so that a form can show an error at its field and R can name the cell.
 *
 * Write a message as "CAUSE. ADVICE". The advice is the error's hint. Where it names a command or
 * an option, write `pap run` and --reason: api/ replaces these by the front end's own words. */
#ifndef PAP_ERROR_H
#define PAP_ERROR_H

#include <stddef.h>

#define PAP_MUST_USE __attribute__((warn_unused_result))
#define PAP_FORMAT(text, first) __attribute__((format(printf, text, first)))

/* Each value is also the program's exit status. */
typedef enum {
    PAP_OK = 0,
    PAP_REFUTED = 1,  /* something that was checked is false */
    PAP_EINPUT = 2,   /* bad input or usage; nothing was logged */
    PAP_UNPROVEN = 3, /* something could not be checked */
    PAP_ESYSTEM = 4   /* the environment failed: disk, memory, network */
} pap_status;

/* A field that is unknown is empty, 0 or NULL. */
typedef struct {
    char message[2048]; /* the whole text, with its hint */
    size_t hint;        /* where in the message the hint starts */
    const char *code;   /* a literal for programs to match, such as "no_such_file" */
    char file[512];
    size_t row;       /* as the message counts it, from 1 */
    char column[256]; /* its name */
    char path[256];   /* the key in a plan or other JSON, such as "hypotheses[0].outcome" */
} pap_error;

/* The fields that a caller knows: PAP_AT(.file = path, .row = 7, .column = name). */
typedef struct {
    const char *code, *file;
    size_t row;
    const char *column, *path;
} pap_error_fields;
#define PAP_AT(...) ((pap_error_fields){__VA_ARGS__})

/* Starts a new error. If an argument is the old message, use pap_error_prefix or _append instead,
 * which keep the fields. */
void pap_error_set(pap_error *err, const char *format, ...) PAP_FORMAT(2, 3);

/* Puts context, such as "plan.json: ", before the message, or more text after it. */
void pap_error_prefix(pap_error *err, const char *format, ...) PAP_FORMAT(2, 3);
void pap_error_append(pap_error *err, const char *format, ...) PAP_FORMAT(2, 3);

/* Fills the fields that are still unknown, so the code nearest to the fault has the last word. */
void pap_error_locate(pap_error *err, pap_error_fields fields);

/* These set or extend the message and yield `status`. They are macros so that static analysis
 * can follow the status. */
#define pap_fail(err, status, ...) (pap_error_set(err, __VA_ARGS__), (pap_status)(status))
#define pap_fail_in(err, status, ...) (pap_error_prefix(err, __VA_ARGS__), (pap_status)(status))
#define pap_fail_at(err, status, fields, ...)                                                      \
    (pap_error_set(err, __VA_ARGS__), pap_error_locate(err, fields), (pap_status)(status))

#endif
