#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "registry/http/quota.h"
#include "registry/http/remote.h"
#include "tests/support/registry.h"

static int dial(const served *server, const char *request)
{
    const struct sockaddr_in here = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)server->port),
                                     .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int line = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(line, (const struct sockaddr *)&here, sizeof here), 0);
    send(line, request, strlen(request), MSG_NOSIGNAL);
    return line;
}

/* All that the server says until it hangs up. */
static const char *hear(int line)
{
    enum { ROOM = 1 << 18 };
    char *text = PAP_NEW(&test_arena, char, ROOM + 1);
    for (ssize_t size = 0, got; (got = read(line, text + size, (size_t)(ROOM - size))) > 0;)
        size += got;
    close(line);
    return text;
}

static const char *ask(const served *server, const char *start, const char *headers,
                       const char *body)
{
    return hear(dial(
        server,
        pap_arena_printf(
            &test_arena,
            "%s HTTP/1.1\r\nHost: here\r\nConnection: close\r\n%sContent-Length: %zu\r\n\r\n%s",
            start, headers, strlen(body), body)));
}

#define assert_code(answer, code) assert_contains(answer, "HTTP/1.1 " #code " ")

static pap_client *client_of(const served *server)
{
    pap_error err;
    pap_registry *registry = NULL;
    pap_client *client = NULL;
    assert_ok(pap_http_open(server->url, &registry, &err), &err);
    assert_ok(pap_client_new(registry, NULL, &client, &err), &err);
    return client;
}

static void links_work_behind_a_proxy_and_files_keep_their_names(void **state)
{
    (void)state;
    answer(0, "PAP_HOME=registrar pap init --origin registry.example.org");
    const served server = start_server("registrar", 0, "");
    answer(0, "pap keygen --no-password");
    write_plan_named("A");
    const char *study = text_at(answer(0, "pap commit A.json --registry %s", server.url), "study");
    const char *page = pap_arena_printf(&test_arena, "GET /study/%s/", study);
    static const char *const sites[][2] = {
        {"", "url = {http://here/study/"},
        {"X-Forwarded-For: 192.0.2.1\r\n", "url = {https://here/study/"},
        {"X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-Host: 127.0.0.1:8417\r\n",
         "url = {https://registry.example.org/study/"},
        {"X-Forwarded-Host: a}b\r\n", "url = {https://registry.example.org/study/"},
        {"X-Forwarded-Host: plans.example:81\r\nX-Forwarded-Proto: http\r\n",
         "url = {http://plans.example:81/study/"}};
    for (size_t i = 0; i < PAP_COUNT(sites); i++)
        assert_contains(ask(&server, page, sites[i][0], ""), sites[i][1]);
    assert_contains(
        ask(&server, pap_arena_printf(&test_arena, "%sversion/1/files/0/plan.json", page), "", ""),
        "Content-Disposition: attachment; filename*=UTF-8''plan.json");
    assert_contains(ask(&server, "GET /feed.xml", "", ""), "application/atom+xml");
    edit_registry("registrar/registry.db", "DROP TABLE studies");
    const char *failure = ask(&server, "GET /", "", "");
    assert_code(failure, 500);
    assert_contains(failure, "text/html");
    assert_contains(ask(&server, "GET /v1/studies", "", ""), "{\"error\":");
    stop_server(server, SIGTERM);
}

static void commands_work_as_they_do_on_a_file(void **state)
{
    (void)state;
    const served server = start_server("registrar", 0, "");
    write_plan_named("Marmalade");
    answer(0, "pap keygen --no-password");
    const char *study =
        text_at(answer(0, "pap commit Marmalade.json --registry %s/", server.url), "study");
    const char *commands[] = {"commit Marmalade.json", "list marmalade", "audit", "log checkpoint",
                              pap_arena_printf(&test_arena, "diff %.8s", study)};
    for (size_t i = 0; i < PAP_COUNT(commands); i++)
        assert_true(json_equal(answer(0, "pap %s --registry %s", commands[i], server.url),
                               answer(0, "pap %s --registry registrar/registry.db", commands[i])));
    answer(0, "PAP_HOME=registrar pap log backup copy.db");
    assert_true(json_equal(answer(0, "pap audit --registry copy.db"),
                           answer(0, "pap audit --registry %s", server.url)));
    assert_string_equal(shell("stat -c %%a copy.db*; od -An -j18 -N1 -tu1 copy.db | xargs").out,
                        "600\n2\n");
    refused("exists", "PAP_HOME=registrar pap log backup registrar/registry.db");
    refused("no study 01234567", "pap show 01234567 --registry %s", server.url);
    refused("not a registry", "pap list --registry %s/elsewhere", server.url);
    refused("address is like", "pap list --registry file:///");
    assert_int_equal(shell("pap serve --listen 127.0.0.1:%d", server.port).status, PAP_ESYSTEM);
    refused("HOST:PORT", "pap serve --listen 8417");
    stop_server(server, SIGTERM);
}

