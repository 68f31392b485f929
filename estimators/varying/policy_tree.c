#include "estimators/varying/policy_tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "estimators/models/formula/sample.h"
#include "estimators/numeric/ranking.h"

static bool is_ordered(const pap_policy_column *column)
{
    return column->feature->kind != PAP_FEATURE_CATEGORY;
}

static bool goes_first(const pap_policy_column *column, uint32_t rank, uint32_t unit)
{
    return is_ordered(column) ? column->rank[unit] <= rank : column->rank[unit] == rank;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

pap_policy_problem pap_policy_problem_of(pap_arena *arena, const pap_features *features,
                                         const uint32_t *rows, const double *rewards, size_t count,
                                         pap_pool *pool)
{
    pap_policy_column *columns = PAP_NEW(arena, pap_policy_column, features->count);
    double *values = pap_alloc(count, sizeof *values), size = 0;
    for (size_t j = 0; j < features->count; j++) {
        const pap_feature *feature = columns[j].feature = &features->items[j];
        for (size_t i = 0; i < count; i++)
            values[i] = is_ordered(&columns[j]) ? pap_feature_value(feature, rows[i])
                                                : pap_feature_level(feature, rows[i]);
        columns[j].rank = pap_value_codes(arena, values, count, &columns[j].ranks);
    }
    free(values);
    int64_t *whole = PAP_NEW(arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        size += fabs(rewards[i]);
    for (size_t i = 0; size > 0 && i < count; i++)
        whole[i] = (int64_t)(rewards[i] / size * 0x1p60);
    return (pap_policy_problem){rows, count, whole, columns, features->count, pool};
}

/* A node of a tree of partial sums over a column's ranks: the sum of its ranks' rewards, and the
 * most and least that a split can take from them. Node k has the children 2k and 2k + 1. */
typedef struct {
    int64_t sum, most, least;
} partial_sums;

typedef struct {
    partial_sums *nodes;
    size_t leaves; /* a power of two */
    const pap_policy_column *column;
    const int64_t *rewards;
} sum_tree;

/* Adds the units' rewards, or with a sign of -1 takes them out. */
static void add_units(const sum_tree *tree, const uint32_t *units, size_t count, int64_t sign)
{
    const int64_t carry = is_ordered(tree->column) ? -1 : 0;
    for (const uint32_t *unit = units; unit < units + count; unit++) {
        size_t at = tree->leaves + tree->column->rank[*unit];
        const int64_t sum = tree->nodes[at].sum + sign * tree->rewards[*unit];
        tree->nodes[at] = (partial_sums){sum, sum, sum};
        for (at /= 2; at; at /= 2) {
            const partial_sums *left = &tree->nodes[2 * at], *right = left + 1;
            const int64_t before = left->sum & carry;
            tree->nodes[at] =
                (partial_sums){left->sum + right->sum, larger(left->most, before + right->most),
                               smaller(left->least, before + right->least)};
        }
    }
}

/* The reward of the best tree of depth 1 for the units that are in it. */
static int64_t best_stump(const sum_tree *tree)
{
    const partial_sums *root = &tree->nodes[1];
    return larger(larger(0, root->sum), larger(root->most, root->sum - root->least));
}

/* Raises first[r] and second[r] to what the tree's column earns on each side of the split at rank
 * r. */
static void sweep(const sum_tree *tree, const pap_policy_column *root, pap_grouped_rows by_rank,
                  int64_t *first, int64_t *second)
{
    const size_t *starts = by_rank.starts;
    const bool ordered = is_ordered(root);
    memset(tree->nodes, 0, 2 * tree->leaves * sizeof *tree->nodes);
    for (size_t r = 0; r < root->ranks; r++) {
        add_units(tree, by_rank.rows + starts[r], starts[r + 1] - starts[r], 1);
        first[r] = larger(first[r], best_stump(tree));
        if (!ordered)
            add_units(tree, by_rank.rows + starts[r], starts[r + 1] - starts[r], -1);
    }
    if (!ordered)
        add_units(tree, by_rank.rows, starts[root->ranks], 1);
    for (size_t r = 0; r < root->ranks; r++) {
        add_units(tree, by_rank.rows + starts[r], starts[r + 1] - starts[r], -1);
        second[r] = larger(second[r], best_stump(tree));
        if (!ordered)
            add_units(tree, by_rank.rows + starts[r], starts[r + 1] - starts[r], 1);
    }
}

typedef struct {
    int64_t reward;
    uint32_t rank;
} split;

typedef struct {
    const pap_policy_problem *problem;
    const uint32_t *units;
    size_t count, depth;
    split *best; /* for each column at the root */
} search;

static void reward_stumps(pap_arena *arena, const search *all, const pap_policy_column *root,
                          int64_t *first, int64_t *second)
{
    const pap_policy_problem *problem = all->problem;
    const pap_grouped_rows by_rank =
        pap_rows_by_group(arena, root->rank, root->ranks, all->units, all->count);
    partial_sums *nodes = PAP_NEW(arena, partial_sums, 4 * problem->units);
    for (const pap_policy_column *column = problem->columns;
         column < problem->columns + problem->column_count; column++) {
        sum_tree tree = {nodes, 1, column, problem->rewards};
        while (tree.leaves < column->ranks)
            tree.leaves *= 2;
        sweep(&tree, root, by_rank, first, second);
    }
}

static void reward_leaves(const search *all, const pap_policy_column *root, int64_t *first,
                          int64_t *second)
{
    int64_t total = 0, sum = 0;
    for (const uint32_t *unit = all->units; unit < all->units + all->count; unit++) {
        first[root->rank[*unit]] += all->problem->rewards[*unit];
        total += all->problem->rewards[*unit];
    }
    for (size_t r = 0; r < root->ranks; r++) {
        sum = first[r] + (is_ordered(root) ? sum : 0);
        first[r] = larger(sum, 0);
        second[r] = larger(total - sum, 0);
    }
}

static void try_root(void *context, size_t index)
{
    const search *all = context;
    const pap_policy_column *root = &all->problem->columns[index];
    pap_arena arena = {0};
    int64_t *first = PAP_NEW(&arena, int64_t, 2 * root->ranks), *second = first + root->ranks;
    if (all->depth == 1)
        reward_leaves(all, root, first, second);
    else
        reward_stumps(&arena, all, root, first, second);
    for (uint32_t r = 0; r < root->ranks; r++)
        if (first[r] + second[r] > all->best[index].reward)
            all->best[index] = (split){first[r] + second[r], r};
    pap_arena_free(&arena);
}

static const pap_policy *leaf_of(pap_arena *arena, const pap_policy_problem *problem,
                                 const uint32_t *units, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += problem->rewards[units[i]];
    pap_policy *leaf = PAP_NEW(arena, pap_policy, 1);
    *leaf = (pap_policy){.treat = sum > 0, .count = count, .reward = larger(sum, 0)};
    return leaf;
}

/* A split is made only if it earns more than any shallower tree, so some unit has its rank. */
const pap_policy *pap_policy_search(pap_arena *arena, const pap_policy_problem *problem,
                                    const uint32_t *units, size_t count, size_t depth)
{
    if (!depth)
        return leaf_of(arena, problem, units, count);
    const pap_policy *shallower = pap_policy_search(arena, problem, units, count, depth - 1);
    search all = {problem, units, count, depth, PAP_NEW(arena, split, problem->column_count)};
    pap_pool_run(problem->pool, problem->column_count, try_root, &all);
    pap_policy *node = PAP_NEW(arena, pap_policy, 1);
    *node = (pap_policy){.count = count, .reward = shallower->reward};
    for (size_t j = 0; j < problem->column_count; j++)
        if (all.best[j].reward > node->reward)
            *node = (pap_policy){&problem->columns[j], all.best[j].rank, .count = count,
                                 .reward = all.best[j].reward};
    if (!node->column)
        return shallower;
    uint32_t *sides = PAP_NEW(arena, uint32_t, count);
    size_t first = 0, second = count;
    for (const uint32_t *unit = units; unit < units + count; unit++) {
        sides[goes_first(node->column, node->rank, *unit) ? first++ : --second] = *unit;
        node->example = node->column->rank[*unit] == node->rank ? *unit : node->example;
    }
    node->then = pap_policy_search(arena, problem, sides, first, depth - 1);
    node->otherwise = pap_policy_search(arena, problem, sides + first, count - first, depth - 1);
    return node;
}

bool pap_policy_treats(const pap_policy *policy, uint32_t unit)
{
    while (policy->column)
        policy = goes_first(policy->column, policy->rank, unit) ? policy->then : policy->otherwise;
    return policy->treat;
}

json_t *pap_policy_json(const pap_policy *policy, const pap_policy_problem *problem)
{
    if (!policy->column)
        return json_pack("{sbsI}", "treat", policy->treat, "n", (json_int_t)policy->count);
    const pap_feature *feature = policy->column->feature;
    const uint32_t row = problem->rows[policy->example];
    json_t *json = json_pack("{ss+}", "column", feature->name,
                             feature->kind == PAP_FEATURE_MISSING ? " (missing)" : "");
    if (is_ordered(policy->column))
        json_object_set_new(json, "at_most", pap_json_number(pap_feature_value(feature, row)));
    else
        json_object_set_new(json, "equals",
                            json_string(feature->codes[row] == PAP_NO_CODE
                                            ? PAP_MISSING_LEVEL
                                            : feature->labels[feature->codes[row]]));
    json_object_set_new(json, "then", pap_policy_json(policy->then, problem));
    json_object_set_new(json, "else", pap_policy_json(policy->otherwise, problem));
    return json;
}

const char *pap_policy_question(pap_arena *arena, const json_t *node)
{
    const char *column = pap_json_text(node, "column"), *level = pap_json_text(node, "equals");
    return level ? pap_arena_printf(arena, "%s is %s", column, level)
                 : pap_arena_printf(arena, "%s is at most %s", column,
                                    pap_number_text(pap_json_double(node, "at_most")).text);
}
