#include "api/script.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum { QUOTED_BYTES = 800, OUT_BYTES_A_ROW = 1024, OPEN_FOLDERS = 16 };

/* The script's folder, and beside it the files that it is handed. */
typedef struct {
    const pap_script *script;
    const char *root, *folder, *train, *test, *out, *printed;
    pid_t group;  /* of the script and all that it starts */
    int lifeline; /* closing it ends the group */
    pap_arena arena;
} workplace;

static pap_status write_file(const char *path, const pap_buffer *bytes, pap_error *err)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return pap_file_fail("write", path, err);
    const bool written = fwrite(pap_buffer_text(bytes), 1, bytes->size, file) == bytes->size;
    return fclose(file) == 0 && written ? PAP_OK : pap_file_fail("write", path, err);
}

static pap_status place_file(workplace *w, const char *name, pap_error *err)
{
    char *path = pap_arena_printf(&w->arena, "%s/%s", w->folder, name);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    pap_status status = pap_make_folders(path, S_IRWXU, err);
    *slash = '/';
    if (status == PAP_OK)
        status = write_file(path, &pap_plan_file_named(w->script->plan, name)->bytes, err);
    return status != PAP_OK || chmod(path, S_IRWXU) == 0 ? status
                                                         : pap_file_fail("write", path, err);
}

static pap_status furnish(workplace *w, pap_error *err)
{
    w->folder = pap_arena_printf(&w->arena, "%s/script", w->root);
    w->train = pap_arena_printf(&w->arena, "%s/train.csv", w->root);
    w->test = pap_arena_printf(&w->arena, "%s/test.csv", w->root);
    w->out = pap_arena_printf(&w->arena, "%s/out.csv", w->root);
    w->printed = pap_arena_printf(&w->arena, "%s/printed", w->root);
    if (mkdir(w->folder, S_IRWXU) != 0)
        return pap_file_fail("create", w->folder, err);
    const json_t *files = json_object_get(w->script->options, "files");
    pap_status status = write_file(w->train, w->script->train, err);
    if (status == PAP_OK)
        status = write_file(w->test, w->script->test, err);
    for (size_t i = 0; status == PAP_OK && i < json_array_size(files); i++)
        status = place_file(w, json_string_value(json_array_get(files, i)), err);
    return status;
}

static char **arguments_of(workplace *w)
{
    const json_t *command = json_object_get(w->script->options, "command");
    const size_t count = json_array_size(command);
    const char *handed[] = {"../train.csv", "../test.csv", "../out.csv"};
    char **arguments = PAP_NEW(&w->arena, char *, count + PAP_COUNT(handed) + 1);
    for (size_t i = 0; i < count + PAP_COUNT(handed); i++)
        arguments[i] = pap_arena_printf(&w->arena, "%s",
                                        i < count ? json_string_value(json_array_get(command, i))
                                                  : handed[i - count]);
    return arguments;
}

/* The user's environment without pap's own settings, and with a seed that R and NumPy accept. */
static char **environment_of(workplace *w)
{
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **environment = PAP_NEW(&w->arena, char *, count + 2);
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "PAP_", 4) != 0)
            environment[kept++] = environ[i];
    uint32_t seed = 0;
    for (size_t i = 0; i < sizeof seed; i++)
        seed = seed << 8 | w->script->seed.bytes[i];
    environment[kept] = pap_arena_printf(&w->arena, "PAP_SEED=%u", seed >> 1);
    return environment;
}

/* Starts a program in a process group; 0 stands for a new one. Gives 0, or an errno. */
static int spawn(char **arguments, char **environment, const posix_spawn_file_actions_t *actions,
                 pid_t group, pid_t *child)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    const int failure =
        posix_spawnp(child, arguments[0], actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    /* Under an emulator the call can return before the child has joined its group. */
    if (!failure)
        (void)setpgid(*child, group ? group : *child);
    return failure;
}

/* The leader waits on a pipe that only pap holds open, and then kills its group. So the script and
 * its children end with pap, whatever ends pap. */
