#include "data/steps/lineage.h"

#include <stdlib.h>
#include <string.h>

#include "data/expression/expression.h"

static size_t words_of(const pap_lineages *all)
{
    return all->raw_count / 64 + 1;
}

pap_lineage pap_lineage_new(pap_arena *arena, const pap_lineages *all)
{
    uint64_t *sets = PAP_NEW(arena, uint64_t, 3 * words_of(all));
    return (pap_lineage){
        .inputs = sets, .depends = sets + words_of(all), .own = sets + 2 * words_of(all)};
}

/* Makes `to` depend on `on`, which is none of its inputs. */
static void depend(const pap_lineages *all, pap_lineage *to, const pap_lineage *on)
{
    for (size_t i = 0; i < words_of(all); i++)
        to->depends[i] |= on->depends[i];
    to->later = to->later || on->later;
    to->surely_later = to->surely_later || on->surely_later;
    to->across = to->across || on->across;
}

static void add_own(const pap_lineages *all, pap_lineage *to, const pap_lineage *from)
{
    for (size_t i = 0; i < words_of(all); i++)
        to->own[i] |= from->own[i];
}

void pap_lineage_add(const pap_lineages *all, pap_lineage *to, const pap_lineage *input)
{
    depend(all, to, input);
    add_own(all, to, input);
    for (size_t i = 0; i < words_of(all); i++)
        to->inputs[i] |= input->inputs[i];
    to->built = to->built || input->built;
    to->measured = to->measured || input->measured;
    to->certain = to->certain || input->certain;
}

static const pap_lineage *stored(const pap_lineages *all, const json_t *place)
{
    return &all->lineages[json_integer_value(place)];
}

static void store(pap_lineages *all, json_t *names, const char *name, pap_lineage lineage)
{
    if (all->count == all->capacity) {
        all->capacity = 2 * all->capacity + 64;
        all->lineages = pap_resize(all->lineages, all->capacity, sizeof *all->lineages);
    }
    json_object_set_new_nocheck(names, name, json_integer((json_int_t)all->count));
    all->lineages[all->count++] = lineage;
}

/* Adds the column of that name or, if there is none, each family that it could be of. */
static void add_column(const pap_lineages *all, const pap_table_lineage *table, const char *name,
                       pap_lineage *to)
{
    const json_t *own = json_object_get(table->columns, name);
    if (own)
        pap_lineage_add(all, to, stored(all, own));
    for (size_t size = 1; !(own && stored(all, own)->certain) && name[size - 1]; size++) {
        const json_t *family = json_object_getn(table->families, name, size);
        if (family)
            pap_lineage_add(all, to, stored(all, family));
    }
}

pap_lineage pap_lineage_of_column(pap_arena *arena, const pap_lineages *all, size_t table,
                                  const char *name)
{
    pap_lineage lineage = pap_lineage_new(arena, all);
    add_column(all, &all->tables[table], name, &lineage);
    return lineage;
}

static pap_lineage lineage_of_columns(pap_arena *arena, const pap_lineages *all,
                                      const pap_table_lineage *table, const pap_names *names)
{
    pap_lineage lineage = pap_lineage_new(arena, all);
    for (size_t i = 0; i < names->count; i++)
        add_column(all, table, names->items[i], &lineage);
    return lineage;
}

static void depend_on_columns(const pap_lineages *all, const pap_table_lineage *table,
                              const pap_names *names, pap_lineage *to)
{
    pap_arena scratch = {0};
    const pap_lineage keys = lineage_of_columns(&scratch, all, table, names);
    depend(all, to, &keys);
    add_own(all, to, &keys);
    pap_arena_free(&scratch);
}

/* Whether each of the step's groups may lie within one unit or cluster, and so within one arm. */
static bool groups_units(const pap_lineages *all, const pap_table_lineage *table,
                         const pap_table_step *step)
{
    if (!step)
        return false;
    pap_arena scratch = {0};
    const pap_lineage keys = lineage_of_columns(&scratch, all, table, &step->by);
    bool units = step->order.count || pap_names_has(&step->by, all->pipeline->id);
    for (size_t i = 0; i < all->raw_count; i++)
        units = units || (all->raw[i].names_units && pap_lineage_has(keys.inputs, i));
    pap_arena_free(&scratch);
    return units;
}

