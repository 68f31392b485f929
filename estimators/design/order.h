/* The order in which a draw takes labels: by key(tag, label), which is pap_seed_key. */
#ifndef PAP_DESIGN_ORDER_H
#define PAP_DESIGN_ORDER_H

#include <stdint.h>

#include "base/digest.h"
#include "base/pool.h"

typedef struct {
    const pap_digest *seed;
    const char *tag; /* one word */
    const char *const *labels;
    size_t count;
} pap_labelling;

/* The first 8 bytes of each label's key, as a big-endian number. Release with free. */
uint64_t *pap_draw_keys(const pap_labelling *labelling, pap_pool *pool);

/* The labels' positions, sorted by group and then by key. `group` gives each label's, below
 * `groups`, or is NULL for a single one. Release with free. */
uint32_t *pap_draw_order(const pap_labelling *labelling, const uint32_t *group, size_t groups,
                         pap_pool *pool);

#endif
