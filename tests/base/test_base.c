#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/number.h"
#include "base/pool.h"
#include "base/random.h"

static void a_digest_has_one_spelling(void **state)
{
    (void)state;
    const pap_digest digest = pap_sha256("abc", 3);
    pap_hex hex = pap_digest_hex(&digest);
    pap_digest read;
    assert_string_equal(hex.text,
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_true(pap_digest_parse(hex.text, &read) && pap_digest_equal(&read, &digest));
    hex.text[0] = 'B';
    assert_false(pap_digest_parse(hex.text, &read));
    assert_false(pap_digest_parse("ba78", &read));
}

static void base64_has_one_spelling(void **state)
{
    (void)state;
    pap_buffer out = {0};
    assert_true(pap_base64_decode("Zm8=", 4, &out));
    assert_string_equal(out.data, "fo");
    static const char *const others[] = {"Zm9=", "Zm8", "Zm8=\n", "Zm8==", "Z m8="};
    for (size_t i = 0; i < PAP_COUNT(others); i++)
        assert_false(pap_base64_decode(others[i], strlen(others[i]), &out));
    pap_buffer_free(&out);
}

/* The first words of ChaCha20 under a key and nonce of zeros: RFC 8439, appendix A.1. */
static void streams_are_chacha20(void **state)
{
    (void)state;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    assert_int_equal(pap_random_word(&random), 0xade0b876);
    assert_int_equal(pap_random_word(&random), 0x903df1a0);
}

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    assert_string_equal(pap_number_text(0.1).text, "0.1");
    for (int64_t digits = 1; digits < 1000000000000000; digits += digits / 7 + 1)
        for (int power = -22; power < 4; power++) {
            char text[40];
            snprintf(text, sizeof text, "%s%llde%d", digits % 3 ? "" : "-", (long long)digits,
                     power);
            const double value = strtod(text, NULL);
            snprintf(text, sizeof text, "%.15g", value);
            assert_string_equal(pap_number_text(value).text, text);
        }
    assert_string_equal(pap_number_text(1e6).text, "1000000");
    pap_random random;
    pap_random_start(&random, &(pap_digest){{1}}, 0);
    for (int i = 0; i < 2000; i++) {
        const double value = (pap_random_uniform(&random) - 0.5) / pap_random_uniform(&random);
        pap_buffer text = {0};
        pap_json_write(keep(json_real(value)), PAP_JSON_COMPACT, &text);
        assert_true(strtod(text.data, NULL) == value);
        assert_true(strtod(pap_number_text(value).text, NULL) == value);
        pap_buffer_free(&text);
    }
}

static void a_file_appears_whole_or_not_at_all(void **state)
{
    (void)state;
    pap_error err;
    pap_output output;
    write_text("a.txt", "old");
    assert_ok(pap_output_open("a.txt", PAP_FILE_PLAIN, &output, &err), &err);
    fputs("new", output.stream);
    fflush(output.stream);
    pap_output_discard(&output);
    assert_int_equal(pap_file_write("a.txt", "new", 3, PAP_FILE_NEW, &err), PAP_EINPUT);
    assert_string_equal(read_text("a.txt"), "old");
    assert_string_equal(shell("ls -A").out, "a.txt\n");

    struct stat about;
    assert_ok(pap_file_write("key", "k", 1, PAP_FILE_PRIVATE, &err), &err);
    assert_int_equal(stat("key", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0600);
}

static void a_file_past_the_limit_is_not_read(void **state)
{
    (void)state;
    pap_buffer bytes = {0};
    pap_error err;
    write_text("five.txt", "12345");
    assert_int_equal(pap_file_read("five.txt", 4, &bytes, &err), PAP_EINPUT);
    assert_int_equal(pap_file_read(".", 1 << 20, &bytes, &err), PAP_EINPUT);
    assert_int_equal(pap_file_read("/dev/zero", 1 << 20, &bytes, &err), PAP_EINPUT);
    pap_buffer_free(&bytes);
}

enum { SIDE = 40 };
typedef struct {
    pap_pool *pool;
    int counts[SIDE][SIDE];
} square;

static void count_cell(void *row, size_t column)
{
    ((int *)row)[column]++;
}

static pap_status count_row(void *context, size_t row, pap_error *err)
{
    square *job = context;
    pap_pool_run(job->pool, SIDE, count_cell, job->counts[row]);
    return row >= 30 ? pap_fail(err, PAP_EINPUT, "row %zu", row) : PAP_OK;
}

static void nested_tasks_run_once_and_the_first_failure_wins(void **state)
{
    (void)state;
    for (size_t threads = 1; threads <= 8; threads++) {
        square job = {.pool = pap_pool_new(threads)};
        pap_error err;
        assert_int_equal(pap_pool_try(job.pool, SIDE, count_row, &job, &err), PAP_EINPUT);
        assert_string_equal(err.message, "row 30");
        for (size_t row = 0; row <= 30; row++)
            for (size_t column = 0; column < SIDE; column++)
                assert_int_equal(job.counts[row][column], 1);
        pap_pool_free(job.pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_digest_has_one_spelling),
        cmocka_unit_test(base64_has_one_spelling),
        cmocka_unit_test(streams_are_chacha20),
        cmocka_unit_test(numbers_read_back_exactly),
        scratch_test(a_file_appears_whole_or_not_at_all),
        scratch_test(a_file_past_the_limit_is_not_read),
        cmocka_unit_test(nested_tasks_run_once_and_the_first_failure_wins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
