/* The registry's side of the benchmarks. Each mode prints one number.
 *
 *   fill FILE N          logs N plans, four to a key; prints entries a second
 *   signatures N THREADS checks N statements' signatures and nothing else; prints seconds
 *   sqlite FILE N        commits N rows of an entry's size, one at a time; prints rows a second
 *   post PORT ORIGIN N   sends N plans over 64 connections; prints entries a second
 *   get PORT N PATH…     fetches the paths in turn over one connection; prints seconds for each */
#include <arpa/inet.h>
#include <poll.h>
#include <sodium.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/platform/system.h"
#include "base/pool.h"
#include "registry/http/protocol.h"
#include "registry/http/quota.h"
#include "registry/store/parts.h"

enum { CLIENTS = 64, PLANS_OF_A_KEY = 4, BATCH = 20000 };

static pap_error err;

static void insist(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s failed. %s\n", what, err.message);
    exit(1);
}

typedef struct {
    pap_draft draft;
    pap_buffer text, signature;
    pap_submission submission;
    pap_admission admission;
} plan;

typedef struct {
    const char *origin;
    plan *plans;
    size_t count;
} plans;

static void write_plan(const pap_secret_key *key, const char *origin, plan *out)
{
    static const char *const topics[] = {"cash transfers", "deworming",  "job training",
                                         "microcredit",    "class size", "bed nets"};
    const uint32_t draw = randombytes_random();
    const char *text = pap_arena_printf(
        &out->draft.arena,
        "{\"pap\":1,\"title\":\"The effect of %s in district %u\",\"about\":{\"authors\":[\"Ada "
        "N%u\"],\"keywords\":[\"trial\"]},\"data\":{\"id\":\"id\",\"treatment\":\"treat\","
        "\"covariates\":[\"age\",\"education\",\"income\"]},\"design\":{\"type\":\"complete\"},"
        "\"folds\":{\"count\":5},\"hypotheses\":[{\"id\":\"earnings\",\"outcome\":\"earnings\","
        "\"role\":\"primary\",\"alternative\":\"two_sided\",\"estimator\":{\"method\":\"crossfit\","
        "\"learner\":{\"type\":\"lasso\",\"version\":1}}}],\"tests\":[{\"id\":\"primary\",\"rule\":"
        "\"holm\",\"of\":[\"earnings\"],\"alpha\":0.05}]}",
        topics[draw % PAP_COUNT(topics)], draw, draw % 50000);
    out->draft.statement = (pap_statement){.origin = origin, .key = key->public_key};
    pap_draft_add(&out->draft, PAP_HOLDS_PLAN, NULL, text, strlen(text));
    pap_statement_write(&out->draft.statement, &out->text);
    pap_sign(key, out->text.data, out->text.size, "plan", &out->signature);
    out->submission = (pap_submission){out->text.data, out->signature.data, out->draft.files};
}

static void write_plans_of_key(void *context, size_t index)
{
    const plans *all = context;
    pap_secret_key key;
    randombytes_buf(key.public_key.number, sizeof key.public_key.number);
    crypto_sign_keypair(key.public_key.point, key.secret);
    for (size_t i = index * PLANS_OF_A_KEY; i < (index + 1) * PLANS_OF_A_KEY && i < all->count; i++)
        write_plan(&key, all->origin, &all->plans[i]);
}

static plans make_plans(pap_pool *pool, const char *origin, size_t count)
{
    plans all = {origin, pap_alloc(count, sizeof(plan)), count};
    pap_pool_run(pool, count / PLANS_OF_A_KEY + 1, write_plans_of_key, &all);
    return all;
}

static void free_plans(plans *all)
{
    for (size_t i = 0; i < all->count; i++) {
        pap_draft_free(&all->plans[i].draft);
        pap_buffer_free(&all->plans[i].text);
        pap_buffer_free(&all->plans[i].signature);
        pap_admission_free(&all->plans[i].admission);
    }
    free(all->plans);
}

