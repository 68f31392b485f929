/* What every test includes: cmocka, a scratch folder, and the pap binary run as a user would. */
#ifndef PAP_TEST_SUPPORT_H
#define PAP_TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/json.h"
#include "base/memory.h"

/* Memory that lasts until the test program ends. */
extern pap_arena test_arena;

/* Releases the value when the test program ends, and returns it. */
json_t *keep(json_t *value);

/* JSON written with ' for ", formatted as by printf, and kept. */
json_t *json_of(const char *format, ...);

/* A member by a path such as "hypotheses.0.estimate", or NULL; and the same, which must exist, as
 * a number or a string. */
json_t *json_at(const json_t *value, const char *path);
double number_at(const json_t *value, const char *path);
const char *text_at(const json_t *value, const char *path);

/* A cmocka set-up: moves into a new empty folder, which is removed when the program ends. */
int enter_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup(test, enter_scratch)

/* The path of a file of the checkout, from any folder. */
const char *source_path(const char *path);

void write_text(const char *path, const char *text);
void write_json(const char *path, const json_t *value);
const char *read_text(const char *path);
json_t *read_json(const char *path);

typedef struct {
    int status;
    const char *out, *err;
} outcome;

/* Runs a shell command in the current folder, with no input. In it `pap` is the binary under
 * test, and PAP_HOME is ./home unless the command sets it. */
outcome shell(const char *format, ...) PAP_FORMAT(1, 2);

/* Runs such a command with --json added, insists on its exit status, and returns its object. */
json_t *answer(int status, const char *format, ...) PAP_FORMAT(2, 3);

/* Insists that the command is refused as bad input, with `cause` in its message. */
void refused(const char *cause, const char *format, ...) PAP_FORMAT(2, 3);

/* Skips the rest of the test, aloud, unless the program is on the PATH. */
void needs_program(const char *name);

void check_near(double got, double want, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(pap_status status, const pap_error *err, const char *file, int line);

/* Within an absolute tolerance, and within a relative one. NaN is near nothing. */
#define assert_near(got, want, tolerance) check_near(got, want, tolerance, __FILE__, __LINE__)
#define assert_close(got, want, relative) assert_near(got, want, (relative)*__builtin_fabs(want))
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(status, err) check_ok(status, err, __FILE__, __LINE__)

#endif
