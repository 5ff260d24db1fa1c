#include "text/sentences.kernel.h"
#include "text/tokens.h"

#define TITLES                                                                                     \
    "mr", "mrs", "ms", "dr", "st", "mt", "prof", "rev", "hon", "gen", "gov", "sen", "rep", "capt", \
        "col", "lt", "sgt", "messrs", "mme", "mlle", "vs", "cf", "viz"
/* These end a sentence only before a capital. */
#define OTHERS                                                                                  \
    "etc", "inc", "ltd", "co", "corp", "jr", "sr", "al", "approx", "dept", "fig", "figs", "eq", \
        "vol", "ch", "p", "pp", "jan", "feb", "apr", "aug", "sep", "sept", "oct", "nov", "dec"

static _Alignas(u64) const char abbreviations[][sizeof(u64)] = {TITLES, OTHERS};

selection find_sentences(vln_context *ctx, utf8 text, spans tokens, u32 count, bool by_line)
{
    mark start = memory_mark(ctx);
    prose rules = {device_view(ctx, abbreviations, sizeof abbreviations),
                   COUNT_OF(((const char *[]){TITLES})), COUNT_OF(abbreviations)};
    u8 *opens = NEW(ctx, u8, count);
    RUN_ITEMS(ctx, mark_sentences, count, .text = text, .tokens = tokens, .rules = rules,
              .by_line = by_line, .opens = opens);
    selection sentences = compact(ctx, opens, count);
    KEEP(ctx, start, sentences.index);
    return sentences;
}
