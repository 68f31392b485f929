#include "tests/support/support.h"

#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

pap_arena test_arena;
static json_t *kept;
static char checkout[4096], scratch[4096];
static pid_t owner;

__attribute__((constructor)) static void begin(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/pap-test-XXXXXX", temporary ? temporary : "/tmp");
    if (sodium_init() < 0 || !getcwd(checkout, sizeof checkout) || !mkdtemp(scratch))
        abort();
    gsl_set_error_handler_off();
    owner = getpid();
    kept = json_array();
    unsetenv("PAP_REGISTRY");
    unsetenv("PAP_KEY");
    setenv("no_proxy", "127.0.0.1", 1);
    const char *binary = getenv("PAP_BIN") ? getenv("PAP_BIN") : source_path("build/pap");
    setenv("PATH",
           pap_arena_printf(&test_arena, "%s:%s", pap_path_beside(&test_arena, binary, "."),
                            getenv("PATH")),
           1);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

__attribute__((destructor)) static void end(void)
{
    if (getpid() == owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    json_decref(kept);
    pap_arena_free(&test_arena);
}

static char *adopt(pap_buffer *text)
{
    char *copy = PAP_NEW(&test_arena, char, text->size + 1);
    memcpy(copy, pap_buffer_text(text), text->size);
    pap_buffer_free(text);
    return copy;
}

#define FORMATTED(name, format)                                                                    \
    pap_buffer formatted = {0};                                                                    \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    pap_buffer_vprintf(&formatted, format, args);                                                  \
    va_end(args);                                                                                  \
    (name) = adopt(&formatted)

json_t *keep(json_t *value)
{
    json_array_append_new(kept, value);
    return value;
}

json_t *json_of(const char *format, ...)
{
    char *text;
    FORMATTED(text, format);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *value = json_loads(text, JSON_DECODE_ANY, &error);
    if (!value)
        fail_msg("%s in %s", error.text, text);
    return keep(value);
}

json_t *json_at(const json_t *value, const char *path)
{
    while (value && *path) {
        const size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return (json_t *)value;
}

double number_at(const json_t *value, const char *path)
{
    if (!json_is_number(json_at(value, path)))
        fail_msg("no number at %s in %.2000s", path, json_dumps(value, JSON_ENCODE_ANY));
    return json_number_value(json_at(value, path));
}

const char *text_at(const json_t *value, const char *path)
{
    if (!json_is_string(json_at(value, path)))
        fail_msg("no text at %s in %.2000s", path, json_dumps(value, JSON_ENCODE_ANY));
    return json_string_value(json_at(value, path));
}

int enter_scratch(void **state)
{
    (void)state;
    const char *folder = mkdtemp(pap_arena_printf(&test_arena, "%s/XXXXXX", scratch));
    return !folder || chdir(folder);
}

const char *source_path(const char *path)
{
    return pap_arena_printf(&test_arena, "%s/%s", checkout, path);
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fail_msg("cannot write %s", path);
}

void write_json(const char *path, const json_t *value)
{
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_INDENTED, &text);
    write_text(path, adopt(&text));
}

json_t *read_json(const char *path)
{
    json_t *value = NULL;
    pap_error err;
    assert_ok(pap_json_read(path, 1 << 20, &value, &err), &err);
    return keep(value);
}

const char *read_text(const char *path)
{
    pap_buffer text = {0};
    pap_error err;
    assert_ok(pap_file_read(path, 1 << 30, &text, &err), &err);
    return adopt(&text);
}

outcome shell(const char *format, ...)
{
    const char *command;
    FORMATTED(command, format);
    const int status = system(pap_arena_printf(
        &test_arena, "export PAP_HOME=\"$PWD/home\"; (%s\n) </dev/null >'%s/out' 2>'%s/err'",
        command, scratch, scratch));
    const char *out = pap_arena_printf(&test_arena, "%s/out", scratch);
    const char *err = pap_arena_printf(&test_arena, "%s/err", scratch);
    const outcome done = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(out),
                          read_text(err)};
    /* A process left in the background must not write into the next command's output. */
    remove(out);
    remove(err);
    return done;
}

static outcome insist(int status, const char *command)
{
    const outcome done = shell("%s", command);
    if (done.status != status) {
        fprintf(stderr, "%s%.4000s\n", done.err, done.out);
        fail_msg("%s: exit %d, not %d", command, done.status, status);
    }
    return done;
}

json_t *answer(int status, const char *format, ...)
{
    const char *command;
    FORMATTED(command, format);
    const outcome done = insist(status, pap_arena_printf(&test_arena, "%s --json", command));
    json_t *object = json_loads(done.out, 0, NULL);
    if (!json_is_object(object))
        fail_msg("%s printed no object: %s", command, done.out);
    return keep(object);
}

void refused(const char *cause, const char *format, ...)
{
    const char *command;
    FORMATTED(command, format);
    assert_contains(insist(PAP_EINPUT, command).err, cause);
}

void needs_program(const char *name)
{
    if (shell("command -v %s", name).status == 0)
        return;
    print_message("%s is not installed\n", name);
    skip();
}

void check_near(double got, double want, double tolerance, const char *file, int line)
{
    if (got == want || fabs(got - want) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", got, tolerance, want);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    fprintf(stderr, "\"%s\" is not in: %.4000s\n", part, text ? text : "(nothing)");
    _fail(file, line);
}

void check_ok(pap_status status, const pap_error *err, const char *file, int line)
{
    if (status == PAP_OK)
        return;
    print_error("status %d: %s\n", status, err->message);
    _fail(file, line);
}
