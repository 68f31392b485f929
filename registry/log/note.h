/* The registrar's signed notes and checkpoints (C2SP signed-note, tlog-checkpoint). Thread-safe. */
#ifndef PAP_NOTE_H
#define PAP_NOTE_H

#include <stdint.h>

#include "base/digest.h"

enum { PAP_MAX_ORIGIN_BYTES = 200, PAP_MAX_NOTE_BYTES = 1 << 20 };

typedef struct {
    char name[PAP_MAX_ORIGIN_BYTES + 1]; /* the registry's origin */
    unsigned char point[32];
} pap_verifier_key;

typedef struct {
    char text[PAP_MAX_ORIGIN_BYTES + 56];
} pap_verifier_text;

/* Printable ASCII with no space or plus sign. */
bool pap_origin_is_valid(const char *name);

/* NAME+ID+BASE64. Parsing fails on NULL. */
pap_verifier_text pap_verifier_key_text(const pap_verifier_key *key);
bool pap_verifier_key_parse(const char *text, pap_verifier_key *out);
bool pap_verifier_key_equal(const pap_verifier_key *a, const pap_verifier_key *b);

typedef struct {
    pap_verifier_key key;
    unsigned char secret[64];
} pap_signer;

void pap_signer_from_seed(const char *origin, const unsigned char seed[32], pap_signer *out);

/* Turns text that ends in a line feed into a signed note. */
void pap_note_sign(const pap_signer *signer, pap_buffer *text);

/* The length of a well-formed note's text, or 0; and whether the key signed that text. */
size_t pap_note_text_size(const char *note);
bool pap_note_holds(const char *note, const pap_verifier_key *key);

/* Fields of a note's text. Each moves `*at` past the field and the character `end` after it. */
bool pap_note_take_number(const char **at, char end, uint64_t *out);
bool pap_note_take_hash(const char **at, char end, pap_digest *out);

typedef struct {
    uint64_t size;
    pap_digest root;
} pap_checkpoint;

bool pap_checkpoint_equal(const pap_checkpoint *a, const pap_checkpoint *b);

/* Replaces the contents of `out`. */
void pap_checkpoint_sign(const pap_signer *signer, const pap_checkpoint *checkpoint,
                         pap_buffer *out);

/* Whether the note is a checkpoint of this key's log, signed by it. */
bool pap_checkpoint_open(const char *note, const pap_verifier_key *key, pap_checkpoint *out);

/* What a checkpoint says, whoever signed it. */
bool pap_checkpoint_peek(const char *note, pap_checkpoint *out);

#endif
