#include "session.h"

#include "terminal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SUGGESTIONS = 5, MESSAGE_BYTES = 2048 };

/* Messages quote words and the names of files, which may hold anything. */
static void say(session *s, const char *prefix, const char *format, va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    mask_controls(message, strlen(message));
    erase_progress(&s->progress);
    fprintf(stderr, "%s%s\n", prefix, message);
}

bool complain(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(s, "valence: ", format, arguments);
    va_end(arguments);
    return false;
}

void remark(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!s->asked.quiet)
        say(s, "", format, arguments);
    va_end(arguments);
}

bool succeeded(session *s, vln_status status)
{
    const char *message = vln_message(s->ctx);
    return !status || complain(s, "%s", *message ? message : "out of host memory");
}

bool start_table(session *s, const char *const *headings)
{
    vln_status status = table_open(&s->table, s->ctx, s->asked.output, headings, &s->progress);
    s->table.status = VLN_OK; /* reported here, so not again when it is closed */
    return succeeded(s, status);
}

bool cell_word(session *s, uint32_t word)
{
    vln_word known;
    bool found = succeeded(s, vln_model_word(s->model, word, &known));
    cell_append(&s->table, known.spelling, known.bytes);
    cell_end(&s->table);
    return found && !s->table.status;
}

static void suggest_spellings(session *s, const char *spelling)
{
    uint32_t nearest[SUGGESTIONS];
    size_t count = SUGGESTIONS;
    char list[MESSAGE_BYTES] = "";
    succeeded(s, vln_model_suggest(s->model, spelling, nearest, &count));
    for (size_t i = 0, used = 0; i < count; i++, used = strlen(list)) {
        vln_word known;
        vln_model_word(s->model, nearest[i], &known);
        snprintf(list + used, sizeof list - used, " %s", known.spelling);
    }
    if (count)
        complain(s, "nearest spellings:%s", list);
}

bool find_word(session *s, const char *spelling, uint32_t *word)
{
    vln_status status = vln_model_find(s->model, spelling, word);
    if (!succeeded(s, status) && status == VLN_ERR_NOT_FOUND)
        suggest_spellings(s, spelling);
    return !status;
}

bool find_frequent_word(session *s, const char *spelling, uint32_t *word)
{
    const vln_model_info *info = vln_model_describe(s->model);
    vln_word known;
    if (!find_word(s, spelling, word) || !succeeded(s, vln_model_word(s->model, *word, &known)))
        return false;
    return *word < info->frequent_words ||
           complain(s,
                    "\"%s\" occurs %" PRIu64 " time%s in %s, and neighbours need %" PRIu64
                    "; learn with a lower --min-count to get them",
                    spelling, known.count, known.count == 1 ? "" : "s", s->asked.operands[0],
                    info->min_count);
}
