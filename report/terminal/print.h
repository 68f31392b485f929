/* Text for people. Control characters in users' text are shown, never obeyed. */
#ifndef PAP_PRINT_H
#define PAP_PRINT_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/memory.h"

/* To stdout, and to stderr. */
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

/* In colour, if stdout is a terminal and NO_COLOR is unset. */
void pap_print_toned(pap_tone tone, const char *text);

/* The columns that UTF-8 text takes. */
size_t pap_text_width(const char *text);

/* Whether someone is there to answer; and their answer to a question, "no" by default. */
bool pap_is_interactive(void);
bool pap_confirm(const char *question);

/* A bar on stderr, on a terminal and once the job has taken a second: `added` more steps lie
 * ahead, and `done` more are done. Thread-safe. Any printing clears it. */
void pap_progress(size_t added, size_t done);
void pap_progress_clear(void);

#endif
