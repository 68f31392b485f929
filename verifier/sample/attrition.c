/* What missing outcomes could hide: their share in each arm, and Lee's bounds. */
#include "verifier/verification.h"

#include <math.h>
#include <stdlib.h>

static void add_bounds(const pap_inputs *inputs, size_t index, bool rejected, pap_buffer *text)
{
    const pap_method *lee = pap_method_find("lee_bounds");
    pap_hypothesis hypothesis = inputs->frame->plan->hypotheses[index];
    pap_model model = *hypothesis.model;
    hypothesis.model = &model;
    model.type = lee->name;
    model.options = json_pack("{ss}", "method", lee->name);
    const pap_job job = {.frame = inputs->frame,
                         .hypothesis = &hypothesis,
                         .view = &inputs->frame->views[index],
                         .services = &inputs->analysis.services};
    pap_fit fit = {.details = json_object()};
    pap_error fault;
    if (lee->estimate(&job, &fit, &fault) == PAP_OK) {
        const json_t *bounds = json_object_get(fit.details, "bounds");
        const double low = json_number_value(json_array_get(bounds, 0));
        const double high = json_number_value(json_array_get(bounds, 1));
        pap_buffer_printf(text, " Lee's bounds on the arms' difference are %.4g to %.4g.%s", low,
                          high,
                          rejected && fit.ci[0] <= 0 && fit.ci[1] >= 0
                              ? " Their 95% interval includes zero, so its rejection could come "
                                "from who is missing."
                              : "");
    }
    json_decref(fit.details);
    json_decref(model.options);
}

void pap_probe_attrition(const pap_inputs *inputs, size_t hypothesis, bool rejected,
                         pap_check *check)
{
    const pap_view *view = &inputs->frame->views[hypothesis];
    const char *id = inputs->frame->plan->hypotheses[hypothesis].id;
    size_t all[2] = {0}, missing[2] = {0};
    for (size_t row = 0; row < inputs->frame->layout.rows; row++)
        if (!isnan(view->d[row]) && (!view->inside || view->inside[row])) {
            const bool treated = view->binary && view->d[row] == 1;
            all[treated]++;
            missing[treated] += isnan(view->y[row]) != 0;
        }
    pap_buffer text = {0};
    if (view->binary) {
        pap_buffer_printf(&text, "%zu of %zu treated and %zu of %zu control units.", missing[1],
                          all[1], missing[0], all[0]);
        add_bounds(inputs, hypothesis, rejected, &text);
    } else {
        pap_buffer_printf(&text, "%zu of %zu units.", missing[0], all[0]);
    }
    pap_check_say(check, PAP_CHECK_NOTE, "\"%s\" lacks an outcome for %s", id, text.data);
    pap_buffer_free(&text);
}
