#include "registry/study/trust.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

void pap_trust_add(pap_trust *trust, const pap_verifier_key *key, pap_trust_level level)
{
    trust->items = pap_resize(trust->items, trust->count + 1, sizeof *trust->items);
    trust->items[trust->count++] = (struct pap_trusted){*key, level};
}

/* A key a line; empty lines, and those that start with #, are skipped. */
static pap_status vouch_for_lines(pap_trust *trust, char *text, const char *path, pap_error *err)
{
    const size_t before = trust->count;
    text += pap_mark_size(text, strlen(text));
    for (size_t number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line += strspn(line, " \t");
        line[strcspn(line, " \t\r")] = '\0';
        pap_verifier_key key;
        if (pap_verifier_key_parse(line, &key))
            pap_trust_add(trust, &key, PAP_TRUST_VOUCHED);
        else if (*line && *line != '#')
            return pap_fail(err, PAP_EINPUT,
                            "%s, line %zu: not a registry's key. Write one NAME+ID+KEY a line, as "
                            "`pap init` prints it",
                            path, number);
    }
    return trust->count > before ? PAP_OK
                                 : pap_fail(err, PAP_EINPUT, "%s holds no registry's key", path);
}

pap_status pap_trust_vouch(pap_trust *trust, const char *given, pap_error *err)
{
    pap_verifier_key key;
    if (pap_verifier_key_parse(given, &key)) {
        pap_trust_add(trust, &key, PAP_TRUST_VOUCHED);
        return PAP_OK;
    }
    if (!pap_file_exists(given))
        return pap_fail(err, PAP_EINPUT,
                        "%s is neither a registry's key nor a file of them. Copy the whole of "
                        "NAME+ID+KEY from the registrar",
                        given);
    pap_buffer file = {0};
    pap_status status = pap_file_read(given, 1 << 20, &file, err);
    pap_buffer_puts(&file, "\n");
    if (status == PAP_OK)
        status = vouch_for_lines(trust, file.data, given, err);
    pap_buffer_free(&file);
    return status;
}

void pap_trust_free(pap_trust *trust)
{
    free(trust->items);
    *trust = (pap_trust){0};
}

pap_trust_level pap_trust_judge(const pap_trust *trust, const pap_verifier_key *key,
                                pap_check *check)
{
    pap_trust_level level = PAP_TRUST_NONE, rival = PAP_TRUST_NONE;
    for (size_t i = 0; i < trust->count; i++) {
        const struct pap_trusted *item = &trust->items[i];
        pap_trust_level *highest = pap_verifier_key_equal(&item->key, key) ? &level : &rival;
        if (strcmp(item->key.name, key->name) == 0 && item->level > *highest)
            *highest = item->level;
    }
    if (rival > level) {
        pap_check_say(check, PAP_CHECK_FAIL,
                      "The record claims to come from %s, but is signed by another key than the "
                      "one you hold under that name.",
                      key->name);
        return PAP_TRUST_NONE;
    }
    if (level == PAP_TRUST_VOUCHED)
        pap_check_say(check, PAP_CHECK_PASS,
                      "The registry is %s. By trusting its key, you vouch that its registrar is "
                      "not the researcher.",
                      key->name);
    else if (level == PAP_TRUST_OWN)
        pap_check_say(check, PAP_CHECK_PASS,
                      "The registry is %s, which you use yourself. Only --trust vouches that its "
                      "registrar is not the researcher.",
                      key->name);
    else
        pap_check_say(check, PAP_CHECK_UNPROVEN,
                      "The key of the registry %s came with the bundle, and anyone can make one. "
                      "Get it from the registrar, and give it with --trust.",
                      key->name);
    return level;
}
