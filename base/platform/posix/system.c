#include "base/platform/system.h"

#include <fnmatch.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

void pap_system_start(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    signal(SIGXFSZ, SIG_IGN);
}

void pap_system_end(int status)
{
    _exit(status);
}

const char *pap_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *pap_default_home(pap_arena *arena)
{
    const char *named = pap_setting("PAP_HOME"), *data = pap_setting("XDG_DATA_HOME"),
               *user = pap_setting("HOME");
    if (named)
        return named;
    if (data)
        return pap_arena_printf(arena, "%s/pap", data);
    return user ? pap_arena_printf(arena, "%s/.local/share/pap", user) : NULL;
}

size_t pap_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
#else
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (size_t)cores : 1;
#endif
}

double pap_steady_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static struct timespec timespec_of(double seconds)
{
    const time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

void pap_sleep(double seconds)
{
    const struct timespec pause = timespec_of(seconds);
    nanosleep(&pause, NULL);
}

bool pap_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double until)
{
#ifdef __GLIBC__
    const struct timespec end = timespec_of(until);
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &end) == 0;
#else
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end =
        timespec_of((double)end.tv_sec + 1e-9 * (double)end.tv_nsec + until - pap_steady_seconds());
    return pthread_cond_timedwait(condition, lock, &end) == 0;
#endif
}

int64_t pap_calendar_seconds(void)
{
    return (int64_t)time(NULL);
}

bool pap_calendar_date(int64_t seconds, struct tm *out)
{
    const time_t moment = (time_t)seconds;
    return moment == seconds && gmtime_r(&moment, out);
}

bool pap_name_fits(const char *pattern, const char *name, bool any_case)
{
    return fnmatch(pattern, name, any_case ? FNM_CASEFOLD : 0) == 0;
}

const char *pap_iconv_name(const char *encoding)
{
#if !defined __GLIBC__ && !defined __APPLE__ /* musl, which the browser's build has too */
    static const char *const names[][2] = {
        {"CP936", "GBK"}, {"CP874", "ISO-8859-11"}, {"WINDOWS-874", "ISO-8859-11"}};
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        if (strcasecmp(encoding, names[i][0]) == 0)
            return names[i][1];
#endif
    return encoding;
}

bool pap_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

char *pap_terminal_secret(const char *prompt)
{
#ifdef __EMSCRIPTEN__
    (void)prompt;
    return NULL;
#else
    return getpass(prompt);
#endif
}