static pap_status open_group(workplace *w, pap_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return pap_file_fail("create", "a pipe for the script", err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    char shell[] = "/bin/sh", flag[] = "-c", watch[] = "read -r line; kill -s KILL 0";
    const int failure =
        spawn((char *[]){shell, flag, watch, NULL}, (char *[]){NULL}, &actions, 0, &w->group);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    w->lifeline = ends[1];
    if (!failure)
        return PAP_OK;
    close(w->lifeline);
    return pap_fail(err, PAP_UNPROVEN, "cannot start %s to watch the script: %s", shell,
                    strerror(failure));
}

static void end_group(const workplace *w)
{
    kill(-w->group, SIGKILL);
    close(w->lifeline);
    waitpid(w->group, NULL, 0);
}

static int start(workplace *w, char **arguments, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, w->printed, O_WRONLY | O_CREAT,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, w->folder);
    const int failure = spawn(arguments, environment_of(w), &actions, w->group, child);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* False if the time ran out first; the script is then ended. */
static bool await(pid_t child, size_t seconds, int *ending)
{
    enum { NAPS_A_SECOND = 200 };
    const struct timespec nap = {0, 1000000000 / NAPS_A_SECOND};
    for (size_t naps = 0; naps < seconds * NAPS_A_SECOND; naps++) {
        if (waitpid(child, ending, WNOHANG) != 0)
            return true;
        nanosleep(&nap, NULL);
    }
    kill(child, SIGKILL);
    waitpid(child, ending, 0);
    return false;
}

/* The end of what the script printed, with nothing in it that a terminal would act on. */
static const char *last_words(workplace *w)
{
    char text[QUOTED_BYTES];
    size_t size = 0;
    FILE *file = fopen(w->printed, "rbe");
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
    return size ? pap_arena_printf(&w->arena, ". It printed:\n%.*s", (int)size, text) : "";
}

static pap_status run(workplace *w, pap_buffer *out, pap_error *err)
{
    const size_t seconds = pap_json_count(w->script->options, "time_limit");
    char **arguments = arguments_of(w);
    pid_t child;
    int ending = 0;
    const int failure = start(w, arguments, &child);
    if (failure)
        return pap_fail(err, PAP_UNPROVEN,
                        "cannot start the script's program \"%s\": %s. Install it, and put it on "
                        "the PATH",
                        arguments[0], strerror(failure));
    if (!await(child, seconds, &ending))
        return pap_fail(err, PAP_UNPROVEN, "the script passed its time_limit of %zu s%s", seconds,
                        last_words(w));
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != 0)
        return pap_fail(err, PAP_UNPROVEN, "the script ended with %s %d%s",
                        WIFEXITED(ending) ? "status" : "signal",
                        WIFEXITED(ending) ? WEXITSTATUS(ending) : WTERMSIG(ending), last_words(w));
    struct stat found;
    if (stat(w->out, &found) != 0 || !S_ISREG(found.st_mode))
        return pap_fail(err, PAP_UNPROVEN, "the script did not write OUT, its last argument%s",
                        last_words(w));
    return pap_file_read(w->out, w->script->test->size * OUT_BYTES_A_ROW, out, err) == PAP_OK
               ? PAP_OK
               : PAP_UNPROVEN;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place)
{
    (void)found, (void)kind, (void)place;
    remove(path);
    return 0;
}

pap_status pap_script_run(const pap_script *script, pap_buffer *out, pap_error *err)
{
    workplace w = {.script = script};
    const char *scratch = getenv("TMPDIR");
    char *root =
        pap_arena_printf(&w.arena, "%s/pap-XXXXXX", scratch && *scratch ? scratch : "/tmp");
    w.root = root;
    pap_status status = mkdtemp(root) ? PAP_OK : pap_file_fail("create", root, err);
    if (status == PAP_OK) {
        status = furnish(&w, err);
        if (status == PAP_OK)
            status = open_group(&w, err);
        if (status == PAP_OK) {
            status = run(&w, out, err);
            end_group(&w);
        }
        nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    pap_arena_free(&w.arena);
    return status;
}
