/* The further keys that the models of trials give their findings. */
#ifndef PAP_MODEL_OUTPUTS_H
#define PAP_MODEL_OUTPUTS_H

#include "estimators/outputs.h"

extern const pap_method_output pap_output_events, pap_output_lost_rows, pap_output_theta,
    pap_output_random_effects, pap_output_curves, pap_output_imputations;

#endif
