#include "progress.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const double QUICK_WORK = 0.25; /* seconds; anything shorter needs no progress line */

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void add_time(progress *p, const char *stage, double seconds)
{
    size_t i = 0;
    while (i < p->stage_count && strcmp(p->stages[i].name, stage) != 0)
        i++;
    if (i == MOST_STAGES)
        return;
    p->stage_count += i == p->stage_count;
    p->stages[i].name = stage;
    p->stages[i].seconds += seconds;
}

void note_progress(void *user, const vln_progress *report)
{
    progress *p = user;
    double elapsed = seconds_now() - p->start;
    if (report->finished)
        add_time(p, report->stage, report->seconds);
    if (report->finished || !p->visible || elapsed < QUICK_WORK)
        return;
    fprintf(stderr, "\r\033[K%5.1f s  %s", elapsed, report->stage);
    if (report->fraction >= 0)
        fprintf(stderr, " %.0f%%", 100 * report->fraction);
    p->drawn = true;
}

void erase_progress(progress *p)
{
    if (p->drawn)
        fputs("\r\033[K", stderr);
    p->drawn = false;
}

void stop_progress(progress *p)
{
    erase_progress(p);
    p->visible = false;
}

void print_timings(const progress *p, const vln_context *ctx)
{
    for (size_t i = 0; i < p->stage_count; i++)
        fprintf(stderr, "%-10s %9.3f s\n", p->stages[i].name, p->stages[i].seconds);
    fprintf(stderr, "%-10s %9.3f s on %s, with at most %.0f MiB of its memory\n", "total",
            seconds_now() - p->start, vln_device(ctx)->id,
            (double)vln_peak_memory(ctx) / (1 << 20));
}
