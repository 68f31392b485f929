/* `pap commit` on a failing machine: a clear answer, and no receipt lost. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/registry.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

static const char *preload;

static int build_faults(void **state)
{
    if (enter_scratch(state) ||
        shell("${CC:-cc} -shared -fPIC -D_GNU_SOURCE %s -o faults.so '%s'",
              SANITIZED ? "-DSANITIZED" : "", source_path("tests/registry/store/faults.c"))
            .status)
        return 1;
    char here[4096];
    preload = pap_arena_printf(&test_arena,
                               "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='%s/faults.so'",
                               getcwd(here, sizeof here));
    return 0;
}

/* Strikes at every `stride`th call in turn, until a commit gets through unharmed. Each commit is
 * embargoed, so that it has a private file to lose. With `fresh` it must also make the registry. */
static void strike_everywhere(const char *fault, int stride, bool fresh)
{
    int failures = 0, commits = 0;
    answer(0, "pap keygen --no-password -o %s", "key");
    if (!fresh)
        answer(0, "pap init");
    for (int at = 1; at == 1 || remove("struck") == 0; at += stride) {
        write_plan_named(pap_arena_printf(&test_arena, "%d", at));
        const char *commit =
            pap_arena_printf(&test_arena, "pap commit %d.json --embargo --key key --json", at);
        const outcome hit = shell("%s %s FAULT=%s FAULT_AT=%d %s; exit $?",
                                  fresh ? "rm -rf home;" : "", preload, fault, at, commit);
        const bool killed = strcmp(fault, "kill") == 0 && hit.status == 128 + SIGKILL;
        if (hit.status != 0 && !killed && !(hit.status == PAP_ESYSTEM && *hit.err && !*hit.out))
            fail_msg("%s at %d: exit %d: %s%s", fault, at, hit.status, hit.out, hit.err);
        failures += hit.status != 0;
        if (*hit.out) {
            const char *study = text_at(keep(json_loads(hit.out, 0, NULL)), "study");
            assert_contains(shell("pap show %s", study).out,
                            pap_arena_printf(&test_arena, "%d", at));
            assert_string_equal(text_at(answer(0, "pap show %s", study), "title"),
                                pap_arena_printf(&test_arena, "%d", at));
        }
        const outcome again = shell("%s %s", preload, commit);
        if (again.status != 0 || (*hit.out && strcmp(hit.out, again.out) != 0))
            fail_msg("after %s at %d: %s%s", fault, at, again.out, again.err);
        commits = fresh ? 1 : commits + 1;
        assert_int_equal(number_at(keep(json_loads(again.out, 0, NULL)), "index"), commits - 1);
    }
    assert_true(failures >= 3);
    assert_int_equal(number_at(answer(0, "pap audit"), "entries"), commits);
}

static void a_kill_at_any_write_loses_nothing(void **state)
{
    (void)state;
    strike_everywhere("kill", 1, false);
}

static void a_kill_never_leaves_half_a_registry(void **state)
{
    (void)state;
    strike_everywhere("kill", 2, true);
}

static void a_full_disk_is_reported(void **state)
{
    (void)state;
    strike_everywhere("full", 1, false);
}

static void a_failed_sync_gives_no_receipt(void **state)
{
    (void)state;
    strike_everywhere("sync", 1, true);
}

static void a_failed_allocation_is_reported(void **state)
{
    (void)state;
    if (SANITIZED)
        skip();
    strike_everywhere("memory", 23, false);
}

static void time_stands_still_while_the_clock_is_behind(void **state)
{
    (void)state;
    write_plan_named("a");
    write_plan_named("b");
    answer(0, "pap keygen --no-password");
    const char *slow = pap_arena_printf(&test_arena, "%s FAULT=clock FAULT_AT=100000000", preload);
    const json_t *first = answer(0, "pap commit a.json"),
                 *second = answer(0, "%s pap commit b.json", slow);
    assert_string_equal(text_at(second, "time"), text_at(first, "time"));
    answer(0, "%s pap show %s", slow, text_at(second, "study"));
    answer(0, "pap audit");
}

static void racing_writers_all_get_in_once(void **state)
{
    (void)state;
    for (int i = 0; i < 12; i++)
        write_plan_named(pap_arena_printf(&test_arena, "%d", i));
    answer(0, "pap keygen --no-password");
    const outcome raced = shell(
        "for plan in *.json *.json; do pap commit $plan --json & done | sort | uniq -d | wc -l");
    assert_string_equal(raced.err, "");
    assert_string_equal(raced.out, "12\n");
    assert_int_equal(number_at(answer(0, "pap audit"), "entries"), 12);
}

