/* Statements: what a person signs. They are public, and hold no time. Thread-safe. */
#ifndef PAP_STATEMENT_H
#define PAP_STATEMENT_H

#include "base/names.h"
#include "registry/keys/minisign.h"

enum {
    PAP_MAX_STATEMENT_BYTES = 30000,
    PAP_MAX_REASON_BYTES = 4000,
    PAP_MAX_STATEMENT_FILES = 200,
    PAP_MAX_FINGERPRINTS = 8,
    PAP_MAX_PEOPLE = 100 /* in one list */
};

typedef enum {
    PAP_KIND_PLAN,
    PAP_KIND_AMENDMENT,
    PAP_KIND_ROSTER,
    PAP_KIND_DATA,
    PAP_KIND_RESULT,
    PAP_KIND_RELEASE,
    PAP_KIND_PREDICTIONS,
    PAP_KIND_PUBLISH,
    PAP_KIND_WITHDRAWAL,
    PAP_KIND_COSIGN,
    PAP_KIND_ROTATE, /* these two belong to a key, and to no study */
    PAP_KIND_REVOKE
} pap_kind;

/* What a file is to its statement. */
typedef enum {
    PAP_HOLDS_PLAN,
    PAP_HOLDS_DOCUMENT, /* or a script */
    PAP_HOLDS_RESULT,
    PAP_HOLDS_MANIFEST, /* this and those below are always private, and never published */
    PAP_HOLDS_FOLDS,
    PAP_HOLDS_ROSTER,
    PAP_HOLDS_UNITS, /* the ids, clusters and blocks of a dataset */
    PAP_HOLDS_PREDICTIONS
} pap_holding;

/* Their names in JSON; each list ends with NULL. */
extern const char *const pap_kinds[], *const pap_holdings[];

typedef struct {
    pap_holding holds;
    pap_digest hash; /* of the file as stored, with its salt if it has one */
    bool salted;     /* it was logged in private */
} pap_file_ref;

typedef struct {
    pap_public_key *items;
    size_t count;
} pap_key_list;

/* A kind has the fields listed for it, and the rest are zero; those in brackets are optional.
 *
 *   plan         authors, analysts, custodian, datasets, [folds, until]
 *   amendment    the same but for `until`; reason
 *                Files of both: one PLAN, any DOCUMENT and FOLDS. A salted PLAN is an embargo.
 *   roster       [fingerprints]. Files: one ROSTER.
 *   data         [dataset, sealed, fingerprints]; reason, for a further version.
 *                Files: one MANIFEST, [UNITS].
 *   result       data. Files: one RESULT.
 *   release      data, recipient, [fold]
 *   predictions  data, fold. Files: one PREDICTIONS.
 *   publish      Files: salted PLAN, DOCUMENT and RESULT files of earlier entries.
 *   withdrawal   reason
 *   cosign
 *   rotate       recipient (the successor), consent
 *   revoke       [reason] */
typedef struct {
    pap_kind kind;
    const char *origin;
    pap_public_key key;
    pap_digest study, previous; /* zero for plan, rotate and revoke */
    pap_file_ref *files;
    size_t file_count;

    pap_key_list authors, analysts, custodian; /* at most one custodian */
    pap_names datasets;                        /* empty if the plan names none */
    size_t folds;                              /* how many there are to release; 0 for none */
    const char *until;                         /* YYYY-MM-DD, the promised end of an embargo */

    pap_names fingerprints; /* of its units, keyed by the signer */
    const char *reason;
    const char *dataset; /* NULL if the plan names none */
    bool sealed;         /* by the custodian, who computed nothing */
    pap_digest data;     /* the `id` of the data entry that it is about */
    pap_public_key recipient;
    size_t fold;         /* from 1, the fold whose outcomes are held back; 0 for none */
    const char *consent; /* the successor's signature */
} pap_statement;

/* Appends the text. Equal statements give equal bytes. */
void pap_statement_write(const pap_statement *statement, pap_buffer *out);

/* Strict: no unknown key, and no field or file that the kind lacks. Signatures are not checked. */
PAP_MUST_USE pap_status pap_statement_parse(pap_arena *arena, const char *text, pap_statement *out,
                                            pap_error *err);

/* Its first file of this sort, or NULL. */
const pap_file_ref *pap_statement_file(const pap_statement *statement, pap_holding holds);

/* Whether the statement hands this file of its own to the registry. */
bool pap_statement_shows(const pap_statement *statement, const pap_file_ref *file);

/* Whether the kind belongs to a key, and whether it holds a version of the plan. */
bool pap_kind_is_of_key(pap_kind kind);
bool pap_kind_is_version(pap_kind kind);

/* Whether the text is a day of the calendar, as YYYY-MM-DD. */
bool pap_is_date(const char *text);

#endif
