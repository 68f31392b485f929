/* A bundle as it travels. Nothing here is checked: registry/study/record.h does that. */
#ifndef PAP_BUNDLE_H
#define PAP_BUNDLE_H

#include "base/json.h"
#include "registry/log/merkle.h"
#include "registry/study/files.h"

enum { PAP_MAX_BUNDLE_BYTES = 1 << 30, PAP_MAX_BUNDLE_ENTRIES = 10000 };

typedef struct {
    uint64_t index;
    const char *leaf;
    pap_proof proof;
} pap_proven_leaf;

/* Starts as {0}. */
typedef struct {
    const char *checkpoint, *head; /* signed notes */
    pap_proven_leaf *leaves;
    size_t leaf_count;
    pap_files files;    /* under their true hashes */
    pap_names misnamed; /* names in `files` that were not the hashes of their contents */
    pap_arena arena;
} pap_bundle;

/* Strict: no unknown key, and one spelling of each value. Errors name `source`. Free the bundle
 * whatever the status. */
PAP_MUST_USE pap_status pap_bundle_parse(const char *text, size_t size, const char *source,
                                         pap_bundle *out, pap_error *err);
PAP_MUST_USE pap_status pap_bundle_read(const char *path, pap_bundle *out, pap_error *err);

/* Appends the bundle, with all of its files. */
void pap_bundle_write(const pap_bundle *bundle, pap_buffer *out);
void pap_bundle_free(pap_bundle *bundle);

#endif
