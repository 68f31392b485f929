#include "base/platform/system.h"

#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/windows/calls.h"

#include <shellapi.h>

/* The arguments and the settings, in UTF-8, for as long as the process lives. */
static pap_arena lasting;
static UINT first_code_page;

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(first_code_page);
}

static void prepare_output(FILE *stream)
{
    DWORD mode;
    _setmode(_fileno(stream), _O_BINARY);
    if (GetConsoleMode(handle_of(stream), &mode))
        SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void pap_system_start(int *count, char ***arguments)
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    if (!wide)
        pap_memory_exhausted();
    *arguments = PAP_NEW(&lasting, char *, (size_t)*count + 1);
    for (int i = 0; i < *count; i++)
        (*arguments)[i] = pap_narrow(&lasting, wide[i]);
    LocalFree((void *)wide);
    pap_isolate_be_sender_if_asked(*count, *arguments);
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    prepare_output(stdout);
    prepare_output(stderr);
    /* Unbuffered, a console would get the bytes of one letter apart. */
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
}

void pap_system_end(int status)
{
    _exit(status);
}

const char *pap_setting(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const wchar_t *wide_name = pap_wide(&lasting, name);
    const DWORD count = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = PAP_NEW(&lasting, wchar_t, count + 1);
    GetEnvironmentVariableW(wide_name, wide, count);
    const char *value = *wide ? pap_narrow(&lasting, wide) : NULL;
    pthread_mutex_unlock(&lock);
    return value;
}

const char *pap_default_home(pap_arena *arena)
{
    const char *named = pap_setting("PAP_HOME"), *data = pap_setting("APPDATA");
    return named ? named : data ? pap_arena_printf(arena, "%s\\pap", data) : NULL;
}

size_t pap_core_count(void)
{
    DWORD_PTR allowed, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed
               ? (size_t)__builtin_popcountll(allowed)
               : 1;
}

double pap_steady_seconds(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void pap_sleep(double seconds)
{
    Sleep((DWORD)(seconds * 1000));
}

int64_t pap_calendar_seconds(void)
{
    return _time64(NULL);
}

bool pap_calendar_date(int64_t seconds, struct tm *out)
{
    static const int64_t before_1970 = 11644473600, ticks_a_second = 10000000; /* since 1601 */
    if (seconds < -before_1970 || seconds > INT64_MAX / ticks_a_second - before_1970)
        return false;
    const uint64_t ticks = (uint64_t)((seconds + before_1970) * ticks_a_second);
    SYSTEMTIME date;
    if (!FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &date))
        return false;
    *out = (struct tm){.tm_year = date.wYear - 1900,
                       .tm_mon = date.wMonth - 1,
                       .tm_mday = date.wDay,
                       .tm_wday = date.wDayOfWeek,
                       .tm_hour = date.wHour,
                       .tm_min = date.wMinute,
                       .tm_sec = date.wSecond};
    return true;
}

/* Gives the pattern after its first letter, ? or [set], if that takes the letter; else NULL. */
static const char *take_letter(const char *pattern, int letter, bool any_case)
{
    const bool set = *pattern == '[';
    bool taken = *pattern == '?';
    const char *at = pattern + set;
    do {
        const bool range = set && at[1] == '-' && at[2] != ']';
        const int low = (unsigned char)*at, high = (unsigned char)at[range ? 2 : 0];
        taken = taken || (letter >= low && letter <= high) ||
                (any_case && tolower(letter) >= tolower(low) && tolower(letter) <= tolower(high));
        at += range ? 3 : 1;
    } while (set && *at != ']');
    return taken ? at + set : NULL;
}

bool pap_name_fits(const char *pattern, const char *name, bool any_case)
{
    const char *after_star = NULL, *starred = NULL;
    while (*name) {
        const char *next = *pattern && *pattern != '*'
                               ? take_letter(pattern, (unsigned char)*name, any_case)
                               : NULL;
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = name;
        } else if (next || after_star) {
            pattern = next ? next : after_star;
            name = next ? name + 1 : ++starred;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

const char *pap_iconv_name(const char *encoding)
{
    return encoding;
}

bool pap_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

char *pap_terminal_secret(const char *prompt)
{
    enum { MOST_UNITS = 1100 };
    static char typed[3 * MOST_UNITS + 1];
    wchar_t wide[MOST_UNITS + 1] = {0};
    HANDLE console = handle_of(stdin);
    DWORD mode, count;
    if (!GetConsoleMode(console, &mode))
        return NULL;
    fputs(prompt, stderr);
    SetConsoleMode(console, mode & ~(DWORD)ENABLE_ECHO_INPUT);
    const bool read = ReadConsoleW(console, wide, MOST_UNITS, &count, NULL);
    SetConsoleMode(console, mode);
    fputs("\n", stderr);
    wide[wcscspn(wide, L"\r\n")] = L'\0';
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, typed, sizeof typed, NULL, NULL);
    SecureZeroMemory(wide, sizeof wide);
    return read ? typed : NULL;
}
