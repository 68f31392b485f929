#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "registry/keys/cipher.h"
#include "tests/support/registry.h"

static pap_status know_password(const char *source, pap_buffer *password, pap_error *err)
{
    (void)source, (void)err;
    pap_buffer_puts(password, "correct horse");
    return PAP_OK;
}

static void check_both_ways(const char *password_input)
{
    pap_error err;
    pap_public_key public_key;
    pap_secret_key *key = NULL;
    pap_buffer signature = {0};
    write_text("message", "the plan");
    assert_ok(pap_secret_key_read("k", know_password, &key, &err), &err);
    assert_ok(pap_public_key_read("k.pub", &public_key, &err), &err);
    pap_sign(key, "the plan", 8, "a comment", &signature);
    write_text("ours", signature.data);
    assert_int_equal(shell("minisign -Vqm message -x ours -p k.pub").status, 0);
    assert_int_equal(shell("%s minisign -Sm message -x theirs -s k", password_input).status, 0);
    assert_true(pap_signature_holds(&public_key, "the plan", 8, read_text("theirs")));
    assert_false(pap_signature_holds(&public_key, "the plan!", 9, read_text("theirs")));
    pap_buffer_free(&signature);
    pap_secret_key_free(key);
}

static void minisign_uses_our_key(void **state)
{
    (void)state;
    needs_program("minisign");
    const char *printed = text_at(answer(0, "pap keygen -o k --no-password"), "public_key");
    assert_contains(read_text("k.pub"), printed);
    struct stat about;
    assert_int_equal(stat("k", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0600);
    check_both_ways("");
}

static void we_use_the_key_of_minisign(void **state)
{
    (void)state;
    needs_program("minisign");
    assert_int_equal(shell("minisign -GW -s k -p k.pub").status, 0);
    check_both_ways("");
}

/* Each step takes minisign's 1 GiB of scrypt, so there are as few as will do. */
static void minisign_opens_our_key_with_its_password(void **state)
{
    (void)state;
    needs_program("minisign");
    write_text("password", "correct horse\r\n");
    answer(0, "PAP_PASSWORD_FILE=password pap keygen -o k");
    write_text("message", "the plan");
    assert_int_equal(shell("echo 'correct horse' | minisign -Sm message -s k &&"
                           "minisign -Vqm message -p k.pub")
                         .status,
                     0);
}

/* The key has the seed 00 01 … 1f, under the cheapest scrypt that minisign reads. */
static void a_password_is_needed_and_checked(void **state)
{
    (void)state;
    write_text("k", "untrusted comment: minisign encrypted secret "
                    "key\nRWRTY0IyZGVmZ2hpamtsbW5vcHFyc3R1dnd4eXp7fH1+f4CBgoMAgAAAAAAAAAAAAAEAAAAA+"
                    "H4wZR5wbPAogKzVpB0KSWS3MgQrYgZ0VUf+a+/"
                    "XvCIjY+p+"
                    "3jSTnM7Mhbt9BFtuSbpg2RGM440nA93pQiFGQCyFEyjwybr2ZqwIP4qDi4xQPqPOH4gFwXuC4k0Mn2"
                    "0aN0VtyVecOiQ=\n");
    write_text("k.pub", "untrusted comment: minisign public "
                        "key\nRWR0ZXN0b25seQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4\n");
    check_both_ways("echo 'correct horse' |");
    answer(0, "pap init");
    refused("has a password", "pap key revoke --key k");
    refused("not the password", "echo wrong | pap key revoke --key k");
    assert_string_equal(
        text_at(answer(0, "echo 'correct horse' | pap key revoke --key k"), "revoked"),
        "RWR0ZXN0b25seQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4");
}

static void a_key_is_never_overwritten_or_half_made(void **state)
{
    (void)state;
    refused("--no-password", "pap keygen -o k");
    answer(0, "pap keygen -o k --no-password");
    const char *before = read_text("k");
    refused("never overwritten", "pap keygen -o k --no-password");
    assert_string_equal(read_text("k"), before);
    write_text("other.pub", "precious");
    refused("other.pub exists", "pap keygen -o other --no-password");
    assert_string_equal(shell("ls").out, "k\nk.pub\nother.pub\n");
    refused("not the .pub", "pap key revoke --key k.pub");
}

static void no_changed_byte_of_a_signature_holds(void **state)
{
    (void)state;
    const pap_secret_key *key = person(1);
    pap_buffer signature = {0};
    pap_sign(key, "text", 4, "plan", &signature);
    for (size_t i = strcspn(signature.data, "\n"); i < signature.size; i++) {
        signature.data[i] ^= 1;
        assert_false(pap_signature_holds(&key->public_key, "text", 4, signature.data));
        signature.data[i] ^= 1;
    }
    assert_true(pap_signature_holds(&key->public_key, "text", 4, signature.data));
    assert_false(pap_signature_holds(&person(2)->public_key, "text", 4, signature.data));
    pap_buffer_free(&signature);
}

static pap_status decrypt(const pap_secret_key *key, const char *path, pap_buffer *out)
{
    pap_error err;
    pap_decryptor *decryptor = NULL;
    pap_buffer_truncate(out, 0);
    pap_status status = pap_decryptor_open(key, path, &decryptor, &err);
    for (size_t wanted = 0; status == PAP_OK && out->size == wanted; wanted += 50001)
        status = pap_decryptor_read(decryptor, 50001, out, &err);
    pap_decryptor_free(decryptor);
    return status;
}

static void only_the_recipient_reads_a_whole_file(void **state)
{
    (void)state;
    static char plain[(1 << 21) + 1];
    for (size_t i = 0; i < sizeof plain; i++)
        plain[i] = (char)(i * i >> 7);
    pap_buffer back = {0};
    static const size_t sizes[] = {0, 1, 1 << 16, 1 << 20, sizeof plain};
    for (size_t i = 0; i < PAP_COUNT(sizes); i++) {
        pap_error err;
        pap_output output;
        pap_encryptor *encryptor = NULL;
        assert_ok(pap_output_open("sealed", 0, &output, &err), &err);
        assert_ok(pap_encryptor_new(&person(1)->public_key, output.stream, &encryptor, &err), &err);
        pap_encryptor_write(encryptor, plain, sizes[i] / 3);
        pap_encryptor_write(encryptor, plain + sizes[i] / 3, sizes[i] - sizes[i] / 3);
        pap_encryptor_finish(encryptor);
        assert_ok(pap_output_finish(&output, &err), &err);
        assert_int_equal(decrypt(person(1), "sealed", &back), PAP_OK);
        assert_int_equal(back.size, sizes[i]);
        assert_int_equal(memcmp(pap_buffer_text(&back), plain, sizes[i]), 0);
        assert_int_equal(decrypt(person(2), "sealed", &back), PAP_EINPUT);
        shell("head -c -17 sealed > short; (cat sealed; echo) > long");
        assert_int_equal(decrypt(person(1), "short", &back), PAP_EINPUT);
        assert_int_equal(decrypt(person(1), "long", &back), PAP_EINPUT);
    }
    pap_buffer_free(&back);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(minisign_uses_our_key),
                                       scratch_test(we_use_the_key_of_minisign),
                                       scratch_test(minisign_opens_our_key_with_its_password),
                                       scratch_test(a_password_is_needed_and_checked),
                                       scratch_test(a_key_is_never_overwritten_or_half_made),
                                       scratch_test(no_changed_byte_of_a_signature_holds),
                                       scratch_test(only_the_recipient_reads_a_whole_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
