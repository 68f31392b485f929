/* pap_analysed_of, for a term of typed models. */
#ifndef PAP_ANALYSED_TERM_H
#define PAP_ANALYSED_TERM_H

#include "verifier/sample/analysed.h"

size_t pap_analysed_of_term(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *h,
                            pap_analysed **out);

#endif
