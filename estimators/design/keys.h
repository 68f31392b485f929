/* SHA-256 (FIPS 180-4) of many short texts at once, a text to each lane of a vector. A draw hashes
 * every label, and a library hashes one at a time. */
#ifndef PAP_KEYS_H
#define PAP_KEYS_H

#include "base/isa.h"
#include "estimators/design/order.h"

/* Sets keys[i] as pap_draw_keys does, for i from `from` up to `to`. */
PAP_KERNEL_DECLARE(void, pap_keys_fill,
                   (const pap_labelling *labelling, size_t from, size_t to, uint64_t *keys));

#endif
