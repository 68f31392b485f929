#include "api/password.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

enum { MAX_PASSWORD_BYTES = 1023 }; /* as in minisign */

static const char *password_file(void)
{
    const char *path = getenv("PAP_PASSWORD_FILE");
    return path && *path ? path : NULL;
}

static bool is_typed(void)
{
    return !password_file() && isatty(STDIN_FILENO);
}

/* `*given` is false if the input had ended. */
static pap_status read_password(const char *prompt, pap_buffer *password, bool *given,
                                pap_error *err)
{
    char line[MAX_PASSWORD_BYTES + 3];
    FILE *stream = password_file() ? fopen(password_file(), "re") : stdin;
    if (!stream)
        return pap_file_fail("open PAP_PASSWORD_FILE,", password_file(), err);
    char *text = is_typed() ? getpass(prompt) : fgets(line, sizeof line, stream);
    if (stream != stdin)
        fclose(stream);
    *given = text != NULL;
    if (text) {
        pap_buffer_add(password, text, strcspn(text, "\r\n"));
        sodium_memzero(text, strlen(text));
    }
    if (password->size > MAX_PASSWORD_BYTES)
        return pap_fail(err, PAP_EINPUT, "a password may have %d bytes", MAX_PASSWORD_BYTES);
    return PAP_OK;
}

pap_status pap_password_ask(const char *source, pap_buffer *password, pap_error *err)
{
    pap_buffer prompt = {0};
    bool given = false;
    pap_buffer_printf(&prompt, "Password of %s: ", source);
    pap_status status = read_password(prompt.data, password, &given, err);
    if (status == PAP_OK && !given)
        status = pap_fail(err, PAP_EINPUT,
                          "%s has a password. Type it at a terminal, or name a file that holds it "
                          "in PAP_PASSWORD_FILE",
                          source);
    pap_buffer_free(&prompt);
    return status;
}

static pap_status choose(pap_buffer *password, pap_error *err)
{
    pap_buffer again = {0};
    bool given = false;
    pap_status status = read_password("Choose a password for the key: ", password, &given, err);
    if (status == PAP_OK && !password->size)
        status = pap_fail(err, PAP_EINPUT,
                          "no password was given. Type one at a terminal, name a file that holds "
                          "it in PAP_PASSWORD_FILE, or add --no-password");
    if (status == PAP_OK && is_typed()) {
        status = read_password("Type it again: ", &again, &given, err);
        if (status == PAP_OK && strcmp(password->data, pap_buffer_text(&again)) != 0)
            status = pap_fail(err, PAP_EINPUT, "the two passwords differ, so no key was made");
    }
    pap_secret_wipe(&again);
    return status;
}

pap_status pap_key_make(const char *path, bool locked, pap_secret_key **out, pap_error *err)
{
    if (access(path, F_OK) == 0)
        return pap_fail(err, PAP_EINPUT,
                        "%s exists, and a key is never overwritten. Name another file with -o",
                        path);
    pap_buffer password = {0};
    pap_secret_key *key = pap_secret_key_new();
    pap_status status = locked ? choose(&password, err) : PAP_OK;
    if (status == PAP_OK)
        status = pap_secret_key_write(key, password.data, path, err);
    pap_secret_wipe(&password);
    if (status == PAP_OK)
        *out = key;
    else
        pap_secret_key_free(key);
    return status;
}
