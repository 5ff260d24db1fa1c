#include "session.h"

#include "terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
    bool limited = status == VLN_ERR_MEMORY && s->asked.memory;
    return !status || complain(s, "%s%s", *message ? message : "out of host memory",
                               limited ? "; try a larger --memory" : "");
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
