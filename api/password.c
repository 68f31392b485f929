#include "api/password.h"

#include <sodium.h>
#include <string.h>

#include "api/host.h"
#include "base/file.h"
#include "base/platform/system.h"

enum { MAX_PASSWORD_BYTES = 1023 }; /* as in minisign */

static const char *password_file(void)
{
    return pap_setting("PAP_PASSWORD_FILE");
}

static bool is_typed(void)
{
    return !password_file() && pap_host_current()->retypes_password;
}

/* `*given` is false if there was none to be had. */
static pap_status read_password(const char *prompt, pap_buffer *password, bool *given,
                                pap_error *err)
{
    const pap_host *host = pap_host_current();
    char line[MAX_PASSWORD_BYTES + 3] = ""; /* with room for CR, LF and NUL */
    if (password_file()) {
        FILE *stream = pap_file_open(password_file());
        if (!stream)
            return pap_file_fail("open PAP_PASSWORD_FILE,", password_file(), err);
        *given = fgets(line, sizeof line, stream) != NULL;
        fclose(stream);
    } else {
        *given = host->password && host->password(host->context, prompt, line, sizeof line);
    }
    if (*given)
        pap_buffer_add(password, line, strcspn(line, "\r\n"));
    sodium_memzero(line, sizeof line);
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
    if (pap_file_exists(path))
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
