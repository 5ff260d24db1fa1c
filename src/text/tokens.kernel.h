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

#define EACH_BYTE 0x0101010101010101UL

/* The top bit of each byte that is at least `kind`. */
INLINE u64 at_least(u64 roles, u32 kind)
{
    return (roles + (0x80 - kind) * EACH_BYTE) & 0x80 * EACH_BYTE;
}

/* The roles of eight bytes, a byte each. Most are ASCII, and need no look at their neighbours. */
INLINE u64 eight_roles(utf8 text, u32 at, GLOBAL u32 *fault)
{
    u32 left = at < text.size ? text.size - at : 0;
    u64 bytes = left ? load_bytes(text.bytes + at, left, left) : 0; /* a NUL is never plain */
    u64 roles = 0;
    for (u32 shift = 0; shift < 64; shift += 8)
        roles |= (u64)text.kinds[bytes >> shift & 0xFF] << shift;
    for (u64 odd = at_least(roles, KIND_PERIOD) | (bytes & 0x80 * EACH_BYTE); odd; odd &= odd - 1) {
        u32 byte = lowest_bit(odd) / 8;
        u64 role = role_at(text, at + byte);
        if (role == KIND_INVALID)
            global_min(fault, at + byte);
        roles = (roles & ~(0xFFUL << 8 * byte)) | role << 8 * byte;
    }
    return roles;
}

/* A bit for each of eight roles that is from `first` to `last`. */
INLINE u32 role_bits(u64 roles, u32 first, u32 last)
{
    return (u32)((at_least(roles, first) ^ at_least(roles, last + 1)) * 0x0002040810204081UL >> 56);
}

/* A bit for each byte of a stretch. */
typedef struct stretch_roles {
    u32 token, word, hyphen, period, tail;
} stretch_roles;

INLINE void add_roles(stretch_roles *to, u64 roles, u32 shift)
{
    to->token |= role_bits(roles, KIND_LOWER, KIND_MARK) << shift;
    to->word |= role_bits(roles, KIND_LOWER, KIND_DIGIT) << shift;
    to->hyphen |= role_bits(roles, KIND_HYPHEN, KIND_HYPHEN) << shift;
    to->period |= role_bits(roles, KIND_PERIOD, KIND_PERIOD) << shift;
    to->tail |= role_bits(roles, KIND_TAIL, KIND_TAIL) << shift;
}

/* The characters that come after those in `mask`. The sum carries each bit past any tails. */
INLINE u32 following(u32 mask, bool before_stretch, u32 tails)
{
    return ((mask << 1 | before_stretch) + tails) & ~tails;
}

/* Sets a bit for the first byte of each token, and for the byte after its last. */
ITEM_KERNEL(mark_tokens, PART(utf8, text), OUT(u32, starts), OUT(u32, ends), OUT(u32, counts),
            OUT(u32, fault))
{
    u32 first = i * STRETCH;
    stretch_roles is = {0, 0, 0, 0, 0};
    for (u32 shift = 0; shift < STRETCH; shift += 8)
        add_roles(&is, eight_roles(a.text, first + shift, a.fault), shift);
    /* Looking back only from a stretch with a character keeps a long run of marks linear. */
    u32 before = ~is.tail ? role_at(a.text, previous_character(a.text, first)) : KIND_SPACE;
    u32 joined = (is.word & following(is.word, is_word(before), is.tail)) |
                 (is.hyphen & following(is.hyphen, before == KIND_HYPHEN, is.tail)) |
                 (is.period & following(is.period, before == KIND_PERIOD, is.tail));
    a.starts[i] = is.token & ~joined;
    a.ends[i] = following(is.token, !is_space(before), is.tail) & ~joined;
    a.counts[i] = popcount64(is.token & ~joined);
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
