#include <sodium.h>
#include <string.h>

#include "base/random.h"
#include "registry/study/wire.h"
#include "tests/support/registry.h"

static void base64_is_that_of_libsodium(void **state)
{
    (void)state;
    static const char letters[] = "AAQQgwZaz09+/====-_ \n\xff";
    pap_random random;
    pap_random_start(&random, &(pap_digest){{1}}, 0);
    pap_buffer bytes = {0}, text = {0};
    size_t accepted = 0;
    for (int round = 0; round < 100000; round++) {
        char given[13] = "";
        unsigned char want[9];
        size_t size;
        const size_t length = pap_random_below(&random, sizeof given);
        for (size_t i = 0; i < length; i++)
            given[i] = letters[pap_random_below(&random, sizeof letters - 1)];
        const bool valid = !strchr(given, '\xff') &&
                           sodium_base642bin(want, sizeof want, given, length, NULL, &size, NULL,
                                             sodium_base64_VARIANT_ORIGINAL) == 0;
        pap_buffer_truncate(&bytes, 0);
        pap_buffer_truncate(&text, 0);
        assert_int_equal(pap_base64_decode(given, length, &bytes), valid);
        if (!valid)
            continue;
        accepted += length > 4;
        assert_true(bytes.size == size && memcmp(pap_buffer_text(&bytes), want, size) == 0);
        pap_base64_encode(want, size, &text);
        assert_string_equal(pap_buffer_text(&text), given);
    }
    assert_true(accepted > 100);
    pap_buffer_free(&bytes);
    pap_buffer_free(&text);
}

static void quoted_text_is_what_jansson_reads(void **state)
{
    (void)state;
    char text[140] = "é€";
    for (char i = 1; i < 127; i++)
        text[4 + i] = i;
    pap_buffer quoted = {0};
    pap_write_quoted("", text, &quoted);
    assert_string_equal(json_string_value(keep(json_loads(quoted.data, JSON_DECODE_ANY, NULL))),
                        text);
    pap_buffer_free(&quoted);
}

/* PAP_OK only for a record that is whole, from this registrar, and has both of its files. */
static pap_status judge(const char *text, size_t size, const pap_verifier_key *key)
{
    pap_error err;
    pap_record record = {0};
    pap_status status = pap_bundle_parse(text, size, "bundle", &record.bundle, &err);
    if (status == PAP_OK)
        status = pap_record_open(&record, key, &err);
    if (status == PAP_OK && record.bundle.files.count != 2)
        status = PAP_UNPROVEN;
    pap_record_free(&record);
    return status;
}

static pap_buffer exported(pap_client *client)
{
    pap_error err;
    pap_draft draft = {0};
    pap_record record = {0};
    const pap_entry *entry = NULL;
    commit_titled(client, person(1), "A sibling");
    pap_draft_add(&draft, PAP_HOLDS_PLAN, NULL, "{}", 2);
    pap_draft_add(&draft, PAP_HOLDS_DOCUMENT, NULL, "prose", 4);
    assert_ok(pap_client_append(client, person(1), NULL, &draft, &entry, &err), &err);
    assert_ok(pap_client_study(client, pap_digest_hex(&entry->id).text, &record, &err), &err);
    for (size_t i = 0; i < 2; i++)
        assert_ok(
            pap_client_file(client, &record, &entry->statement.files[i], &(pap_content){0}, &err),
            &err);
    pap_buffer text = {0};
    pap_bundle_write(&record.bundle, &text);
    pap_record_free(&record);
    pap_draft_free(&draft);
    return text;
}

static void no_changed_byte_or_cut_holds_but_any_layout_does(void **state)
{
    (void)state;
    pap_client *client = open_client("r.db");
    const pap_verifier_key *key = pap_client_key(client);
    pap_buffer text = exported(client), other = {0};
    assert_int_equal(judge(text.data, text.size, key), PAP_OK);
    for (size_t i = 0; i < text.size - 1; i++) {
        assert_int_equal(judge(text.data, i, key), PAP_EINPUT);
        text.data[i] ^= 1;
        assert_int_not_equal(judge(text.data, text.size, key), PAP_OK);
        text.data[i] ^= 1;
    }
    pap_json_write(keep(json_loads(text.data, 0, NULL)), PAP_JSON_INDENTED, &other);
    assert_int_equal(judge(other.data, other.size, key), PAP_OK);

    const char *files = strchr(text.data, '\n');
    pap_buffer_truncate(&other, 0);
    pap_buffer_printf(&other, "%.*s,%s", (int)text.size - 3, text.data, files);
    assert_int_equal(judge(other.data, other.size, key), PAP_EINPUT);
    pap_buffer_free(&other);
    pap_buffer_free(&text);
    pap_client_free(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_is_that_of_libsodium),
        cmocka_unit_test(quoted_text_is_what_jansson_reads),
        scratch_test(no_changed_byte_or_cut_holds_but_any_layout_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