/* That a row exists at all is news, if it is a row of a file made after treatment. */
static void depend_on_rows(const pap_lineages *all, const pap_table_lineage *table, pap_lineage *to)
{
    depend(all, to, &table->rows);
    if (table->late_rows && !to->measured)
        to->later = to->surely_later = true;
}

/* Whether a source's column is filled says nothing of its value. A survey's export may show a
 * unit's arm only by which question it answered. */
static void add_presence(const pap_lineages *all, const pap_table_lineage *table, const char *name,
                         pap_lineage *to)
{
    pap_arena scratch = {0};
    pap_lineage column = pap_lineage_new(&scratch, all);
    add_column(all, table, name, &column);
    if (!column.built)
        memset(column.own, 0, words_of(all) * sizeof *column.own);
    pap_lineage_add(all, to, &column);
    pap_arena_free(&scratch);
}

/* `step` gives the groups and their order, and is NULL for the whole table. */
static void add_expression(const pap_lineages *all, const pap_table_lineage *table,
                           const pap_table_step *step, const pap_node *node, pap_lineage *to)
{
    if (node->kind == PAP_NODE_NAME)
        add_column(all, table, node->text, to);
    if (pap_node_calls(node, "is.na") && node->count == 1 &&
        node->arguments[0]->kind == PAP_NODE_NAME) {
        add_presence(all, table, node->arguments[0]->text, to);
        return;
    }
    if (!pap_node_spans_rows(node)) {
        for (size_t i = 0; i < node->count; i++)
            add_expression(all, table, step, node->arguments[i], to);
        return;
    }
    pap_arena scratch = {0};
    pap_lineage summary = pap_lineage_new(&scratch, all);
    for (size_t i = 0; i < node->count; i++)
        add_expression(all, table, step, node->arguments[i], &summary);
    depend_on_rows(all, table, &summary);
    if (!groups_units(all, table, step))
        memset(summary.own, 0, words_of(all) * sizeof *summary.own);
    if (step) {
        depend_on_columns(all, table, &step->by, &summary);
        depend_on_columns(all, table, &step->order, &summary);
    }
    if (summary.later && !(step && pap_names_has(&step->by, all->pipeline->id)))
        summary.across = true;
    pap_lineage_add(all, to, &summary);
    pap_arena_free(&scratch);
}

static pap_lineage evaluate(pap_arena *arena, const pap_lineages *all,
                            const pap_table_lineage *table, const pap_table_step *step,
                            const pap_node *node)
{
    pap_lineage lineage = pap_lineage_new(arena, all);
    add_expression(all, table, step, node, &lineage);
    lineage.built = lineage.built || node->kind != PAP_NODE_NAME;
    lineage.certain = true;
    return lineage;
}

pap_lineage pap_lineage_of_expression(pap_arena *arena, const pap_lineages *all, size_t table,
                                      const pap_node *node)
{
    return evaluate(arena, all, &all->tables[table], NULL, node);
}

static void exclude(pap_lineages *all, pap_table_lineage *table, pap_exclusion exclusion)
{
    for (const pap_exclusion *seen = table->exclusions; seen; seen = seen->earlier)
        if (seen->table == exclusion.table && seen->step == exclusion.step)
            return;
    pap_exclusion *added = PAP_NEW(&all->arena, pap_exclusion, 1);
    *added = exclusion;
    added->earlier = table->exclusions;
    table->exclusions = added;
    depend(all, &table->rows, &added->condition);
}

