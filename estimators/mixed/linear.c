/* Random effects as a covariance structure for REML. */
#include "estimators/mixed/elimination.h"
#include "estimators/numeric/gram.h"

typedef struct {
    const pap_random_design *design;
    pap_dense gram; /* B'B */
    pap_arena arena;
    pap_elimination system;
    pap_dense *pairs;
} linear_model;

static bool factor(void *context, const double *roots, double *log_determinant, pap_dense cross)
{
    linear_model *model = context;
    pap_arena_free(&model->arena);
    if (!pap_eliminate(&model->arena, model->design, roots, &model->system))
        return false;
    *log_determinant += model->system.log_determinant;
    pap_dense_add(cross, 1, model->gram);
    pap_dense_add(cross, -1, model->system.explained);
    return true;
}

static void differentiate(void *context, const pap_covariance_slopes *out)
{
    linear_model *model = context;
    const size_t count = model->design->entry_count * (model->design->entry_count + 1) / 2;
    model->pairs = PAP_NEW(&model->arena, pap_dense, count);
    for (size_t i = 0; i < count; i++)
        model->pairs[i] = pap_dense_new(&model->arena, model->gram.rows, model->gram.rows);
    pap_elimination_slopes(&model->system, out, model->pairs);
}

static void contract(void *context, pap_dense k, pap_dense out)
{
    const pap_dense *pair = ((const linear_model *)context)->pairs;
    for (size_t a = 0; a < out.rows; a++)
        for (size_t b = 0; b <= a; b++)
            pap_dense_row(out, a)[b] += pap_dense_inner(k, *pair++);
}

static void combine(void *context, pap_dense weights, pap_dense out)
{
    linear_model *model = context;
    const pap_dense *pair = model->pairs;
    for (size_t a = 0; a < weights.rows; a++)
        for (size_t b = 0; b <= a; b++)
            pap_dense_add(out, pap_dense_row(weights, a)[b] * (a == b ? 0.5 : 1), *pair++);
    pap_dense_add(out, 1, pap_dense_transpose(&model->arena, out));
}

pap_reml_fit pap_mixed_maximise(pap_arena *arena, const pap_reml_basis *basis,
                                pap_random_design *design, pap_small_sample method)
{
    pap_arena scratch = {0};
    const size_t width = basis->rank + 1;
    linear_model model = {design, .gram = pap_dense_new(&scratch, width, width)};
    pap_gram(basis->columns, width, basis->rows, NULL, model.gram.values);
    pap_random_design_reserve(&scratch, design, width);
    pap_random_design_sum(design, NULL, basis->columns);
    const pap_covariance_structure structure = {.count = design->entry_count,
                                                .entries = design->entries,
                                                .start = pap_random_design_start(&scratch, design),
                                                .relative = true,
                                                .context = &model,
                                                .factor = factor,
                                                .differentiate = differentiate,
                                                .contract = contract,
                                                .combine = combine};
    const pap_reml_fit fit = pap_reml_maximise(arena, basis, &structure, method);
    pap_arena_free(&model.arena);
    pap_arena_free(&scratch);
    return fit;
}
