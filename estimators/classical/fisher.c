/* Mehta and Patel's (1983) network. A table is built a column at a time, and given the counts that
 * remain to each row, a column is a hypergeometric draw. Partial tables that leave the same counts,
 * in any order, share a node. Where even a node's likeliest completion is unlikely enough, all its
 * completions count at once. */
#include "estimators/classical/contingency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/elementary.h"
#include "base/sort.h"

/* The limits keep the work to a few seconds and some hundred megabytes. They count steps and not
 * time, so that every machine gives up on the same tables. */
enum { MOST_ROWS = 20, MOST_PATHS = 1 << 23, MOST_STEPS = 400000000 };
static const double AS_LIKELY = 1e-7;

/* Partial tables that lead to one node with one probability. */
typedef struct {
    uint64_t node;     /* the remaining counts, in rising order, as digits */
    double log_chance; /* of each */
    double mass;       /* of them all; within a merged list, of the node's paths up to these */
} path;

typedef struct {
    path *items;
    size_t count, room;
} paths;

typedef struct {
    size_t height, width, column, steps;
    const uint32_t *row_totals, *column_totals; /* each rising */
    const double *log_factorial;
    double threshold, p;
    const path *past; /* the paths to the node in hand, from the least likely */
    size_t past_count;
    uint32_t left[MOST_ROWS], remaining; /* to each row at that node, and to all */
    uint32_t after[MOST_ROWS];           /* to each row after the column in hand */
    paths next;
} network;

static int by_size(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int by_node(const void *left, const void *right)
{
    const path *a = left, *b = right;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    if (a->log_chance != b->log_chance)
        return a->log_chance < b->log_chance ? -1 : 1;
    return (a->mass > b->mass) - (a->mass < b->mass);
}

static void merge(paths *list)
{
    if (list->count)
        pap_sort(list->items, list->count, sizeof *list->items, by_node);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const path *item = &list->items[i];
        path *last = &list->items[kept ? kept - 1 : 0];
        if (kept && last->node == item->node && item->log_chance - last->log_chance < 1e-10)
            last->mass += item->mass;
        else
            list->items[kept++] = *item;
    }
    list->count = kept;
}

static void add_path(network *net, path item)
{
    enum { COST = 40 }; /* of a path, in steps: it will be sorted */
    paths *list = &net->next;
    if (list->count == list->room) {
        merge(list);
        if (list->count >= list->room / 2 && list->room >= MOST_PATHS) {
            net->steps = MOST_STEPS;
            return;
        }
        if (list->count >= list->room / 2) {
            list->room = list->room ? 2 * list->room : 1024;
            list->items = pap_resize(list->items, list->room, sizeof *list->items);
        }
    }
    list->items[list->count++] = item;
    net->steps += COST;
}

/* The log probability of the likeliest multinomial draw of `size`, with chances in proportion to
 * the counts. It has at least the whole part of each mean, and the rest go where they gain most. */
static double likeliest_draw(const network *net, const uint32_t *counts, const double *log_shares,
                             uint32_t total, uint32_t size)
{
    uint32_t draw[MOST_ROWS] = {0}, drawn = 0;
    for (size_t i = 0; i < net->height; i++)
        drawn += draw[i] = (uint32_t)((uint64_t)counts[i] * size / total);
    for (; drawn < size; drawn++) {
        size_t best = 0;
        for (size_t i = 1; i < net->height; i++)
            if ((uint64_t)counts[i] * (draw[best] + 1) > (uint64_t)counts[best] * (draw[i] + 1))
                best = i;
        draw[best]++;
    }
    double sum = net->log_factorial[size];
    for (size_t i = 0; i < net->height; i++)
        sum += draw[i] * log_shares[i] - net->log_factorial[draw[i]];
    return sum;
}

/* A bound on the log probability of any completion. That is the probability of its columns as
 * independent multinomial draws, over that of their sum. */
static double likeliest_completion(network *net, uint32_t total)
{
    if (net->column + 2 >= net->width)
        return 0;
    double log_shares[MOST_ROWS], bound = -net->log_factorial[total];
    for (size_t i = 0; i < net->height; i++) {
        log_shares[i] = net->after[i] ? pap_log((double)net->after[i] / total) : 0;
        bound += net->log_factorial[net->after[i]] - net->after[i] * log_shares[i];
    }
    for (size_t j = net->column + 1; j < net->width; j++)
        bound += likeliest_draw(net, net->after, log_shares, total, net->column_totals[j]);
    net->steps += net->height * (net->width - net->column);
    return bound;
}

static uint64_t node_of(const network *net, const uint32_t *counts)
{
    uint32_t sorted[MOST_ROWS];
    memcpy(sorted, counts, net->height * sizeof *sorted);
    pap_sort(sorted, net->height, sizeof *sorted, by_size);
    uint64_t node = 0;
    for (size_t i = net->height; i-- > 0;)
        node = node * (net->row_totals[i] + 1) + sorted[i];
    return node;
}

/* Extends each path to the node by the column in hand, which has this log probability. */
static void extend(network *net, double log_chance)
{
    const uint32_t total = net->remaining - net->column_totals[net->column];
    const double limit = net->threshold - log_chance - likeliest_completion(net, total);
    size_t counted = 0;
    for (size_t end = net->past_count; counted < end; net->steps++) {
        const size_t middle = (counted + end) / 2;
        if (net->past[middle].log_chance <= limit)
            counted = middle + 1;
        else
            end = middle;
    }
    const double chance = pap_exp(log_chance);
    net->p += counted ? chance * net->past[counted - 1].mass : 0;
    if (net->column + 2 >= net->width || counted == net->past_count)
        return;
    const uint64_t node = node_of(net, net->after);
    for (size_t i = counted; i < net->past_count && net->steps < MOST_STEPS; i++) {
        const double mass = net->past[i].mass - (i ? net->past[i - 1].mass : 0);
        add_path(net, (path){node, net->past[i].log_chance + log_chance, mass * chance});
    }
}

