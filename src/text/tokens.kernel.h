/* Where tokens start and end. Each stretch of 32 bytes is decided from its surroundings alone. */
#include "text/characters.h"

enum { STRETCH = 32 };

/* A mark belongs to the character before it. With none there, it starts a word. */
INLINE u32 attached_kind(utf8 text, u32 at)
{
    u32 kind = kind_at(text, at);
    if (kind != KIND_MARK)
        return kind;
    return at && !is_space(kind_at(text, character_start(text, at - 1))) ? KIND_TAIL : KIND_LETTER;
}

/* The start of the character before a position, not counting marks; NONE at the start. */
INLINE u32 previous_character(utf8 text, u32 at)
{
    while (at-- && attached_kind(text, at) == KIND_TAIL)
        continue;
    return at;
}

/* A character's kind, given its neighbours: "don't" and "3.14" are words. */
INLINE u32 role_at(utf8 text, u32 at)
{
    u32 kind = attached_kind(text, at);
    if (kind < KIND_PERIOD || kind > KIND_APOSTROPHE)
        return kind;
    u32 after = kind_at(text, at + sequence_width(text.bytes[at]));
    if (!is_word(after))
        return kind;
    u32 before = attached_kind(text, previous_character(text, at));
    if (kind == KIND_APOSTROPHE)
        return is_word(before) && after != KIND_DIGIT ? KIND_LETTER : kind;
    return before == KIND_DIGIT && after == KIND_DIGIT ? KIND_DIGIT : kind;
}

/* Sets a bit for the first byte of each token, and for the byte after its last. */
ITEM_KERNEL(mark_tokens, PART(utf8, text), OUT(u32, starts), OUT(u32, ends), OUT(u32, counts),
            OUT(u32, fault))
{
    u32 first = i * STRETCH;
    u32 bit = 0;
    while (bit < STRETCH && attached_kind(a.text, first + bit) == KIND_TAIL)
        bit++;
    /* Looking back only from a character's start keeps a long run of marks linear. */
    u32 before = bit < STRETCH ? role_at(a.text, previous_character(a.text, first)) : KIND_SPACE;
    u32 starts = 0;
    u32 ends = 0;
    for (; bit < STRETCH; bit++) {
        u32 at = first + bit;
        u32 byte = at < a.text.size ? a.text.bytes[at] : ' ';
        u32 role = byte < 0x80 ? a.text.kinds[byte] : KIND_TAIL;
        if (role >= KIND_PERIOD) {
            role = role_at(a.text, at);
            if (role == KIND_INVALID)
                global_min(a.fault, at);
            if (role == KIND_TAIL)
                continue;
        }
        u32 repeats = (role == before) & (role - KIND_HYPHEN <= KIND_PERIOD - KIND_HYPHEN);
        u32 cut = ((is_word(before) & is_word(role)) | repeats) ^ 1;
        starts |= (cut & !is_space(role)) << bit;
        ends |= (cut & !is_space(before)) << bit;
        before = role;
    }
    a.starts[i] = starts;
    a.ends[i] = ends;
    a.counts[i] = popcount64(starts);
}

INLINE void list_bits(u32 mask, u32 first, GLOBAL u32 *out)
{
    for (; mask; mask &= mask - 1)
        *out++ = first + lowest_bit(mask);
}

ITEM_KERNEL(list_tokens, IN(u32, starts), IN(u32, ends), IN(u32, offsets), OUT(u32, begin),
            OUT(u32, end))
{
    u32 ends = a.ends[i];
    bool ends_earlier_token = ends && lowest_bit(ends) <= lowest_bit(a.starts[i]);
    list_bits(a.starts[i], i * STRETCH, a.begin + a.offsets[i]);
    list_bits(ends, i * STRETCH, a.end + a.offsets[i] - ends_earlier_token);
}
