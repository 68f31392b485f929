/* pap as a library: a JSON request in, a JSON reply out. The command line is one front end of it,
 * and a page's worker another. docs/api.md describes requests and replies.
 *
 * Calls from several threads take turns. The library neither prints nor exits. */
#ifndef PAP_H
#define PAP_H

#include <stdbool.h>
#include <stddef.h>

/* The `api` of every request and reply. Within a version, keys are only added. */
#define PAP_API_VERSION 1

typedef enum {
    PAP_TEXT_PLAIN,
    PAP_TEXT_BOLD,
    PAP_TEXT_GOOD,
    PAP_TEXT_WARY,
    PAP_TEXT_BAD,
    PAP_TEXT_WARNING /* beside the answer, as on standard error */
} pap_text_style;

/* What a front end lends to a call. Any member may be NULL. Callbacks get `context` first, may be
 * called from any of pap's threads, and must not call pap. */
typedef struct {
    void *context;

    /* The next piece of text for people. Control characters in it have been made visible. */
    void (*text)(void *context, pap_text_style style, const char *text);

    /* The total can grow. A total of 0 means that the work is over. */
    void (*progress)(void *context, size_t done, size_t total);

    /* Asks before a step that cannot be taken back. Without it nothing is asked. */
    bool (*confirm)(void *context, const char *question);

    /* Writes a password and its NUL, or gives false if there is none. */
    bool (*password)(void *context, const char *prompt, char *out, size_t capacity);
    bool retypes_password; /* a new one is typed unseen, and so is asked for twice */

    /* Files in memory; give all three or none. The paths that `owns` accepts go to the other two,
     * and not to the disk. What `read` gives must last until the call returns. */
    bool (*owns)(void *context, const char *path);
    bool (*read)(void *context, const char *path, const void **bytes, size_t *size);
    bool (*write)(void *context, const char *path, const void *bytes, size_t size);

    /* `serve` is ready, and its call goes on. `result` is JSON, or NULL if text was asked for. */
    void (*ready)(void *context, const char *result);

    /* Memory has run out. It must not return; nothing is half written. Without it, pap aborts. */
    void (*out_of_memory)(void *context);
} pap_host;

/* Carries out one request. Gives the reply, never NULL, which pap_api_free releases. */
char *pap_api_call(const char *request, const pap_host *host);

/* The same with Jansson's values, whose strings, such as paths, then need not be UTF-8. */
struct json_t;
struct json_t *pap_api_call_json(const struct json_t *request, const pap_host *host);

/* As JSON: the versions, and every command with its arguments and options. */
char *pap_api_describe(void);

void pap_api_free(char *text);

#endif
