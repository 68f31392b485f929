/* How treatment is assigned. */
#ifndef PAP_DESIGN_H
#define PAP_DESIGN_H

#include <stdbool.h>
#include <stddef.h>

enum { PAP_MAX_ARMS = 250, PAP_MAX_FACTORS = 20 };

typedef enum { PAP_COMPLETE, PAP_BERNOULLI, PAP_OBSERVATIONAL } pap_design_type;

typedef struct {
    const char *label; /* a value of the treatment column */
    double share;      /* NaN if only design.p_by_block gives shares */
} pap_arm;

typedef struct {
    const char *label;    /* as a cell of the block column would have it */
    const double *shares; /* one for each arm */
} pap_block_shares;

typedef struct pap_design {
    pap_design_type type;
    const char *treatment;       /* the column that it assigns */
    const char *block, *cluster; /* column names, or NULL */
    pap_arm *arms;               /* sorted by label; a lone p gives two */
    size_t arm_count;            /* 0 without shares */
    pap_block_shares *by_block;  /* sorted by label */
    size_t by_block_count;
    size_t units;           /* the planned number; 0 if it is not given */
    bool remainders_cancel; /* across blocks; otherwise each block is rounded on its own */

    /* Further treatments, by name. Each is drawn on its own, in the same blocks and clusters. */
    struct pap_design *factors;
    size_t factor_count;
} pap_design;

/* The design itself for 0, and then its factors: 1 + factor_count in all. */
const pap_design *pap_design_at(const pap_design *design, size_t index);

/* The design or factor that assigns this column, or NULL. */
const pap_design *pap_design_of(const pap_design *design, const char *column);

/* The entry of design.p_by_block for this block, or NULL. */
const pap_block_shares *pap_design_listed(const pap_design *design, const char *block);

/* Each arm's share in this block. False if the design gives it none. */
bool pap_design_shares(const pap_design *design, const char *block, double shares[PAP_MAX_ARMS]);

#endif
