/* One file of a design. */
#include "tests/size/size.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

/* What a cluster's rows share. */
typedef struct {
    unsigned block, number, place, visit; /* the last counts its rows */
    bool treated;
    double x0, shocks[SIZE_OUTCOMES];
} drawn_cluster;

static double normal(gsl_rng *random)
{
    return gsl_ran_gaussian_ziggurat(random, 1);
}

static double outcome_of(const size_design *design, gsl_rng *random, double x0, double noise,
                         bool treated, double effect)
{
    switch (design->outcome) {
    case SIZE_BINARY:
        return gsl_rng_uniform(random) < 0.4 + effect;
    case SIZE_RARE:
        return gsl_rng_uniform(random) < 0.05 + effect;
    case SIZE_SKEWED:
        return effect + exp(0.5 * x0 + 1.3 * noise);
    case SIZE_HEAVY:
        return effect + x0 + gsl_ran_tdist(random, 2.5);
    case SIZE_MOSTLY_ZERO:
        return effect + (gsl_rng_uniform(random) < 0.2 ? exp(1.3 * noise) : 0);
    case SIZE_TREATED_WILD:
        return effect + x0 + noise * (treated ? 3 : 1);
    case SIZE_TREATED_TAME:
        return effect + x0 + noise / (treated ? 3 : 1);
    case SIZE_INDEX:
        return effect + exp(noise);
    case SIZE_NORMAL:
        break;
    }
    return effect + x0 + noise;
}

static void add_header(const size_design *design, pap_buffer *csv)
{
    pap_buffer_puts(csv, "id,d,block,cluster,visit,start,half,place,w,x0");
    for (unsigned j = 1; j <= design->covariates; j++)
        pap_buffer_printf(csv, ",x%u", j);
    for (unsigned j = 0; j < design->instruments; j++)
        pap_buffer_printf(csv, ",z%u", j);
    for (unsigned k = 0; k < SIZE_OUTCOMES; k++) {
        if (design->first_stage > 0)
            pap_buffer_printf(csv, ",ty%u", k);
        for (unsigned j = 0; design->outcome == SIZE_INDEX && j < SIZE_ITEMS; j++)
            pap_buffer_printf(csv, ",y%u_%u", k, j);
        if (design->outcome != SIZE_INDEX)
            pap_buffer_printf(csv, ",y%u", k);
    }
}

/* In thousandths, since whole numbers are quick to print. */
static void add_number(pap_buffer *csv, double value)
{
    pap_buffer_printf(csv, ",%ld", lround(1000 * value));
}

static void add_outcome(const size_design *design, gsl_rng *random, double x0, double shock,
                        bool treated, double effect, pap_buffer *csv)
{
    double noise = shock + normal(random), dose = treated;
    if (design->first_stage > 0) { /* take-up shares most of the outcome's noise */
        dose = design->first_stage * treated + 0.95 * noise + 0.3 * normal(random);
        add_number(csv, dose);
    }
    const double y = outcome_of(design, random, x0, noise, treated, effect * dose);
    if (gsl_rng_uniform(random) < design->attrition)
        pap_buffer_puts(csv, ",");
    else if (design->outcome == SIZE_BINARY || design->outcome == SIZE_RARE)
        pap_buffer_puts(csv, y != 0 ? ",1" : ",0");
    else
        add_number(csv, y);
}

/* In an observational design, the odds of treatment rise with x0. */
static bool chooses(const size_design *design, gsl_rng *random, double x0)
{
    const double odds = design->treated / (double)(design->units - design->treated) *
                        exp(design->observational ? 0.5 * x0 : 0);
    return gsl_rng_uniform(random) < odds / (1 + odds);
}

static void add_row(const size_design *design, const drawn_cluster *cluster, size_t id,
                    gsl_rng *random, pap_buffer *csv)
{
    const double x0 = design->mixed ? normal(random) : cluster->x0;
    const unsigned start = cluster->treated ? 3 + cluster->number % 2 : 0;
    const bool treated = design->mixed ? chooses(design, random, x0)
                         : design->cutoff
                             ? x0 >= 0
                             : cluster->treated && (!design->periods || cluster->visit >= start);
    pap_buffer_printf(csv, "\n%zu,%d,%u,%u,%u,%u,%u,p%u", design->periods ? cluster->number : id,
                      treated, cluster->block, cluster->number, cluster->visit, start,
                      cluster->number % 2, cluster->place);
    add_number(csv, exp(normal(random)));
    add_number(csv, x0);
    for (unsigned j = 0; j < design->covariates + design->instruments; j++)
        add_number(csv, normal(random));
    for (unsigned k = 0; k < SIZE_OUTCOMES; k++)
        for (unsigned j = 0; j < (design->outcome == SIZE_INDEX ? SIZE_ITEMS : 1); j++)
            add_outcome(design, random, x0, cluster->shocks[k], treated,
                        k < SIZE_NULLS ? 0 : design->effect, csv);
}

void size_draw_file(const size_design *design, gsl_rng *random, pap_buffer *csv)
{
    const bool clustered = design->cluster_spread > 0;
    drawn_cluster cluster = {0};
    size_t id = 0;
    add_header(design, csv);
    for (; cluster.block < (design->blocks ? design->blocks : 1); cluster.block++)
        for (unsigned left = design->units, wanted = design->treated; left; left--) {
            cluster.x0 = design->extreme_x ? exp(1.5 * normal(random)) : normal(random);
            cluster.treated = design->bernoulli || design->observational
                                  ? chooses(design, random, cluster.x0)
                                  : gsl_rng_uniform_int(random, left) < wanted;
            wanted -= cluster.treated;
            cluster.number++;
            cluster.place = design->places ? gsl_rng_uniform_int(random, design->places) : 0;
            for (unsigned k = 0; clustered && k < SIZE_OUTCOMES; k++)
                cluster.shocks[k] = 0.7 * normal(random);
            const long rows =
                clustered ? lround(fmax(1, exp(1.5 + design->cluster_spread * normal(random))))
                : design->periods ? design->periods
                                  : 1;
            for (cluster.visit = 0; cluster.visit < rows; cluster.visit++)
                add_row(design, &cluster, id++, random, csv);
        }
}
