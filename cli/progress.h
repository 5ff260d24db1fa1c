/* The progress line, and the times of the stages, on standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <valence/valence.h>

enum { MOST_STAGES = 16 };

typedef struct progress {
    bool visible, drawn;
    double start;
    size_t stage_count;
    struct {
        const char *name;
        double seconds;
    } stages[MOST_STAGES];
} progress;

double seconds_now(void);
/* For vln_options.on_progress, with a `progress` as its user. */
void note_progress(void *user, const vln_progress *report);
/* Call it before anything else is printed. */
void erase_progress(progress *p);
/* Erases it for good. */
void stop_progress(progress *p);
void print_timings(const progress *p, const vln_context *ctx);

#endif
