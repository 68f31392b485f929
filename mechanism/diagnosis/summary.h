/* From one hypothesis's findings over many draws to its operating characteristics. */
#ifndef PAP_SUMMARY_H
#define PAP_SUMMARY_H

#include "schema/result.h"

enum { PAP_CURVE_POINTS = 61 };
#define PAP_WANTED_POWER 0.8

/* A simulated figure and its standard error from the simulation. NaN where there is none. */
typedef struct {
    double value, error;
} pap_figure;

/* What is kept of one draw. One that gave nothing is pap_trace_none(). */
typedef struct {
    double miss, se;   /* with the effect: the estimate less the effect, and its standard error */
    double near, far;  /* with none: the test would reject any effect above `near` or below `far`,
                          measured in the direction of the diagnosed one */
    bool has_interval; /* with the effect */
    bool has_test, covers, false_alarm, detects;
} pap_trace;

typedef struct {
    pap_finding_status status;
    double null, effect; /* those of the two draws; a ratio's are logs, until pap_summarise takes
                            `effect` out of them */
    bool is_ratio;
    bool is_estimated; /* the estimate is of the effect */
    bool looks_down;
    pap_figure bias, deviation, rmse, se, coverage, size, power;
    pap_figure mde; /* a distance from the null; or a ratio */
    double effects[PAP_CURVE_POINTS],
        powers[PAP_CURVE_POINTS]; /* likewise, from the null outwards */
} pap_characteristics;

pap_trace pap_trace_none(void);

/* Whether the power curve and the detectable effect are of a fall in the outcome. */
bool pap_looks_down(const pap_hypothesis *hypothesis, double effect);

/* `scale` is how far the interval moves for a unit of effect: 1 but for shrinkage. */
pap_trace pap_trace_of(const pap_hypothesis *hypothesis, const pap_characteristics *truth,
                       double scale, const pap_finding *without, const pap_finding *with);

pap_figure pap_figure_share(size_t hits, size_t draws);

/* Fills in the figures and the curve. */
void pap_summarise(const pap_trace *traces, size_t draws, pap_characteristics *out);

#endif
