#include "schema/design.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const pap_design *pap_design_at(const pap_design *design, size_t index)
{
    assert(index <= design->factor_count);
    return index ? &design->factors[index - 1] : design;
}

const pap_design *pap_design_of(const pap_design *design, const char *column)
{
    for (size_t i = 0; column && i <= design->factor_count; i++) {
        const pap_design *candidate = pap_design_at(design, i);
        if (candidate->treatment && strcmp(candidate->treatment, column) == 0)
            return candidate;
    }
    return NULL;
}

static int label_against(const void *label, const void *entry)
{
    return strcmp(label, ((const pap_block_shares *)entry)->label);
}

const pap_block_shares *pap_design_listed(const pap_design *design, const char *block)
{
    return design->by_block_count ? bsearch(block, design->by_block, design->by_block_count,
                                            sizeof *design->by_block, label_against)
                                  : NULL;
}

bool pap_design_shares(const pap_design *design, const char *block, double shares[PAP_MAX_ARMS])
{
    const pap_block_shares *listed = pap_design_listed(design, block);
    for (size_t arm = 0; arm < design->arm_count; arm++)
        shares[arm] = listed ? listed->shares[arm] : design->arms[arm].share;
    return design->arm_count && !isnan(shares[0]);
}
