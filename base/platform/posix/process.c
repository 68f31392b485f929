#include "base/platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/platform/disk.h"
#include "base/platform/posix/bubblewrap.h"
#include "base/platform/posix/descriptors.h"
#include "base/platform/system.h"

#ifdef __APPLE__
extern char **environ;
#endif

struct pap_scratch {
    const char *path;
    pid_t group;  /* of the watcher, the programs and all that they start; 0 before it exists */
    int lifeline; /* closing it sets off the watcher */
    pap_arena arena;
};

/* While any scratch folder exists, a request to stop is only noted. Each folder's owner sees the
 * note and closes it, and the last one obeys the request. */
static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static atomic_int stop_request;
static struct {
    pthread_mutex_t lock;
    size_t folders;
    bool caught[PAP_COUNT(stop_signals)];
} stops = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void note_stop(int signal)
{
    stop_request = signal;
}

static void defer_stops(void)
{
    pthread_mutex_lock(&stops.lock);
    for (size_t i = 0; !stops.folders && i < PAP_COUNT(stop_signals); i++) {
        struct sigaction old;
        stops.caught[i] = sigaction(stop_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL;
        if (stops.caught[i])
            sigaction(stop_signals[i],
                      &(struct sigaction){.sa_handler = note_stop, .sa_flags = SA_RESTART}, NULL);
    }
    stops.folders++;
    pthread_mutex_unlock(&stops.lock);
}

static void allow_stops(void)
{
    pthread_mutex_lock(&stops.lock);
    if (!--stops.folders) {
        for (size_t i = 0; i < PAP_COUNT(stop_signals); i++)
            if (stops.caught[i])
                signal(stop_signals[i], SIG_DFL);
        if (stop_request)
            raise(stop_request);
    }
    pthread_mutex_unlock(&stops.lock);
}

/* Starts a program in a process group; 0 stands for a new one. Gives 0, or an errno. */
static int spawn(const char *const *arguments, const char *const *environment,
                 const posix_spawn_file_actions_t *actions, pid_t group, pid_t *child)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, group);
    const int failure = posix_spawnp(child, arguments[0], actions, &attributes,
                                     (char *const *)arguments, (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    /* Under an emulator the call can return before the child has joined its group. */
    if (!failure)
        (void)setpgid(*child, group ? group : *child);
    return failure;
}

/* The watcher leads the group, and waits on a pipe that only pap holds open. If pap is killed, it
 * ends the group and removes the folder. Gives 0, or an errno. */
static int start_watcher(pap_scratch *scratch)
{
    static const char watch[] = "trap '' TERM HUP; read -r line; kill -s TERM 0; "
                                "command -p rm -rf -- \"$0\" || "
                                "{ command -p sleep 1; command -p rm -rf -- \"$0\"; }; "
                                "kill -s KILL 0";
    int ends[2];
    if (!pap_pipe_open(ends))
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const int failure = spawn((const char *[]){"/bin/sh", "-c", watch, scratch->path, NULL},
                              (const char *[]){NULL}, &actions, 0, &scratch->group);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    scratch->lifeline = ends[1];
    if (failure) {
        close(ends[1]);
        scratch->group = 0;
    }
    return failure;
}

pap_status pap_scratch_open(pap_scratch **out, pap_error *err)
{
    const char *place = pap_setting("TMPDIR") ? pap_setting("TMPDIR") : "/tmp";
    pap_scratch *scratch = pap_alloc(1, sizeof *scratch);
    defer_stops();
    const char *full = pap_arena_adopt(&scratch->arena, pap_path_full(place));
    if (full && !stop_request)
        scratch->path = mkdtemp(pap_arena_printf(&scratch->arena, "%s/pap-XXXXXX", full));
    const int failure = scratch->path ? start_watcher(scratch) : stop_request ? EINTR : errno;
    if (!failure) {
        *out = scratch;
        return PAP_OK;
    }
    pap_scratch_close(scratch);
    return pap_fail_at(err, PAP_ESYSTEM, PAP_AT(.code = "disk", .file = place),
                       "cannot make a private folder in %s: %s. Name another place in TMPDIR",
                       place, strerror(failure));
}

const char *pap_scratch_path(const pap_scratch *scratch)
{
    return scratch->path;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place)
{
    (void)found, (void)kind, (void)place;
    remove(path);
    return 0;
}

void pap_scratch_close(pap_scratch *scratch)
{
    enum { OPEN_FOLDERS = 16, TRIES = 20 };
    if (!scratch)
        return;
    if (scratch->group) {
        kill(-scratch->group, SIGKILL);
        close(scratch->lifeline);
        waitpid(scratch->group, NULL, 0);
    }
    /* A process that is still dying may make one more file. */
    for (int i = 0; scratch->path && i < TRIES && pap_disk_look(scratch->path).kind; i++) {
        pap_sleep(0.001 * i);
        nftw(scratch->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    pap_arena_free(&scratch->arena);
    free(scratch);
    allow_stops();
}

static const char *const *environment_of(pap_scratch *scratch, const char *setting)
{
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    const char **environment = PAP_NEW(&scratch->arena, const char *, count + 3);
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "PAP_", 4) != 0 && strncmp(environ[i], "TMPDIR=", 7) != 0)
            environment[kept++] = environ[i];
    environment[kept] = pap_arena_printf(&scratch->arena, "TMPDIR=%s", scratch->path);
    environment[kept + 1] = setting;
    return environment;
}

static int start(pap_scratch *scratch, const pap_program *program, pid_t *child)
{
    const char *const *arguments = program->arguments;
    const char *file = pap_program_find(&scratch->arena, arguments[0], program->folder);
    if (!file)
        return errno;
    if (program->confinement)
        arguments = pap_bubblewrap(&scratch->arena, program, file, scratch->path);

    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, program->output, flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, program->errors, flags, 0600);
    if (program->folder && !program->confinement)
        posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    const int failure = spawn(arguments, environment_of(scratch, program->setting), &actions,
                              scratch->group, child);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Bubblewrap, like a shell, reports the signal N as the status 128 + N. */
static pap_ending ending_of(int status, bool confined)
{
    enum { SIGNAL_STATUS = 128 };
    if (!WIFEXITED(status))
        return (pap_ending){PAP_PROGRAM_SIGNALLED, WTERMSIG(status)};
    const int code = WEXITSTATUS(status);
    return confined && code > SIGNAL_STATUS && code < SIGNAL_STATUS + NSIG
               ? (pap_ending){PAP_PROGRAM_SIGNALLED, code - SIGNAL_STATUS}
               : (pap_ending){PAP_PROGRAM_EXITED, code};
}

pap_ending pap_program_run(pap_scratch *scratch, const pap_program *program)
{
    pid_t child = 0;
    const int failure = start(scratch, program, &child);
    if (failure)
        return (pap_ending){PAP_PROGRAM_NOT_STARTED, failure};

    const double end = pap_steady_seconds() + program->seconds;
    pap_ending ending = {PAP_PROGRAM_EXITED, 0};
    while (ending.how == PAP_PROGRAM_EXITED) {
        int status = 0;
        if (waitpid(child, &status, WNOHANG) != 0)
            return ending_of(status, program->confinement != PAP_UNCONFINED);
        pap_sleep(0.002);
        if (stop_request)
            ending.how = PAP_PROGRAM_INTERRUPTED;
        else if (pap_steady_seconds() > end)
            ending.how = PAP_PROGRAM_TOO_SLOW;
        else if (pap_disk_look(program->output).size > program->most_bytes ||
                 pap_disk_look(program->errors).size > program->most_bytes)
            ending.how = PAP_PROGRAM_TOO_WORDY;
    }
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return ending;
}

static bool confinement_works;

/* Bubblewrap may be installed and yet forbidden, as in many containers, so it is tried. */
static void try_confinement(void)
{
    pap_scratch *scratch = NULL;
    if (pap_scratch_open(&scratch, &(pap_error){0}) != PAP_OK)
        return;
    const pap_ending ending = pap_program_run(
        scratch, &(pap_program){.arguments = (const char *[]){"/bin/sh", "-c", ":", NULL},
                                .output = "/dev/null",
                                .errors = "/dev/null",
                                .seconds = 60,
                                .confinement = PAP_CONFINED});
    confinement_works = ending.how == PAP_PROGRAM_EXITED && ending.code == 0;
    pap_scratch_close(scratch);
}

bool pap_can_confine(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *wish = pap_setting("PAP_CONFINE");
    if (wish && strcmp(wish, "no") == 0)
        return false;
    pthread_once(&once, try_confinement);
    return confinement_works;
}