/* Gives the table the rows of `other` too, and so each column may come from either. */
static void append(pap_lineages *all, pap_table_lineage *table, const pap_table_lineage *other)
{
    json_t *const own[] = {table->columns, table->families};
    json_t *const more[] = {other->columns, other->families}, *place;
    const char *name;
    if (!json_object_size(table->columns) && !json_object_size(table->families)) {
        json_object_update(table->columns, other->columns);
        json_object_update(table->families, other->families);
    } else {
        json_object_foreach (table->columns, name, place)
            if (json_object_size(other->families) && !json_object_get(other->columns, name)) {
                pap_lineage both = pap_lineage_new(&all->arena, all);
                add_column(all, table, name, &both);
                add_column(all, other, name, &both);
                store(all, table->columns, name, both);
            }
        for (size_t k = 0; k < PAP_COUNT(own); k++)
            json_object_foreach (more[k], name, place) {
                pap_lineage both = pap_lineage_new(&all->arena, all);
                pap_lineage_add(all, &both, stored(all, place));
                add_column(all, table, name, &both);
                store(all, own[k], name, both);
            }
    }
    depend(all, &table->rows, &other->rows);
    table->late_rows = table->late_rows || other->late_rows;
    if (!table->exclusions)
        table->exclusions = other->exclusions;
    else
        for (const pap_exclusion *next = other->exclusions; next; next = next->earlier)
            exclude(all, table, *next);
}

/* A column cannot be on both sides, so a side that is certain to have it has it alone. */
static void bring(pap_lineages *all, json_t *names, const char *name, pap_lineage lineage)
{
    const json_t *place = json_object_get(names, name);
    if (place && stored(all, place)->certain)
        return;
    if (place && !lineage.certain) {
        const bool surely = lineage.surely_later && stored(all, place)->surely_later;
        pap_lineage_add(all, &lineage, stored(all, place));
        lineage.surely_later = surely;
    }
    store(all, names, name, lineage);
}

static void join(pap_lineages *all, pap_table_lineage *left, const pap_table_step *step)
{
    const pap_table_lineage *right = &all->tables[step->other];
    pap_lineage keys = pap_lineage_new(&all->arena, all);
    depend_on_columns(all, left, &step->by, &keys);
    for (size_t i = 0; i < step->by.count; i++) {
        /* A later file's copy of a key only says which unit its row is of. */
        const pap_lineage key =
            pap_lineage_of_column(&all->arena, all, step->other, step->by.items[i]);
        if (key.built)
            depend(all, &keys, &key);
    }
    json_t *listed = json_object(), *place;
    for (size_t i = 0; i < step->columns.count; i++)
        json_object_set_new_nocheck(listed, step->columns.items[i], json_null());
    json_t *const from[] = {step->columns.count ? listed : right->columns,
                            step->columns.count ? NULL : right->families};
    json_t *const to[] = {left->columns, left->families};
    const char *name;
    for (size_t k = 0; k < PAP_COUNT(from); k++)
        json_object_foreach (from[k], name, place) {
            if (pap_names_has(&step->by, name))
                continue;
            pap_lineage lineage = pap_lineage_of_column(&all->arena, all, step->other, name);
            depend_on_rows(all, right, &lineage);
            depend(all, &lineage, &keys);
            add_own(all, &lineage, &keys);
            lineage.certain = !k && (lineage.certain || step->columns.count);
            bring(all, to[k], pap_arena_printf(&all->arena, "%s%s", step->prefix, name), lineage);
        }
    json_decref(listed);
}

/* Replaces the columns by those of `by`, and `made`, which it releases. */
static void regroup(pap_lineages *all, pap_table_lineage *table, const pap_names *by, json_t *made)
{
    for (size_t i = 0; i < by->count; i++) {
        pap_lineage key = pap_lineage_new(&all->arena, all);
        add_column(all, table, by->items[i], &key);
        key.certain = true;
        store(all, made, by->items[i], key);
    }
    json_decref(table->columns);
    table->columns = made;
    json_object_clear(table->families);
}

static void assign(pap_lineages *all, pap_table_lineage *table, const pap_table_step *step)
{
    json_t *made = json_object();
    for (size_t i = 0; i < step->count; i++) {
        const char *name = step->expressions[i].name;
        store(all, table->columns, name,
              evaluate(&all->arena, all, table, step, step->expressions[i].node));
        json_object_set_nocheck(made, name, json_object_get(table->columns, name));
    }
    if (step->kind == PAP_STEP_COLLAPSE)
        regroup(all, table, &step->by, made);
    else
        json_decref(made);
}

