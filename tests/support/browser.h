/* Headless Chromium, driven over a pipe. It can reach files and 127.0.0.1, and nothing else. */
#ifndef PAP_TEST_BROWSER_H
#define PAP_TEST_BROWSER_H

#include "tests/support/support.h"

/* Its profile is made in the current folder. */
void browser_start(void);
void browser_stop(void);

/* Loads a page, or a file of the current folder, at this width and as "screen" or "print". */
void browser_open(const char *address, int width, const char *medium);

/* The value of an expression in the page. */
json_t *browser_ask(const char *expression);

/* The same, which must be a string; and, formatted as by printf, which must be true. */
const char *browser_text(const char *expression);
void browser_insist(const char *format, ...) PAP_FORMAT(1, 2);

/* Opens a report wide, narrow and printed. Each time it must fit, hold the text `shown`, fetch and
 * run nothing, and have a target for each link within it. */
void browser_look_at(const char *address, const char *shown);

/* Runs an expression that leaves the page, such as a click, and waits for the next one. */
void browser_follow(const char *expression);

/* What the browser complained of since the page was opened, such as a breach of its policy. */
const char *browser_complaints(void);

#endif
