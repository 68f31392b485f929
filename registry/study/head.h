/* The head of a bundle: the registrar's signed word that a study's record is whole. */
#ifndef PAP_HEAD_H
#define PAP_HEAD_H

#include "registry/log/note.h"
#include "registry/study/sibling.h"

enum { PAP_MAX_SIBLINGS = 1000, PAP_SIBLINGS_DESCRIBED = 20 };

typedef struct {
    pap_verifier_key key;
    pap_checkpoint checkpoint;
    pap_time time;
    pap_digest study;
    uint64_t *indexes; /* of the study's entries and those of its keys, rising */
    size_t index_count;
    pap_digest *siblings; /* other studies that its authors committed or cosigned, newest first */
    size_t sibling_count;
    bool more_siblings;     /* than PAP_MAX_SIBLINGS */
    pap_sibling *described; /* the newest PAP_SIBLINGS_DESCRIBED, and any with the same units */
    size_t described_count;
} pap_head;

void pap_head_sign(const pap_signer *signer, const pap_head *head, pap_buffer *out);

/* Whether the note is a head, signed by the key that it names. */
bool pap_head_open(pap_arena *arena, const char *note, pap_head *out);

#endif
