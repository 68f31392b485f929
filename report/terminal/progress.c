/* The progress bar. */
#include "report/terminal/print.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    size_t total, done;
    double next_drawing; /* 0 before the first step */
    bool hidden, drawn;
} bar = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void draw(void)
{
    static const char full[] = "==============================";
    const int width = sizeof full - 1;
    const double share = bar.done < bar.total ? (double)bar.done / (double)bar.total : 1;
    fprintf(stderr, "\r[%-*.*s] %3.0f%%", width, (int)(share * width), full, 100 * share);
    bar.drawn = true;
}

void pap_progress(size_t added, size_t done)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    pthread_mutex_lock(&bar.lock);
    if (bar.next_drawing == 0) {
        bar.next_drawing = now + 1;
        bar.hidden = !isatty(STDERR_FILENO);
    }
    bar.total += added;
    bar.done += done;
    if (!bar.hidden && now >= bar.next_drawing) {
        bar.next_drawing = now + 0.1;
        draw();
    }
    pthread_mutex_unlock(&bar.lock);
}

void pap_progress_clear(void)
{
    pthread_mutex_lock(&bar.lock);
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
    pthread_mutex_unlock(&bar.lock);
}