static void every_path_of_the_description_is_served(void **state)
{
    (void)state;
    const served server = start_server("registrar", 0, "");
    pap_client *client = client_of(&server);
    const pap_entry *plan = commit_titled(client, person(1), "<script>");
    const json_t *values =
        json_of("{'study': '%s', 'sha256': '%s', 'level': '0', 'index': '000.p/1'}",
                pap_digest_hex(&plan->id).text, pap_digest_hex(&plan->statement.files->hash).text);
    json_t *paths = json_at(read_json(source_path("docs/openapi.json")), "paths"), *item;
    const char *path;
    assert_int_equal(json_object_size(paths), 8);
    json_object_foreach (paths, path, item) {
        pap_buffer start = {0};
        pap_buffer_puts(&start, json_at(item, "get") ? "GET " : "POST ");
        for (const char *at = path; *at; at++) {
            const size_t length = *at == '{' ? strcspn(at, "}") : 0;
            if (length)
                pap_buffer_puts(&start,
                                json_string_value(json_object_getn(values, at + 1, length - 1)));
            else
                pap_buffer_add(&start, at, 1);
            at += length;
        }
        const char *said = ask(&server, start.data, "", "");
        assert_contains(said, json_at(item, "get") ? "HTTP/1.1 200 " : "HTTP/1.1 400 ");
        assert_contains(said, "Content-Security-Policy: default-src 'none';");
        assert_contains(said, "X-Content-Type-Options: nosniff");
        assert_null(strstr(said, "text/html"));
        pap_buffer_free(&start);
    }
    pap_client_free(client);
    stop_server(server, SIGTERM);
}

static void bad_requests_get_errors_and_harm_nobody(void **state)
{
    (void)state;
    const served server = start_server("registrar", 0, "--max-body 1 --max-seconds 2");
    const int slow =
        dial(&server, "POST /v1/entries HTTP/1.1\r\nHost: here\r\nContent-Length: 9\r\n\r\n{");
    char *deep = memset(PAP_NEW(&test_arena, char, 1 << 21), '[', 60000);
    assert_code(ask(&server, "POST /v1/entries", "", deep), 400);
    assert_code(ask(&server, "POST /v1/entries", "",
                    "{\"statement\":\"{}\",\"signature\":\"\",\"files\":{}}"),
                400);
    assert_code(ask(&server, "DELETE /checkpoint", "", ""), 405);
    assert_code(ask(&server, "GET /v1/studies?limit=-1", "", ""), 400);
    assert_code(ask(&server, "GET /v1/studies?q=%ff%22&%ff", "", ""), 200);
    assert_code(ask(&server, "GET /v1/files/../../registry.db", "", ""), 404);
    assert_code(ask(&server, "GET /tile/7/x999/x999/x999/x999/999", "", ""), 404);
    const char *early = ask(&server, "GET /tile/0/000.p/1", "", "");
    assert_code(early, 404);
    assert_contains(early, "no-store");
    assert_code(
        hear(dial(&server,
                  "POST /v1/entries HTTP/1.1\r\nHost: here\r\nContent-Length: 1048577\r\n\r\n")),
        413);
    memset(deep, ' ', 0x100001);
    assert_code(
        hear(dial(&server, pap_arena_printf(
                               &test_arena,
                               "POST /v1/entries HTTP/1.1\r\nHost: here\r\nConnection: close\r\n"
                               "Transfer-Encoding: chunked\r\n\r\n100001\r\n%s\r\n0\r\n\r\n",
                               deep))),
        413);
    assert_null(strstr(hear(dial(&server, "\x16\x03 nonsense\r\n\r\n")), " 200 "));
    assert_code(ask(&server, "GET /checkpoint", "", ""), 200);
    assert_code(hear(slow), 408);
    stop_server(server, SIGTERM);
}

static void connections_are_limited_for_each_address_and_in_all(void **state)
{
    (void)state;
    const served server =
        start_server("registrar", 0, "--max-connections 6 --max-address-connections 1");
    int held[6];
    for (int i = 0; i < 6; i++) {
        char word[64];
        held[i] = dial(
            &server,
            pap_arena_printf(
                &test_arena,
                "POST /v1/entries HTTP/1.1\r\nHost: here\r\nX-Forwarded-For: 2001:db8:%d::1\r\n"
                "Expect: 100-continue\r\nContent-Length: 9\r\n\r\n",
                i));
        assert_true(read(held[i], word, sizeof word) > 0);
        if (i > 0)
            continue;
        assert_code(
            ask(&server, "GET /checkpoint", "X-Forwarded-For: 192.0.2.1, 2001:db8:0::2\r\n", ""),
            429);
        assert_code(ask(&server, "GET /checkpoint", "X-Forwarded-For: 192.0.2.1\r\n", ""), 200);
    }
    const char *full = ask(&server, "GET /checkpoint", "", "");
    assert_code(full, 429);
    assert_contains(full, "Retry-After: 1");
    for (int i = 0; i < 6; i++)
        close(held[i]);
    answer(0, "pap log checkpoint --registry %s", server.url);
    stop_server(server, SIGTERM);
}