static void lengthen(pap_lineages *all, pap_table_lineage *table, const pap_table_step *step)
{
    pap_lineage names = pap_lineage_new(&all->arena, all),
                values = pap_lineage_new(&all->arena, all);
    for (size_t i = 0; i < step->columns.count; i++) {
        add_column(all, table, step->columns.items[i], &values);
        json_object_del(table->columns, step->columns.items[i]);
    }
    names.certain = values.certain = names.built = true;
    store(all, table->columns, step->names, names);
    store(all, table->columns, step->values_to, values);
}

static void widen(pap_lineages *all, pap_table_lineage *table, const pap_table_step *step)
{
    json_t *families = json_object();
    const char *names = step->names;
    for (size_t i = 0; i < step->columns.count; i++) {
        pap_lineage values = pap_lineage_new(&all->arena, all);
        add_column(all, table, step->columns.items[i], &values);
        depend_on_rows(all, table, &values);
        depend_on_columns(all, table, &(pap_names){&names, 1, 1}, &values);
        depend_on_columns(all, table, &step->by, &values);
        values.across =
            values.across || (values.later && !pap_names_has(&step->by, all->pipeline->id));
        values.certain = false;
        store(all, families, pap_arena_printf(&all->arena, "%s_", step->columns.items[i]), values);
    }
    regroup(all, table, &step->by, json_object());
    json_object_update_new(table->families, families);
}

static void trace_step(pap_lineages *all, size_t index, size_t position)
{
    pap_table_lineage *table = &all->tables[index];
    const pap_table_step *step = &all->pipeline->tables[index].steps[position];
    switch (step->kind) {
    case PAP_STEP_FROM:
    case PAP_STEP_APPEND:
        append(all, table, &all->tables[step->other]);
        break;
    case PAP_STEP_SET:
    case PAP_STEP_COLLAPSE:
        assign(all, table, step);
        break;
    case PAP_STEP_KEEP:
        exclude(all, table,
                (pap_exclusion){index, position,
                                evaluate(&all->arena, all, table, step, step->expressions->node),
                                NULL});
        break;
    case PAP_STEP_JOIN:
        join(all, table, step);
        break;
    case PAP_STEP_LONGER:
        lengthen(all, table, step);
        break;
    case PAP_STEP_WIDER:
        widen(all, table, step);
        break;
    }
}

void pap_lineages_trace(pap_lineages *all)
{
    const pap_pipeline *pipeline = all->pipeline;
    all->tables = PAP_NEW(&all->arena, pap_table_lineage, pipeline->count);
    for (size_t t = 0; t < pipeline->count; t++)
        all->tables[t] =
            (pap_table_lineage){json_object(), json_object(), pap_lineage_new(&all->arena, all),
                                t < pipeline->source_count && !all->baseline_sources[t], NULL};
    for (size_t i = 0; i < all->raw_count; i++) {
        const pap_raw_column *raw = &all->raw[i];
        pap_lineage lineage = pap_lineage_new(&all->arena, all);
        lineage.inputs[i / 64] = lineage.depends[i / 64] = lineage.own[i / 64] = UINT64_C(1)
                                                                                 << i % 64;
        lineage.later = lineage.surely_later = !raw->baseline;
        lineage.measured = raw->baseline && !raw->layout;
        lineage.certain = raw->certain;
        store(all, all->tables[raw->source].columns, raw->name, lineage);
    }
    for (size_t t = pipeline->source_count; t < pipeline->count; t++)
        for (size_t s = 0; s < pipeline->tables[t].step_count; s++)
            trace_step(all, t, s);
}

void pap_lineages_free(pap_lineages *all)
{
    for (size_t t = 0; all->tables && t < all->pipeline->count; t++) {
        json_decref(all->tables[t].columns);
        json_decref(all->tables[t].families);
    }
    free(all->lineages);
    pap_arena_free(&all->arena);
    *all = (pap_lineages){0};
}
