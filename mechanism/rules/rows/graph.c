/* Gatekeeping by a graph (Bretz, Maurer, Brannath and Posch 2009): each hypothesis holds a share of
 * alpha, and passes it along the graph's edges once it is rejected. */
#include "mechanism/rules/rule.h"

#include <math.h>
#include <string.h>

#include "estimators/numeric/dense.h"

static const pap_option options[] = {
    {"weights", PAP_OPTION_ANY,
     .help = "each hypothesis's share of alpha, in the order of \"of\" or by id; by default equal",
     .schema = "{\"type\": [\"array\", \"object\"], \"items\": {\"type\": \"number\"}, "
               "\"additionalProperties\": {\"type\": \"number\"}}"},
    {"transitions", PAP_OPTION_ANY,
     .help = "for each hypothesis, the shares of its level that others get once it is rejected",
     .fallback = "{}",
     .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"object\", "
               "\"additionalProperties\": {\"type\": \"number\"}}}"},
    {0}};

/* What three thirds, each typed to all its digits, may exceed 1 by. */
static const double ROUNDING = 1e-12;

/* The position of an id in `of`, or the count. */
static size_t position(const pap_family *family, const char *id)
{
    size_t i = 0;
    while (i < family->count && strcmp(pap_family_hypothesis(family, i)->id, id) != 0)
        i++;
    return i;
}

/* Shares by id or by position, with 0 for any that is not named. */
static void read_shares(const pap_family *family, const json_t *shares, double *out)
{
    for (size_t i = 0; i < family->count; i++)
        out[i] = json_number_value(
            json_is_array(shares) ? json_array_get(shares, i)
                                  : json_object_get(shares, pap_family_hypothesis(family, i)->id));
}

static pap_status check_id(const pap_family *family, const char *id, const char *path,
                           pap_error *err)
{
    if (position(family, id) < family->count)
        return PAP_OK;
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                       "%s: \"%s\" is not in this test's \"of\". Use one of %s", path, id,
                       pap_family_names(family));
}

static pap_status check_shares(const pap_family *family, json_t *shares, const char *path,
                               pap_error *err)
{
    double sum = 0;
    void *member = json_object_iter(shares);
    for (size_t i = 0; member || i < json_array_size(shares); i++) {
        const json_t *share = member ? json_object_iter_value(member) : json_array_get(shares, i);
        if (member && check_id(family, json_object_iter_key(member), path, err) != PAP_OK)
            return PAP_EINPUT;
        if (!json_is_number(share) || json_number_value(share) < 0)
            return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                               "%s holds something that is no share. Give numbers from 0 to 1",
                               path);
        sum += json_number_value(share);
        member = json_object_iter_next(shares, member);
    }
    if (sum > 1 + ROUNDING)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s sum to %.10g, which would spend more than alpha. Lower them to a sum "
            "of at most 1",
            path, sum);
    return PAP_OK;
}

static pap_status resolve_weights(const pap_family *family, const char *path, pap_error *err)
{
    json_t *given = json_object_get(family->test->json, "weights");
    if (given && !json_is_object(given) && json_array_size(given) != family->count)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                           "%s must hold %zu numbers, one for each of %s. Or give them by id", path,
                           family->count, pap_family_names(family));
    if (check_shares(family, given, path, err) != PAP_OK)
        return PAP_EINPUT;
    double *weights = PAP_NEW(family->arena, double, family->count), sum = 0;
    read_shares(family, given, weights);
    for (size_t i = 0; i < family->count; i++)
        sum += weights[i] = given ? weights[i] : 1 / (double)family->count;
    if (sum == 0)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s are all 0, so nothing could be rejected. Give the first hypothesis to "
            "be tested a share of alpha",
            path);
    json_object_set_new(family->test->json, "weights", pap_json_numbers(weights, family->count));
    return PAP_OK;
}

static pap_status resolve(const pap_family *family, const char *test_path, pap_error *err)
{
    if (resolve_weights(family, pap_arena_printf(family->arena, "%s.weights", test_path), err) !=
        PAP_OK)
        return PAP_EINPUT;
    const char *path = pap_arena_printf(family->arena, "%s.transitions", test_path), *from;
    json_t *transitions = json_object_get(family->test->json, "transitions"), *edges;
    bool well_formed = json_is_object(transitions);
    json_object_foreach (transitions, from, edges) {
        const char *own = pap_arena_printf(family->arena, "%s.%s", path, from);
        if (check_id(family, from, path, err) != PAP_OK ||
            check_shares(family, edges, own, err) != PAP_OK)
            return PAP_EINPUT;
        if (json_number_value(json_object_get(edges, from)) != 0)
            return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = own),
                               "%s passes its level to itself. Remove that edge", own);
        well_formed &= json_is_object(edges);
    }
    if (!well_formed)
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s must give shares by id, from and to. Write it as {\"a\": {\"b\": 0.5, "
            "\"c\": 0.5}}",
            path);
    return PAP_OK;
}

