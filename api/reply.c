#include "api/reply.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "api/pap.h"

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '_';
}

/* The longest of the front end's phrases that starts at `text` and ends with a word, or NULL. */
static const char *phrase_at(json_t *wording, const char *text)
{
    const char *longest = NULL;
    for (void *at = json_object_iter(wording); at; at = json_object_iter_next(wording, at)) {
        const char *phrase = json_object_iter_key(at);
        const size_t length = strlen(phrase);
        if (length > (longest ? strlen(longest) : 0) && strncmp(text, phrase, length) == 0 &&
            !is_in_word(text[length]) && pap_json_text(wording, phrase))
            longest = phrase;
    }
    return longest;
}

static json_t *reworded(const char *text, json_t *wording)
{
    pap_buffer words = {0};
    for (const char *at = text; *at;) {
        const char *phrase = at > text && is_in_word(at[-1]) ? NULL : phrase_at(wording, at);
        if (phrase)
            pap_buffer_puts(&words, pap_json_text(wording, phrase));
        else
            pap_buffer_add(&words, at, 1);
        at += phrase ? strlen(phrase) : 1;
    }
    json_t *string = pap_json_string(pap_buffer_text(&words));
    pap_buffer_free(&words);
    return string;
}

static json_t *if_known(const char *field)
{
    return *field ? pap_json_string(field) : NULL;
}

static json_t *error_json(pap_status status, const pap_error *err, json_t *wording)
{
    static const char *const codes[] = {[PAP_REFUTED] = "refuted",
                                        [PAP_EINPUT] = "bad_input",
                                        [PAP_UNPROVEN] = "unproven",
                                        [PAP_ESYSTEM] = "system"};
    assert(status > PAP_OK && status < PAP_COUNT(codes) && err->hint <= strlen(err->message));
    const bool judged = status == PAP_REFUTED || status == PAP_UNPROVEN;
    return json_pack("{ss* so ss so* so* so* so* so*}", "verdict", judged ? codes[status] : NULL,
                     "error", reworded(err->message, wording), "code",
                     err->code ? err->code : codes[status], "file", if_known(err->file), "row",
                     err->row ? json_integer((json_int_t)err->row) : NULL, "column",
                     if_known(err->column), "path", if_known(err->path), "hint",
                     err->hint ? reworded(err->message + err->hint, wording) : NULL);
}

json_t *pap_reply_json(pap_status status, json_t *answer, const pap_error *err, json_t *wording)
{
    const bool failed = status != PAP_OK && *err->message;
    return json_pack("{si si sO* so*}", "api", PAP_API_VERSION, "status", (int)status, "result",
                     answer, "failure", failed ? error_json(status, err, wording) : NULL);
}