/* As pap_admission_prepare, but without checking the signatures that were just made. */
static void prepare(void *context, size_t index)
{
    plan *own = &((const plans *)context)->plans[index];
    pap_admission *admission = &own->admission;
    const pap_buffer *text = &own->draft.files.items->bytes;
    insist(pap_entry_from_statement(&admission->arena, own->text.data, own->signature.data,
                                    &admission->entry, &err) == PAP_OK,
           "preparing");
    admission->files = &own->draft.files;
    admission->cards = PAP_NEW(&admission->arena, pap_card, 1);
    *admission->cards =
        pap_card_read(&admission->arena, &(pap_content){.data = text->data, .size = text->size});
}

static double fill(pap_pool *pool, const char *path, size_t count)
{
    const double start = pap_steady_seconds();
    pap_registry *store = NULL;
    insist(pap_store_create(path, NULL, &err) == PAP_OK &&
               pap_store_open(path, &store, &err) == PAP_OK,
           "opening");
    insist(pap_store_expect_many(store, &err) == PAP_OK, err.message);
    static pap_admission *batch[BATCH];
    for (size_t done = 0; done < count; done += BATCH) {
        plans all = make_plans(pool, store->key.name, count - done < BATCH ? count - done : BATCH);
        pap_pool_run(pool, all.count, prepare, &all);
        for (size_t i = 0; i < all.count; i++)
            batch[i] = &all.plans[i].admission;
        pap_store_admit(store, batch, all.count);
        for (size_t i = 0; i < all.count; i++)
            insist(batch[i]->status == PAP_OK, batch[i]->error.message);
        free_plans(&all);
    }
    store->methods->close(store);
    return (double)count / (pap_steady_seconds() - start);
}

static void check_signature(void *context, size_t index)
{
    const plan *own = &((const plans *)context)->plans[index];
    insist(pap_signature_holds(&own->draft.statement.key, own->text.data, own->text.size,
                               own->signature.data),
           "a signature");
}

static double signatures(pap_pool *pool, size_t count, size_t threads)
{
    plans all = make_plans(pool, "example.org/pap", count);
    pap_pool *checkers = pap_pool_new(threads);
    const double start = pap_steady_seconds();
    pap_pool_run(checkers, count, check_signature, &all);
    const double seconds = pap_steady_seconds() - start;
    pap_pool_free(checkers);
    free_plans(&all);
    return seconds;
}

static double bare_sqlite(const char *path, size_t count)
{
    sqlite3 *database;
    sqlite3_stmt *insert = NULL;
    insist(!sqlite3_open(path, &database) &&
               !sqlite3_exec(database,
                             "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                             "CREATE TABLE log(leaf BLOB)",
                             NULL, NULL, NULL) &&
               !sqlite3_prepare_v2(database, "INSERT INTO log VALUES(randomblob(700))", -1, &insert,
                                   NULL),
           "SQLite");
    const double start = pap_steady_seconds();
    for (size_t i = 0; i < count; i++)
        insist(sqlite3_step(insert) == SQLITE_DONE && !sqlite3_reset(insert), "an insert");
    const double rate = (double)count / (pap_steady_seconds() - start);
    sqlite3_finalize(insert);
    sqlite3_close(database);
    return rate;
}

static int connect_to(const char *port)
{
    const struct sockaddr_in here = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                     .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int line = socket(AF_INET, SOCK_STREAM, 0);
    insist(connect(line, (const struct sockaddr *)&here, sizeof here) == 0, "connecting");
    return line;
}

static void send_text(int line, const pap_buffer *text)
{
    insist(write(line, text->data, text->size) == (ssize_t)text->size, "sending");
}