/* A row of edges for each hypothesis, and a last one for the weights: alpha itself is a node that
 * passes its shares on, so one update serves both. */
static pap_dense graph_of(const pap_family *family)
{
    const pap_dense graph = pap_dense_new(family->arena, family->count + 1, family->count);
    const json_t *transitions = json_object_get(family->test->json, "transitions");
    for (size_t i = 0; i < family->count; i++)
        read_shares(family, json_object_get(transitions, pap_family_hypothesis(family, i)->id),
                    pap_dense_row(graph, i));
    read_shares(family, json_object_get(family->test->json, "weights"),
                pap_dense_row(graph, family->count));
    return graph;
}

/* Sends on what would have reached a rejected hypothesis. What would come back is sent round again.
 */
static void remove_node(pap_dense graph, size_t rejected, const bool *gone)
{
    const size_t count = graph.columns;
    const double *onward = pap_dense_row(graph, rejected);
    for (size_t from = 0; from <= count; from++) {
        double *edges = pap_dense_row(graph, from), sum = 0;
        if (gone[from] || edges[rejected] == 0)
            continue;
        const double leaving = 1 - (from < count ? edges[rejected] * onward[from] : 0);
        for (size_t to = 0; to < count; to++)
            if (!gone[to] && to != from)
                sum += edges[to] =
                    leaving > 0 ? (edges[to] + edges[rejected] * onward[to]) / leaving : 0;

        /* A loop that nearly closes magnifies rounding, which must not add to the level. */
        for (size_t to = 0; sum > 1 && to < count; to++)
            edges[to] /= sum;
    }
}

/* Their algorithm 2: reject in the order of p over weight, as a rising alpha would. */
static void decide(const pap_family *family, pap_decision *out)
{
    const size_t count = family->count;
    const pap_dense graph = graph_of(family);
    const double *weights = pap_dense_row(graph, count);
    bool *gone = PAP_NEW(family->arena, bool, count + 1);
    double level = 0;
    for (size_t step = 0; step < count; step++) {
        size_t next = count;
        double least = INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double needed = weights[i] > 0 ? fmin(family->p[i] / weights[i], 1) : 1;
            if (!gone[i] && needed < least) {
                least = needed;
                next = i;
            }
        }
        out->adjusted_p[next] = level = fmax(level, least);
        gone[next] = true;
        remove_node(graph, next, gone);
    }
    pap_family_reject_each(family, out);
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_valid(family, check, "the chance of any false rejection",
                       "the closure of weighted Bonferroni tests");
}

static const char *describe(const pap_family *family)
{
    const pap_dense graph = graph_of(family);
    pap_buffer text = {0};
    pap_buffer_printf(&text, "Tests %s by a graph, at a family-wise level of %g.",
                      pap_family_names(family), family->alpha);
    for (size_t step = 0; step <= family->count; step++) {
        const double *shares = pap_dense_row(graph, step ? step - 1 : family->count);
        pap_buffer list = {0};
        for (size_t to = 0; to < family->count; to++)
            if (shares[to] > 0)
                pap_buffer_item(&list, ", ", "%.4g%% to %s", 100 * shares[to],
                                pap_family_hypothesis(family, to)->id);
        if (!step)
            pap_buffer_printf(&text, " At first it gives %s.", pap_buffer_text(&list));
        else if (*pap_buffer_text(&list))
            pap_buffer_printf(&text, " Once rejected, %s passes %s.",
                              pap_family_hypothesis(family, step - 1)->id, pap_buffer_text(&list));
        pap_buffer_free(&list);
    }
    const char *sentences = pap_arena_printf(family->arena, "%s", pap_buffer_text(&text));
    pap_buffer_free(&text);
    return sentences;
}

const pap_rule pap_rule_graph = {
    .name = "graph",
    .help = "gatekeeping: each has a share of alpha, and passes it on once it is rejected",
    .options = options,
    .resolve = resolve,
    .decide = decide,
    .prove = prove,
    .describe = describe};