static double log_choose(const network *net, uint32_t n, uint32_t k)
{
    return net->log_factorial[n] - net->log_factorial[k] - net->log_factorial[n - k];
}

/* Deals `wanted` to the rows from `row` on, which have `available`, in every way. */
static void deal(network *net, size_t row, uint32_t wanted, uint32_t available, double log_chance)
{
    if (row == net->height) {
        extend(net, log_chance);
        return;
    }
    const uint32_t has = net->left[row], later = available - has;
    for (uint32_t x = wanted > later ? wanted - later : 0;
         x <= has && x <= wanted && net->steps++ < MOST_STEPS; x++) {
        net->after[row] = has - x;
        deal(net, row + 1, wanted - x, later, log_chance + log_choose(net, has, x));
    }
}

static double sum_network(network *net)
{
    paths now = {0};
    add_path(net, (path){node_of(net, net->row_totals), 0, 1});
    for (; net->column + 1 < net->width && net->steps < MOST_STEPS; net->column++) {
        const uint32_t size = net->column_totals[net->column];
        free(now.items);
        now = net->next;
        net->next = (paths){0};
        merge(&now);
        for (size_t first = 0, end; first < now.count; first = end) {
            uint64_t node = now.items[first].node;
            for (end = first + 1; end < now.count && now.items[end].node == node; end++)
                now.items[end].mass += now.items[end - 1].mass;
            for (size_t i = 0; i < net->height; node /= net->row_totals[i++] + 1)
                net->left[i] = (uint32_t)(node % (net->row_totals[i] + 1));
            net->past = now.items + first;
            net->past_count = end - first;
            deal(net, 0, size, net->remaining, -log_choose(net, net->remaining, size));
        }
        net->remaining -= size;
    }
    free(now.items);
    free(net->next.items);
    return net->steps < MOST_STEPS ? fmin(net->p, 1) : NAN;
}

/* The tails of the last cell of a table of two by two. */
static void sum_tails(const network *net, const double *arms, const double *outcomes, double last,
                      pap_test_outcome *out)
{
    const uint32_t first = (uint32_t)arms[0], second = (uint32_t)arms[1];
    const uint32_t size = (uint32_t)outcomes[1];
    double less = 0, greater = 0;
    for (uint32_t x = size > first ? size - first : 0; x <= second && x <= size; x++) {
        const double chance =
            pap_exp(log_choose(net, second, x) + log_choose(net, first, size - x) -
                    log_choose(net, first + second, size));
        less += x <= last ? chance : 0;
        greater += x >= last ? chance : 0;
    }
    out->p_less = fmin(less, 1);
    out->p_greater = fmin(greater, 1);
}

static const uint32_t *rising(pap_arena *arena, const double *totals, size_t count)
{
    uint32_t *out = PAP_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)totals[i];
    pap_sort(out, count, sizeof *out, by_size);
    return out;
}

/* By compensated sums, which keep a table of a million rows to about 1e-9. */
static const double *log_factorials(pap_arena *arena, size_t last)
{
    double *table = PAP_NEW(arena, double, last + 1), lost = 0;
    for (size_t n = 2; n <= last; n++) {
        const double term = pap_log((double)n) - lost;
        table[n] = table[n - 1] + term;
        lost = (table[n] - table[n - 1]) - term;
    }
    return table;
}

pap_test_outcome pap_fisher_test(pap_dense counts)
{
    pap_arena arena = {0};
    double *arms = PAP_NEW(&arena, double, counts.rows);
    double *outcomes = PAP_NEW(&arena, double, counts.columns);
    const uint32_t total = (uint32_t)pap_table_margins(counts, arms, outcomes);
    const bool wide = counts.columns >= counts.rows;
    network net = {.height = wide ? counts.rows : counts.columns,
                   .width = wide ? counts.columns : counts.rows,
                   .log_factorial = log_factorials(&arena, total),
                   .remaining = total};
    net.row_totals = rising(&arena, wide ? arms : outcomes, net.height);
    net.column_totals = rising(&arena, wide ? outcomes : arms, net.width);
    double log_chance = -net.log_factorial[total], nodes = 1;
    for (size_t i = 0; i < net.height; i++) {
        log_chance += net.log_factorial[net.row_totals[i]];
        nodes *= net.row_totals[i] + 1;
    }
    for (size_t j = 0; j < net.width; j++)
        log_chance += net.log_factorial[net.column_totals[j]];
    for (size_t cell = 0; cell < counts.rows * counts.columns; cell++)
        log_chance -= net.log_factorial[(size_t)counts.values[cell]];
    net.threshold = log_chance + pap_log1p(AS_LIKELY);

    pap_test_outcome out = pap_test_outcome_none();
    if (net.height >= 2 && net.height <= MOST_ROWS && nodes < 0x1p63) {
        out.statistic = pap_exp(log_chance);
        out.p = sum_network(&net);
    }
    if (net.height == 2 && net.width == 2)
        sum_tails(&net, arms, outcomes, counts.values[3], &out);
    pap_arena_free(&arena);
    return out;
}
