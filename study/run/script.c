#include "study/run/script.h"

#include <string.h>

#include "base/file.h"
#include "base/platform/disk.h"
#include "base/platform/process.h"

enum {
    QUOTED_BYTES = 800,
    OUT_BYTES_A_BYTE = 1024, /* of a learner's TEST */
    OUT_BYTES = 16 << 20,    /* of a model's terms */
    PRINTED_BYTES = 1 << 30
};

/* The script starts in `folder`, and the files that it is handed lie beside that. */
typedef struct {
    const pap_script *script;
    pap_scratch *scratch;
    const char *folder, *out, *printed;
    pap_arena arena;
} script_run;

static const char *in_scratch(script_run *run, const char *name)
{
    return pap_arena_printf(&run->arena, "%s/%s", pap_scratch_path(run->scratch), name);
}

/* Nothing here need survive a crash, so nothing is synced. */
static pap_status place(script_run *run, const char *name, const pap_buffer *bytes, unsigned mode,
                        pap_error *err)
{
    const char *path = in_scratch(run, name);
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        pap_disk_make_folder(
            in_scratch(run, pap_arena_printf(&run->arena, "%.*s", (int)(slash - name), name)),
            0700);
    pap_disk_remove(path);
    FILE *file = pap_disk_create(path, mode);
    if (!file)
        return pap_file_fail("write", path, err);
    const bool written = fwrite(pap_buffer_text(bytes), 1, bytes->size, file) == bytes->size;
    return fclose(file) == 0 && written ? PAP_OK : pap_file_fail("write", path, err);
}

static pap_status furnish(script_run *run, pap_error *err)
{
    const pap_script *script = run->script;
    run->folder = in_scratch(run, "script");
    run->out = in_scratch(run, "out.csv");
    run->printed = in_scratch(run, "printed");
    if (!pap_disk_make_folder(run->folder, 0700))
        return pap_file_fail("create", run->folder, err);

    pap_status status = place(run, script->test ? "train.csv" : "in.csv", script->train, 0600, err);
    if (status == PAP_OK && script->test)
        status = place(run, "test.csv", script->test, 0600, err);
    const json_t *files = json_object_get(script->options, "files");
    for (size_t i = 0; status == PAP_OK && i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        status = place(run, pap_arena_printf(&run->arena, "script/%s", name),
                       &pap_plan_file_named(script->plan, name)->bytes, 0700, err);
    }
    return status;
}

static const char *const *arguments_of(script_run *run)
{
    const json_t *command = json_object_get(run->script->options, "command");
    const char **arguments = PAP_NEW(&run->arena, const char *, json_array_size(command) + 4);
    size_t count = 0;
    for (; count < json_array_size(command); count++)
        arguments[count] = json_string_value(json_array_get(command, count));
    arguments[count++] = run->script->test ? "../train.csv" : "../in.csv";
    if (run->script->test)
        arguments[count++] = "../test.csv";
    arguments[count] = "../out.csv";
    return arguments;
}

/* Of 31 bits, which R, Stata and NumPy all accept. */
static const char *seed_setting(script_run *run)
{
    uint32_t seed = 0;
    for (size_t i = 0; i < sizeof seed; i++)
        seed = seed << 8 | run->script->seed.bytes[i];
    return pap_arena_printf(&run->arena, "PAP_SEED=%u", (unsigned)(seed >> 1));
}

/* A file that the script could have replaced. A link would be followed outside its confinement. */
static bool is_own_file(script_run *run, const char *path)
{
    const char *full = pap_arena_adopt(&run->arena, pap_path_full(path));
    const char *root = pap_scratch_path(run->scratch);
    return full && strncmp(full, root, strlen(root)) == 0 &&
           pap_disk_look(full).kind == PAP_PATH_FILE;
}