static void a_writer_waits_for_the_one_lock(void **state)
{
    (void)state;
    write_plan_named("a");
    answer(0, "pap keygen --no-password");
    answer(0, "pap init");
    assert_int_equal(
        shell("flock home/registry.db-lock timeout 0.3 \"$PAP_BIN\" commit a.json").status, 124);
    assert_int_equal(
        number_at(answer(0, "flock home/registry.db-lock \"$PAP_BIN\" audit"), "entries"), 0);
    answer(0, "pap commit a.json");
}

static void reading_needs_no_room(void **state)
{
    (void)state;
    write_plan_named("a");
    write_plan_named("b");
    answer(0, "pap keygen --no-password");
    const char *full = pap_arena_printf(&test_arena, "%s FAULT=full FAULT_AT=1", preload);
    const char *study = text_at(answer(0, "pap commit a.json"), "study");
    assert_string_equal(text_at(answer(0, "%s pap show %s", full, study), "title"), "a");
    assert_contains(shell("%s pap commit b.json", full).err, "has room");

    /* A writer that is killed before it closes leaves its entry in the write-ahead log alone. */
    const served server = start_server("home", 0, "");
    answer(0, "pap commit b.json --registry %s", server.url);
    stop_server(server, SIGKILL);
    assert_int_equal(shell("test -s home/registry.db-wal && rm home/registry.db-shm").status, 0);
    assert_int_equal(number_at(answer(0, "%s pap audit", full), "entries"), 2);
}

static void a_read_only_home_can_be_read(void **state)
{
    (void)state;
    write_plan_named("a");
    write_plan_named("b");
    answer(0, "pap keygen --no-password");
    const char *study = text_at(answer(0, "pap commit a.json"), "study");
    answer(0, "pap log backup 'home/50%%?#.db'");
    /* Root obeys permissions only without this capability. */
    const char *user = geteuid() ? "" : "setpriv --bounding-set -dac_override";
    const bool obeys = shell("chmod -R a-w home; %s sh -c '! test -w home'", user).status == 0;
    const outcome shown = shell("%s \"$PAP_BIN\" export %s -o bundle.json", user, study),
                  audited = shell("%s \"$PAP_BIN\" audit --registry home/50*", user),
                  written = shell("%s \"$PAP_BIN\" commit b.json", user);
    shell("chmod -R u+w home");
    if (!obeys)
        skip();
    assert_true(shown.status == 0 && audited.status == 0 && written.status == PAP_ESYSTEM);
    assert_contains(audited.err, "checkpoint was not noted");
    assert_contains(written.err, "allowed to write");
}

/* Some pages hold nothing that matters; the rest must be reported, and none may crash. */
static void a_damaged_page_gives_a_clear_answer(void **state)
{
    (void)state;
    pap_client *client = open_client("whole.db");
    for (unsigned i = 0; i < 12; i++)
        commit_titled(client, person(i), pap_arena_printf(&test_arena, "Plan %u", i));
    pap_client_free(client);
    const char *studies = shell("pap list plan --registry whole.db --json").out;
    const json_t *pages =
        keep(json_loads(shell("echo $(($(wc -c <whole.db) / 4096))").out, JSON_DECODE_ANY, NULL));
    for (int page = 0; page < json_integer_value(pages); page++) {
        const outcome done =
            shell("rm -rf home; cp whole.db r.db; yes | dd of=r.db bs=4096 seek=%d "
                  "count=1 conv=notrunc iflag=fullblock 2>/dev/null; pap audit --registry r.db",
                  page);
        if (done.status == 0)
            assert_string_equal(shell("pap list plan --registry r.db --json").out, studies);
        else if (done.status < 0 || done.status > PAP_ESYSTEM || !strstr(done.err, "r.db"))
            fail_msg("page %d: exit %d: %s", page, done.status, done.err);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_kill_at_any_write_loses_nothing),
                                       scratch_test(a_kill_never_leaves_half_a_registry),
                                       scratch_test(a_full_disk_is_reported),
                                       scratch_test(a_failed_sync_gives_no_receipt),
                                       scratch_test(a_failed_allocation_is_reported),
                                       scratch_test(time_stands_still_while_the_clock_is_behind),
                                       scratch_test(racing_writers_all_get_in_once),
                                       scratch_test(a_writer_waits_for_the_one_lock),
                                       scratch_test(reading_needs_no_room),
                                       scratch_test(a_read_only_home_can_be_read),
                                       scratch_test(a_damaged_page_gives_a_clear_answer)};
    return cmocka_run_group_tests(tests, build_faults, NULL);
}
