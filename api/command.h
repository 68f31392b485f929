/* Commands. Each file in commands/ defines one row, named pap_command_FILE; parsing, help, the
 * man page and completion all come from the rows. */
#ifndef PAP_COMMAND_H
#define PAP_COMMAND_H

#include "base/names.h"
#include "base/pool.h"
#include "schema/option.h"

/* What a flag's file is. It replaces only an older one of its kind: see call_output.c. */
typedef enum {
    PAP_WRITES_DOCUMENT, /* a page, a plot or a table of results */
    PAP_WRITES_BUNDLE,
    PAP_WRITES_CLAIMS,
    PAP_WRITES_UNITS,
    PAP_WRITES_RELEASE,
    PAP_WRITES_PREDICTIONS,
    PAP_WRITES_VERDICTS,
    PAP_WRITES_CORRECTIONS,
    PAP_WRITES_TEST,
    PAP_WRITES_SCHEMA,
    PAP_WRITES_DATA /* with the study's own columns, so the step that writes it compares those */
} pap_output_kind;

/* A list of flags ends with {0}. */
typedef struct {
    const char *name;  /* without its dashes */
    const char *value; /* what follows it, such as "FILE"; NULL if nothing does */
    const char *help;
    char letter;
    bool required, repeats;
    pap_output_kind writes; /* of an output */
} pap_flag;

/* For a command that reads a table and has no plan to say these. */
#define PAP_FLAGS_OF_FILE                                                                          \
    {"sheet", "NAME", .help = "the workbook's sheet, or the archive's table, to read"},            \
    {                                                                                              \
        "encoding", "NAME", .help = "the text's encoding, such as windows-1252 (default: UTF-8)"   \
    }

/* Whose command it is: the sections of `pap --help`. */
typedef enum {
    PAP_FOR_PLANNING,
    PAP_FOR_STUDIES,
    PAP_FOR_CUSTODY,
    PAP_FOR_EDITORS,
    PAP_FOR_SELECTION,
    PAP_FOR_REGISTRIES,
    PAP_FOR_SETUP
} pap_audience;

typedef struct pap_call pap_call;

typedef struct {
    const char *name;     /* "commit", or two words: "key rotate" */
    const char *operands; /* "STUDY DATA"; "[X]" is optional, and "X..." repeats */
    const char *summary;  /* one short line, with no full stop */
    const char *about;    /* optional: a paragraph for --help */
    const char *example;  /* whole command lines */
    pap_audience audience;
    const pap_flag *flags;   /* beside pap_common_flags; may be NULL */
    const pap_option *input; /* optional: the keys of its JSON input, for --help */

    /* Its status is the reply's, and a message left in `err` is the reply's failure. */
    pap_status (*run)(pap_call *call, pap_error *err);
} pap_command;

struct pap_call {
    const pap_command *command;
    pap_names operands; /* their number fits the row */
    bool json;          /* answer with an object; otherwise with text for people */
    pap_pool *pool;
    pap_arena arena; /* freed after the command */
    json_t *given;   /* each flag's values */
    json_t *answer;
};

/* All rows, by name; the list ends with NULL. */
extern const pap_command *const pap_commands[];

/* --json, --reply, --threads, --registry, --key and --help. */
extern const pap_flag pap_common_flags[];

/* The command of this name; and its flag or a common one, spelt "--output" or "-o". With no
 * command, only the common flags are known. */
PAP_MUST_USE pap_status pap_command_find(const char *name, const pap_command **out, pap_error *err);
PAP_MUST_USE pap_status pap_flag_find(const pap_command *command, const char *word,
                                      const pap_flag **out, pap_error *err);

void pap_call_free(pap_call *call);

/* Whether a flag was given; its value, or NULL; and all values of one that repeats. */
bool pap_call_has(const pap_call *call, const char *flag);
const char *pap_call_text(const pap_call *call, const char *flag);
pap_names pap_call_texts(pap_call *call, const char *flag);

/* A flag's number, from `min` to `max`. `out` keeps its value if the flag was not given. */
PAP_MUST_USE pap_status pap_call_number(const pap_call *call, const char *flag, double min,
                                        double max, double *out, pap_error *err);
PAP_MUST_USE pap_status pap_call_count(const pap_call *call, const char *flag, size_t min,
                                       size_t max, size_t *out, pap_error *err);

/* Refuses each file of this flag that could not be written, that an operand or another flag
 * names too, or that exists and is of another kind. Call it before anything is logged. */
PAP_MUST_USE pap_status pap_call_check_output(pap_call *call, const char *flag, pap_error *err);

/* The same for one file. */
PAP_MUST_USE pap_status pap_call_check_path(pap_call *call, const char *path, pap_output_kind kind,
                                            pap_error *err);

/* The operands after the first: the files of a plan's sources. */
static inline pap_names pap_call_sources(const pap_call *call)
{
    return (pap_names){call->operands.items + 1, call->operands.count - 1,
                       call->operands.count - 1};
}

/* Takes the command's one JSON object, for the reply or, if text was asked for, to print. */
void pap_call_answer(pap_call *call, json_t *object);

/* Prints the program's own text as it is or, with --json, under `key`. Frees it. */
void pap_call_answer_text(pap_call *call, const char *key, pap_buffer *text);

/* Tells the host that a command which goes on running is ready, with its answer so far. */
void pap_call_ready(const pap_call *call);

#endif