static void entries_are_limited_but_repeats_are_free(void **state)
{
    (void)state;
    const served server =
        start_server("registrar", 0, "--max-key-entries 2 --max-address-entries 3 --max-body 1");
    static const struct {
        const char *key, *plan, *refusal;
    } steps[] = {{"k", "a", NULL},
                 {"k", "a", NULL},
                 {"k", "b", NULL},
                 {"k", "c", "one key may add 2"},
                 {"k", "a", NULL},
                 {"j", "a", NULL},
                 {"j", "b", "one address may add 3"}};
    shell("pap keygen --no-password -o k; pap keygen --no-password -o j");
    for (size_t i = 0; i < PAP_COUNT(steps); i++) {
        write_plan_named(steps[i].plan);
        const outcome done = shell("pap commit %s.json --key %s --registry %s", steps[i].plan,
                                   steps[i].key, server.url);
        assert_int_equal(done.status, steps[i].refusal ? PAP_ESYSTEM : PAP_OK);
        assert_contains(done.err, steps[i].refusal ? steps[i].refusal : "");
    }
    shell("head -c 2000000 /dev/zero > big.pdf; sed -i '1a \"documents\": [\"big.pdf\"],' c.json");
    refused("limit of 1 MiB", "pap commit c.json --key j --registry %s", server.url);
    assert_int_equal(number_at(answer(0, "pap audit --registry %s", server.url), "entries"), 3);
    stop_server(server, SIGTERM);
}

static void an_allowance_refills_evenly(void **state)
{
    (void)state;
    pap_quota *quota = pap_quota_new(4);
    for (int i = 0; i < 4; i++)
        assert_near(pap_quota_take(quota, "a", 1, 1, 50), 0, 0);
    assert_near(pap_quota_take(quota, "a", 1, 1, 50), 900, 1e-9);
    assert_near(pap_quota_take(quota, "b", 1, 1, 50), 0, 0);
    assert_near(pap_quota_take(quota, "a", 1, 1, 950), 0, 0);
    assert_near(pap_quota_take(quota, "a", 1, 1, 1000), 850, 1e-9);
    pap_quota_free(quota);
}

enum { WRITERS = 12, EACH = 15 };

typedef struct {
    pap_client *client;
    const pap_secret_key *key;
    const pap_entry *receipts[EACH];
    pap_status status;
    pap_error err;
} writer;

static _Atomic int acknowledged;

static void *write_plans(void *context)
{
    writer *self = context;
    for (int i = 0; i < EACH && self->status == PAP_OK; i++) {
        pap_draft draft = {0};
        json_t *studies = NULL;
        pap_draft_add(&draft, PAP_HOLDS_PLAN, NULL, &i, sizeof i);
        self->status = pap_client_append(self->client, self->key, NULL, &draft, &self->receipts[i],
                                         &self->err);
        if (self->status == PAP_OK)
            self->status = pap_client_search(self->client, "", 0, 5, &studies, &self->err);
        acknowledged += self->status == PAP_OK ? 1 : WRITERS * EACH;
        json_decref(studies);
        pap_draft_free(&draft);
    }
    return NULL;
}

static void clients_ride_out_kills_and_no_receipt_is_lost(void **state)
{
    (void)state;
    served server = start_server("registrar", 0, "");
    static writer writers[WRITERS];
    pthread_t threads[WRITERS];
    for (unsigned i = 0; i < WRITERS; i++)
        writers[i] = (writer){.client = client_of(&server), .key = person(i)};
    for (size_t i = 0; i < WRITERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_plans, &writers[i]), 0);
    for (int round = 1; round <= 3; round++) {
        while (acknowledged < round * WRITERS * EACH / 4)
            usleep(500);
        stop_server(server, round == 2 ? SIGTERM : SIGKILL);
        server = start_server("registrar", server.port, "");
    }
    for (size_t i = 0; i < WRITERS; i++)
        pthread_join(threads[i], NULL);
    for (writer *one = writers; one < writers + WRITERS; one++) {
        assert_ok(one->status, &one->err);
        for (size_t i = 0; i < EACH; i++) {
            pap_record record = {0};
            assert_ok(pap_client_study(one->client, pap_digest_hex(&one->receipts[i]->id).text,
                                       &record, &one->err),
                      &one->err);
            assert_string_equal(record.study.plan->leaf, one->receipts[i]->leaf);
            pap_record_free(&record);
        }
        pap_client_free(one->client);
    }
    assert_int_equal(number_at(answer(0, "pap audit --registry %s", server.url), "entries"),
                     WRITERS * EACH);
    stop_server(server, SIGTERM);
}

int main(void)
{
    pap_memory_on_exhaustion(abort);
    const struct CMUnitTest tests[] = {
        scratch_test(links_work_behind_a_proxy_and_files_keep_their_names),
        scratch_test(commands_work_as_they_do_on_a_file),
        scratch_test(every_path_of_the_description_is_served),
        scratch_test(bad_requests_get_errors_and_harm_nobody),
        scratch_test(connections_are_limited_for_each_address_and_in_all),
        scratch_test(entries_are_limited_but_repeats_are_free),
        cmocka_unit_test(an_allowance_refills_evenly),
        scratch_test(clients_ride_out_kills_and_no_receipt_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
