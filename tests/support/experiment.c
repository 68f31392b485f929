#include "tests/support/experiment.h"

#include <string.h>

#include "base/number.h"
#include "base/random.h"
#include "data/units.h"
#include "mechanism/plan/columns.h"
#include "mechanism/plan/resolver.h"

static double eighths(pap_random *random)
{
    return ((double)pap_random_below(random, 33) - 16) / 8;
}

experiment experiment_new(size_t count)
{
    const pap_digest key = pap_sha256("experiment", 10);
    pap_random random;
    pap_random_start(&random, &key, 0);
    experiment e = {.units = PAP_NEW(&test_arena, subject, count), .count = count};
    for (unsigned i = 0; i < count; i++) {
        subject *u = &e.units[i];
        *u = (subject){.woman = i % 3 > 0, .cluster = i, .treated = i % 2};
        u->x1 = eighths(&random);
        u->x2 = eighths(&random);
        u->x3 = eighths(&random);
        u->town = pap_random_below(&random, 12);
        u->y[0] = 5 + 2 * u->x1 + u->x2 * u->x2 + (u->town % 3) + eighths(&random);
        u->y[1] = u->y[0] + 1 + u->x1 * u->x3 + u->woman;
    }
    return e;
}

static void forget_run(experiment *e)
{
    pap_result_free(e->result);
    pap_dataset_free(&e->data);
    e->result = NULL;
    e->data = (pap_dataset){0};
}

void experiment_free(experiment *e)
{
    forget_run(e);
    pap_plan_free(e->plan);
    e->plan = NULL;
}

void experiment_plan(experiment *e, const char *hypothesis, const char *members)
{
    experiment_free(e);
    json_t *plan =
        json_of("{'pap': 1, 'title': 'An experiment', 'design': {'type': 'complete'},"
                " 'data': {'id': 'id', 'treatment': 'd', 'covariates': ['x1', 'town', 'x2', 'x3']},"
                " 'hypotheses': [{'id': 'y', 'outcome': 'y', %s}]}",
                hypothesis);
    for (size_t j = 0; j < e->more_columns; j++)
        json_array_append_new(json_at(plan, "data.covariates"), json_sprintf("w%zu", j));
    json_object_update(plan, json_of("{%s}", members));
    assert_ok(pap_plan_resolve(plan, "plan.json", &e->plan, &e->err), &e->err);
}

pap_buffer experiment_table(const experiment *e)
{
    const pap_digest key = pap_sha256("columns", 7);
    pap_random random;
    pap_random_start(&random, &key, 0);
    pap_buffer csv = {0};
    pap_buffer_puts(&csv, "id,d,y,z,x1,x2,x3,town,woman,block,cluster");
    for (size_t j = 0; j < e->more_columns; j++)
        pap_buffer_printf(&csv, ",w%zu", j);
    for (size_t i = 0; i < e->count; i++) {
        const subject *u = &e->units[i];
        const double y = u->y[u->treated];
        pap_buffer_printf(&csv, "\nu%05zu,%d,%.17g,%.17g,%.17g,%.17g,%s,t%u,%u,b%u,c%u", i,
                          u->treated, y, u->y[0] * u->x2, u->x1, u->x2,
                          i % 7 == 3 ? "" : pap_number_text(u->x3).text, u->town, u->woman,
                          u->block, u->cluster);
        for (size_t j = 0; j < e->more_columns; j++)
            pap_buffer_printf(&csv, ",%g", eighths(&random));
    }
    return csv;
}

pap_status experiment_try(experiment *e)
{
    forget_run(e);
    pap_arena arena = {0};
    pap_buffer csv = experiment_table(e);
    const pap_table_request request = pap_plan_request(&arena, e->plan, NULL, NULL);
    pap_status status =
        pap_units_parse(csv.data, csv.size, "data.csv", &request, e->data.sources, &e->err);
    if (status == PAP_OK)
        status = pap_frame_build(e->plan, e->data.sources[0], NULL, &e->data.frame, &e->err);
    const pap_analysis analysis = {
        .frame = e->data.frame, .services = e->services, .wants_units = true};
    if (status == PAP_OK)
        status = pap_analyse(&analysis, &e->result, &e->err);
    pap_buffer_free(&csv);
    pap_arena_free(&arena);
    return status;
}

const pap_finding *experiment_run(experiment *e)
{
    assert_ok(experiment_try(e), &e->err);
    return e->result->findings;
}
