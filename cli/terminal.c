#include "cli/terminal.h"

#include <sodium.h>
#include <string.h>

#include "base/platform/system.h"

/* The bar is on standard error, if that is a terminal, once the work has taken a second. With
 * PAP_PROGRESS set, lines such as "progress 0.42" take its place, for a program to read. */
static struct {
    pthread_mutex_t lock;
    double next_drawing; /* 0 before the first step */
    bool drawn;
} bar = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool answered;

static void clear_bar(void)
{
    pthread_mutex_lock(&bar.lock);
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
    pthread_mutex_unlock(&bar.lock);
}

static void show_progress(void *context, size_t done, size_t total)
{
    (void)context;
    if (!total) {
        clear_bar();
        return;
    }
    static const char full[] = "==============================";
    const int width = sizeof full - 1;
    const double now = pap_steady_seconds(),
                 share = done < total ? (double)done / (double)total : 1;
    pthread_mutex_lock(&bar.lock);
    if (bar.next_drawing == 0)
        bar.next_drawing = now + 1;
    if (now >= bar.next_drawing) {
        bar.next_drawing = now + 0.1;
        bar.drawn = !pap_setting("PAP_PROGRESS");
        if (bar.drawn)
            fprintf(stderr, "\r[%-*.*s] %3.0f%%", width, (int)(share * width), full, 100 * share);
        else
            fprintf(stderr, "progress %.2f\n", share);
        fflush(stderr);
    }
    pthread_mutex_unlock(&bar.lock);
}

static void show_text(void *context, pap_text_style style, const char *text)
{
    (void)context;
    static const char *const colours[] = {[PAP_TEXT_BOLD] = "\033[1m",
                                          [PAP_TEXT_GOOD] = "\033[1;32m",
                                          [PAP_TEXT_WARY] = "\033[1;33m",
                                          [PAP_TEXT_BAD] = "\033[1;31m"};
    clear_bar();
    if (style == PAP_TEXT_WARNING) {
        fflush(stdout);
        fputs(text, stderr);
    } else if (colours[style] && pap_is_terminal(stdout) && !pap_setting("NO_COLOR")) {
        printf("%s%s\033[0m", colours[style], text);
    } else {
        fputs(text, stdout);
    }
}

static bool confirm(void *context, const char *question)
{
    char reply[64];
    show_text(context, PAP_TEXT_WARNING, question);
    fputs(" [y/N] ", stderr);
    return fgets(reply, sizeof reply, stdin) && (*reply == 'y' || *reply == 'Y');
}

/* Typed unseen or, with no terminal, a line of standard input. */
static bool ask_password(void *context, const char *prompt, char *out, size_t capacity)
{
    (void)context;
    if (!pap_is_terminal(stdin))
        return fgets(out, (int)capacity, stdin) != NULL;
    char *typed = pap_terminal_secret(prompt);
    if (typed) {
        snprintf(out, capacity, "%s", typed);
        sodium_memzero(typed, strlen(typed));
    }
    return typed != NULL;
}

static void show_ready(void *context, const char *result)
{
    (void)context;
    answered = result != NULL;
    if (result)
        puts(result);
    fflush(stdout);
}

void pap_terminal_end_without_memory(void)
{
    fputs("pap: out of memory. Nothing is half written; free some memory and repeat the command.\n",
          stderr);
    pap_system_end(PAP_ESYSTEM);
}

static void end_without_memory(void *context)
{
    (void)context;
    pap_terminal_end_without_memory();
}

pap_host pap_terminal_host(void)
{
    return (pap_host){
        .text = show_text,
        .progress = pap_is_terminal(stderr) || pap_setting("PAP_PROGRESS") ? show_progress : NULL,
        .confirm = pap_is_terminal(stdin) && pap_is_terminal(stderr) ? confirm : NULL,
        .password = ask_password,
        .retypes_password = pap_is_terminal(stdin),
        .ready = show_ready,
        .out_of_memory = end_without_memory};
}

bool pap_terminal_has_answered(void)
{
    return answered;
}
