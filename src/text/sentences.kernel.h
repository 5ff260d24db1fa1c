/* Which tokens start a sentence. In prose a single line break counts as a space, so that the
 * answer does not depend on how the text was wrapped. */
#include "map/spans.h"
#include "text/characters.h"

enum { MOST_CLOSERS = 4 };

/* Abbreviations are lower-case ASCII in eight bytes; the first `titles` never end a sentence. */
#define prose_FIELDS IN(u64, abbreviations), VAL(u32, titles), VAL(u32, count)
VIEW(prose);

INLINE u32 count_line_breaks(utf8 text, u32 begin, u32 end)
{
    u32 breaks = 0;
    for (u32 at = begin + (text.bytes[begin] == ' '); at < end; at++) {
        u32 kind = kind_at(text, at);
        bool ends_crlf = text.bytes[at] == '\n' && text.bytes[at - 1] == '\r';
        breaks += kind == KIND_PARAGRAPH ? 2 : kind == KIND_NEWLINE && !ends_crlf;
    }
    return breaks;
}

INLINE bool touches_previous(spans tokens, u32 t)
{
    return t && tokens.begin[t] == tokens.end[t - 1];
}

INLINE bool is_closer(u32 kind)
{
    return kind == KIND_CLOSER || kind == KIND_APOSTROPHE;
}

/* French sets a space before a closing guillemet. Where that sign opens, no space follows it;
 * and where it starts a paragraph, it carries on a quotation. */
INLINE bool is_spaced_guillemet(utf8 text, spans tokens, u32 t)
{
    u32 at = tokens.begin[t];
    return t && text.bytes[at] == 0xC2 && text.bytes[at + 1] == 0xBB &&
           is_space(kind_at(text, at + 2)) && count_line_breaks(text, tokens.end[t - 1], at) < 2;
}

INLINE bool cannot_open(u32 kind)
{
    return kind == KIND_STOP || kind == KIND_WIDE_STOP || kind == KIND_PERIOD || kind == KIND_COMMA;
}

/* One letter: a capital other than "I", or any after a period, as in "e.g". */
INLINE bool is_initial(utf8 text, spans tokens, u32 t)
{
    u32 at = tokens.begin[t];
    u32 kind = kind_at(text, at);
    u32 next = at + sequence_width(text.bytes[at]);
    if (next < tokens.end[t] && kind_at(text, next) == KIND_MARK) /* a decomposed accent */
        next += sequence_width(text.bytes[next]);
    if (next != tokens.end[t] || kind == KIND_DIGIT || !is_word(kind))
        return false;
    if (touches_previous(tokens, t) && text.bytes[at - 1] == '.')
        return true;
    return kind == KIND_UPPER && (text.bytes[at] != 'I' || next > at + 1);
}

INLINE bool period_ends_sentence(utf8 text, spans tokens, prose rules, u32 period, u32 next_kind)
{
    if (!touches_previous(tokens, period))
        return true;
    if (is_initial(text, tokens, period - 1))
        return false;
    u64 word = span_word(tokens, period - 1, 0);
    word |= (word & 0x4040404040404040UL) >> 1; /* lower case */
    for (u32 i = 0; i < rules.count; i++)
        if (word == rules.abbreviations[i])
            return i >= rules.titles && next_kind == KIND_UPPER;
    return true;
}

INLINE bool follows_full_stop(utf8 text, spans tokens, prose rules, u32 t)
{
    u32 last = t - 1;
    u32 stop = kind_at(text, tokens.begin[last]);
    while (is_closer(stop) && t - last <= MOST_CLOSERS &&
           (touches_previous(tokens, last) || is_spaced_guillemet(text, tokens, last)))
        stop = kind_at(text, tokens.begin[--last]);
    if (stop < KIND_STOP || stop > KIND_PERIOD || stop == KIND_HYPHEN)
        return false;
    u32 next = kind_at(text, tokens.begin[t]);
    if (cannot_open(next) || is_spaced_guillemet(text, tokens, t))
        return false;
    if (stop == KIND_PERIOD && text.bytes[tokens.begin[last]] != '.')
        stop = KIND_WIDE_STOP; /* the fullwidth period, once it is known not to join digits */
    if (touches_previous(tokens, t))
        return stop == KIND_WIDE_STOP && !is_closer(next);
    if (stop == KIND_ELLIPSIS || (stop == KIND_PERIOD && span_bytes(tokens, last) > 1))
        return next != KIND_LOWER;
    if (stop == KIND_PERIOD)
        return period_ends_sentence(text, tokens, rules, last, next);
    return last == t - 1 || next != KIND_LOWER; /* "Help!" she said. */
}

ITEM_KERNEL(mark_sentences, PART(utf8, text), PART(spans, tokens), PART(prose, rules),
            VAL(u32, by_line), OUT(u8, opens))
{
    u32 breaks = i ? count_line_breaks(a.text, a.tokens.end[i - 1], a.tokens.begin[i]) : 2;
    a.opens[i] =
        a.by_line ? breaks > 0 : breaks > 1 || follows_full_stop(a.text, a.tokens, a.rules, i);
}
