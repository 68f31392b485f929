/* Text for people, sent to the front end's sink. Control characters in users' text are shown,
 * never obeyed. */
#ifndef PAP_PRINT_H
#define PAP_PRINT_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/memory.h"

/* The answer, and a remark beside it. */
void pap_print(const char *format, ...) PAP_FORMAT(1, 2);
void pap_warn(const char *format, ...) PAP_FORMAT(1, 2);

/* `lead`, then the text folded to the page's width, with further lines indented to match. */
void pap_print_folded(const char *lead, const char *format, ...) PAP_FORMAT(2, 3);

/* The same on a line of which `used` columns are taken. */
void pap_print_folded_after(size_t used, const char *lead, const char *text);

/* Each line of the text, after `lead` and as it is. */
void pap_print_lines(const char *lead, const char *text);

/* The closing line: "Next: …". */
void pap_print_next(const char *format, ...) PAP_FORMAT(1, 2);

typedef enum { PAP_TONE_BOLD, PAP_TONE_GOOD, PAP_TONE_WARY, PAP_TONE_BAD } pap_tone;

/* In colour, where the front end has it. */
void pap_print_toned(pap_tone tone, const char *text);

/* The columns that UTF-8 text takes. */
size_t pap_text_width(const char *text);

/* Whether someone is there to answer; and their answer to a question, "no" by default. */
bool pap_is_interactive(void);
bool pap_confirm(const char *question);

/* `added` more steps lie ahead, and `done` more are done. Thread-safe. */
void pap_progress(size_t added, size_t done);
void pap_progress_clear(void);

/* Where all of the above goes. What a member that is NULL would get is dropped. */
typedef struct {
    void (*print)(const char *text);
    void (*warn)(const char *text);
    void (*print_toned)(pap_tone tone, const char *text);
    void (*progress)(size_t done, size_t total); /* both 0 to clear it */
    bool (*confirm)(const char *question);
} pap_sink;

/* NULL drops everything. Call it while no other thread prints. */
void pap_print_to(const pap_sink *given);

#endif