/* The end of what the script printed, with nothing in it that a terminal would act on. */
static const char *last_words(script_run *run)
{
    char text[QUOTED_BYTES];
    size_t size = 0;
    FILE *file = is_own_file(run, run->printed) ? pap_disk_read(run->printed) : NULL;
    if (file) {
        fseek(file, -QUOTED_BYTES, SEEK_END);
        size = fread(text, 1, sizeof text, file);
        fclose(file);
    }
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\n' && (text[i] < ' ' || text[i] > '~'))
            text[i] = ' ';
    while (size && text[size - 1] == '\n')
        size--;
    return size ? pap_arena_printf(&run->arena, ". It printed:\n%.*s", (int)size, text) : "";
}

static pap_status judge_ending(script_run *run, const pap_program *program, pap_ending ending,
                               pap_error *err)
{
    const pap_error_fields fields = {.code = "script_failed"};
    switch (ending.how) {
    case PAP_PROGRAM_NOT_STARTED:
        return pap_fail_at(err, PAP_UNPROVEN, fields,
                           "cannot start the script's program \"%s\": %s. Install it, and put it "
                           "on the PATH",
                           program->arguments[0], strerror(ending.code));
    case PAP_PROGRAM_TOO_SLOW:
        return pap_fail_at(err, PAP_UNPROVEN, fields,
                           "the script passed its time_limit of %.0f s%s", program->seconds,
                           last_words(run));
    case PAP_PROGRAM_TOO_WORDY:
        return pap_fail_at(err, PAP_UNPROVEN, fields, "the script printed more than %d GiB%s",
                           PRINTED_BYTES >> 30, last_words(run));
    case PAP_PROGRAM_INTERRUPTED:
        return pap_fail(err, PAP_ESYSTEM, "interrupted");
    case PAP_PROGRAM_EXITED:
    case PAP_PROGRAM_SIGNALLED:
        break;
    }
    if (ending.code)
        return pap_fail_at(
            err, PAP_UNPROVEN, fields, "the script ended with %s %d%s%s",
            ending.how == PAP_PROGRAM_EXITED ? "status" : "signal", ending.code, last_words(run),
            program->confinement ? "\nIt had no network, and saw only its own files and installed "
                                   "software. PAP_SCRIPT_FOLDERS names further folders of software"
                                 : "");
    return is_own_file(run, run->out)
               ? PAP_OK
               : pap_fail_at(err, PAP_UNPROVEN, fields,
                             "the script did not write OUT, its last argument%s", last_words(run));
}

static pap_status execute(script_run *run, pap_confinement confinement, pap_buffer *out,
                          pap_error *err)
{
    const pap_buffer *test = run->script->test;
    const pap_program program = {.arguments = arguments_of(run),
                                 .folder = run->folder,
                                 .setting = seed_setting(run),
                                 .output = run->printed,
                                 .errors = run->printed,
                                 .most_bytes = PRINTED_BYTES,
                                 .seconds =
                                     (double)pap_json_count(run->script->options, "time_limit"),
                                 .confinement = confinement};
    const pap_status status =
        judge_ending(run, &program, pap_program_run(run->scratch, &program), err);
    const size_t limit = !test                                      ? OUT_BYTES
                         : test->size < SIZE_MAX / OUT_BYTES_A_BYTE ? test->size * OUT_BYTES_A_BYTE
                                                                    : SIZE_MAX;
    if (status != PAP_OK)
        return status;
    return pap_file_read(run->out, limit, out, err) == PAP_OK ? PAP_OK : PAP_UNPROVEN;
}

static pap_status run_script(const pap_script *script, pap_confinement wanted, pap_buffer *out,
                             pap_error *err)
{
    script_run run = {.script = script};
    const pap_confinement confinement = pap_can_confine() ? wanted : PAP_UNCONFINED;
    pap_status status = pap_scratch_open(&run.scratch, err);
    if (status == PAP_OK)
        status = furnish(&run, err);
    if (status == PAP_OK)
        status = execute(&run, confinement, out, err);
    pap_scratch_close(run.scratch);
    pap_arena_free(&run.arena);
    return status;
}

pap_status pap_script_run(const pap_script *script, pap_buffer *out, pap_error *err)
{
    return run_script(script, PAP_CONFINED, out, err);
}

pap_status pap_script_run_own(const pap_script *script, pap_buffer *out, pap_error *err)
{
    return run_script(script, PAP_CONFINED_WITH_TEMPORARY, out, err);
}
