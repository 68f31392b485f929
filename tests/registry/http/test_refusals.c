/* What the client makes of a proxy that refuses it, or keeps it waiting. */
#include "tests/support/support.h"

#include <string.h>

static outcome ask_stub(const char *behaviour)
{
    return shell("python3 '%s' %s", source_path("tests/registry/http/stub_server.py"), behaviour);
}

static void a_date_in_the_past_does_not_shorten_the_pause(void **state)
{
    (void)state;
    assert_string_equal(ask_stub("503 'Wed, 21 Oct 2015 07:28:00 GMT' 0").out,
                        "status 4, 6 tries, paused\n");
}

static void a_silent_server_is_mentioned_and_a_forbidding_one_not_asked_again(void **state)
{
    (void)state;
    const outcome told = ask_stub("403 0 4.5");
    assert_string_equal(told.out, "status 4, 1 tries, paused\n");
    assert_contains(told.err, "Waiting for http://127.0.0.1:");
    assert_contains(told.err, "Ask its registrar");
    assert_null(strstr(told.err, "later"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_date_in_the_past_does_not_shorten_the_pause),
        scratch_test(a_silent_server_is_mentioned_and_a_forbidding_one_not_asked_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
