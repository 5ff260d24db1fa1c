/* Finds the words that a user asks about, and explains why one cannot be used. */
#include "session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SUGGESTIONS = 5 };

/* No amount of text would put "well-known" or "New York" in a model of prose. */
static void explain_splitting(session *s, const char *spelling)
{
    vln_text_options options = {.tokenized = vln_model_describe(s->model)->tokenized};
    vln_corpus split;
    vln_tokenize(s->ctx, spelling, strlen(spelling), &options, &split);
    if (split.sentences.length > 1)
        complain(s, "in text, \"%.200s\" is %" PRIu32 " tokens, so ask about each by itself",
                 spelling, split.sentences.length);
    vln_corpus_free(s->ctx, &split);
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
    if (!succeeded(s, status) && status == VLN_ERR_NOT_FOUND) {
        explain_splitting(s, spelling);
        suggest_spellings(s, spelling);
    }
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