/* Reads what has come. Once the answer is whole, checks its status, drops it and returns true. */
static bool receive(int line, pap_buffer *answer, const char *status)
{
    static char bytes[1 << 16];
    const ssize_t got = read(line, bytes, sizeof bytes);
    insist(got > 0, "receiving");
    pap_buffer_add(answer, bytes, (size_t)got);
    const char *body = strstr(answer->data, "\r\n\r\n"),
               *length = strstr(answer->data, "Content-Length:");
    if (!body || !length ||
        answer->size < (size_t)(body + 4 - answer->data) + strtoul(strchr(length, ' '), NULL, 10))
        return false;
    insist(strncmp(answer->data + strlen("HTTP/1.1 "), status, 3) == 0, answer->data);
    pap_buffer_truncate(answer, 0);
    return true;
}

static double post(pap_pool *pool, const char *port, const char *origin, size_t count)
{
    plans all = make_plans(pool, origin, count);
    pap_buffer *requests = pap_alloc(count, sizeof *requests), answers[CLIENTS] = {0};
    for (size_t i = 0; i < count; i++) {
        pap_buffer body = {0};
        pap_submission_write(&all.plans[i].submission, &body);
        pap_buffer_printf(
            &requests[i],
            "POST /v1/entries HTTP/1.1\r\nHost: here\r\nContent-Length: %zu\r\n\r\n%s", body.size,
            body.data);
        pap_buffer_free(&body);
    }
    struct pollfd lines[CLIENTS];
    size_t sent = 0, answered = 0;
    const double start = pap_steady_seconds();
    for (size_t i = 0; i < CLIENTS; i++) {
        lines[i] = (struct pollfd){connect_to(port), POLLIN, 0};
        if (sent < count)
            send_text(lines[i].fd, &requests[sent++]);
    }
    while (answered < count && poll(lines, CLIENTS, -1) > 0)
        for (size_t i = 0; i < CLIENTS; i++)
            if (lines[i].revents && receive(lines[i].fd, &answers[i], "201")) {
                answered++;
                if (sent < count)
                    send_text(lines[i].fd, &requests[sent++]);
            }
    const double rate = (double)answered / (pap_steady_seconds() - start);
    for (size_t i = 0; i < count; i++)
        pap_buffer_free(&requests[i]);
    free(requests);
    free_plans(&all);
    return rate;
}

static double get(const char *port, size_t count, char **paths, size_t path_count)
{
    const int line = connect_to(port);
    pap_buffer request = {0}, answer = {0};
    const double start = pap_steady_seconds();
    for (size_t i = 0; i < count; i++) {
        pap_buffer_truncate(&request, 0);
        pap_buffer_printf(&request, "GET %s HTTP/1.1\r\nHost: here\r\n\r\n", paths[i % path_count]);
        send_text(line, &request);
        while (!receive(line, &answer, "200"))
            continue;
    }
    pap_buffer_free(&request);
    pap_buffer_free(&answer);
    return (pap_steady_seconds() - start) / (double)count;
}

static size_t number(const char *text)
{
    return strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    insist(argc >= 4 && sodium_init() >= 0, "starting");
    pap_pool *pool = pap_pool_new((size_t)sysconf(_SC_NPROCESSORS_ONLN));
    const char *mode = argv[1];
    double figure = -1;
    if (!strcmp(mode, "fill"))
        figure = fill(pool, argv[2], number(argv[3]));
    else if (!strcmp(mode, "signatures"))
        figure = signatures(pool, number(argv[2]), number(argv[3]));
    else if (!strcmp(mode, "sqlite"))
        figure = bare_sqlite(argv[2], number(argv[3]));
    else if (!strcmp(mode, "post") && argc == 5)
        figure = post(pool, argv[2], argv[3], number(argv[4]));
    else if (!strcmp(mode, "get") && argc > 4)
        figure = get(argv[2], number(argv[3]), argv + 4, (size_t)argc - 4);
    insist(figure >= 0, "reading the arguments");
    printf("%.6g\n", figure);
    pap_pool_free(pool);
    return 0;
}
