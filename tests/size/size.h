/* A seeded study of how often each estimator rejects, over a grid of awkward designs: `make size`.
 * To add an estimator or a model, add a line to analyses.c; for a design, to designs.c. */
#ifndef PAP_TEST_SIZE_H
#define PAP_TEST_SIZE_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/pool.h"

/* Each file has this many outcomes with no effect, and then these with one. */
enum { SIZE_NULLS = 40, SIZE_EFFECTS = 10, SIZE_OUTCOMES = SIZE_NULLS + SIZE_EFFECTS };
enum { SIZE_ITEMS = 5 }; /* of an index */

typedef enum {
    SIZE_NORMAL,
    SIZE_BINARY,       /* 40% events */
    SIZE_RARE,         /* 5% events */
    SIZE_SKEWED,       /* log-normal */
    SIZE_HEAVY,        /* Student's t with 2.5 degrees of freedom */
    SIZE_MOSTLY_ZERO,  /* 80% zeros, and the rest log-normal */
    SIZE_TREATED_WILD, /* normal, with three times the spread among the treated */
    SIZE_TREATED_TAME, /* with a third of it */
    SIZE_INDEX         /* of log-normal items, scaled by the control arm */
} size_outcome;

/* A file has the columns id, d, block, cluster, visit, start, half, w, x0, x1, … and y0, y1, …;
 * and, where the design asks, the category `place`, instruments z0, z1, … and each outcome's
 * take-up ty0, ty1, …
 */
typedef struct {
    const char *name;
    unsigned units, treated; /* clusters in each block */
    size_outcome outcome;
    double effect;
    unsigned blocks;       /* 0 for none */
    unsigned covariates;   /* beside x0, which alone matters */
    unsigned places;       /* levels of the category */
    double cluster_spread; /* of the logs of clusters' sizes; 0 for no clusters */
    bool mixed;            /* clusters have both arms, and `treated` is a share of `units` */
    bool weighted, bernoulli, observational;
    bool extreme_x;       /* x0 is log-normal */
    double attrition;     /* the share of outcomes that are missing */
    double first_stage;   /* the effect of d on take-up; 0 for no take-up */
    unsigned instruments; /* further ones, which are useless */
    const char *alternative;
    unsigned periods; /* of a panel, in which the treated start at `start`, which is 3 or 4 */
    bool cutoff;      /* those with x0 of 0 or more are treated */
} size_design;

/* The traits of a design. */
enum {
    SIZE_TRIAL = 1,
    SIZE_OBSERVED = 2,
    SIZE_BLOCKED = 4,
    SIZE_LONE = 8, /* each block has a lone treated cluster */
    SIZE_CLUSTERED = 16,
    SIZE_UNCLUSTERED = 32,
    SIZE_WEIGHTED = 64,
    SIZE_TAKE_UP = 128,
    SIZE_MANY_INSTRUMENTS = 256,
    SIZE_ZERO_ONE = 512, /* the outcome is 0 or 1 */
    SIZE_BERNOULLI = 1024,
    SIZE_UNEQUAL_SPREAD = 1 << 16, /* the arms' means agree, but not their distributions */
    SIZE_BELL = 1 << 17,           /* the outcome is normal */
    SIZE_ATTRITION = 1 << 18,
    SIZE_INDEXED = 1 << 19,
    SIZE_PANEL = 1 << 20,
    SIZE_CUTOFF = 1 << 21,
    SIZE_ONE_SIDED = 4096,
    SIZE_CONTROLS = 2048 /* it is about many controls */
};

typedef struct {
    const char *name;
    /* The keys of a hypothesis beside its id, with ' for " and @ for the outcome. */
    const char *keys;
    unsigned needs; /* traits; a design with weights, take-up, periods or a cutoff must be needed */
    unsigned shuns;
    const char *parts,
        *models; /* lists of further hypotheses and of models, written likewise; or NULL */
} size_analysis;

/* Each list ends with {0}. */
extern const size_design size_designs[];
extern const size_analysis size_analyses[];

bool size_suits(const size_design *design, const size_analysis *analysis);

/* Appends one file of the design. */
void size_draw_file(const size_design *design, gsl_rng *random, pap_buffer *csv);

/* Counts of rejections. */
typedef struct {
    double at_05, at_005; /* of true nulls */
    double power;         /* of effects, at 0.05 */
} size_rejections;

typedef struct {
    double nulls, effects; /* that had a p */
    size_rejections guarded, usual;
    pap_error refusal; /* of some file, if any was refused */
} size_cell;

size_cell size_run(const size_design *design, const size_analysis *analysis, size_t files,
                   pap_pool *pool);

/* Whether `count` of `tries` lies above `share` of them, beyond simulation error. */
bool size_exceeds(double count, double tries, double share);

#endif
