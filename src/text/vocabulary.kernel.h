#include "map/spans.h"

enum { SORTED_PREFIX = 16 };

/* Eight bytes of a word, as a number that sorts as they do. Words hold no NUL. */
INLINE u64 sort_key(spans words, u32 word, u32 offset)
{
    u64 bytes = offset < span_bytes(words, word) ? span_word(words, word, offset) : 0;
    u64 key = 0;
    for (u32 i = 0; i < 8; i++, bytes >>= 8)
        key = key << 8 | (bytes & 0xFF);
    return key;
}

ITEM_KERNEL(key_by_bytes, PART(spans, words), VAL(u32, offset), OUT(u64, order), OUT(u64, keys))
{
    if (a.offset + 8 == SORTED_PREFIX)
        a.order[i] = i;
    a.keys[i] = sort_key(a.words, (u32)a.order[i], a.offset);
}

ITEM_KERNEL(flag_ties, PART(spans, words), IN(u64, order), IN(u64, keys), OUT(u8, tied))
{
    a.tied[i] = i && a.keys[i] == a.keys[i - 1] &&
                sort_key(a.words, (u32)a.order[i], 8) == sort_key(a.words, (u32)a.order[i - 1], 8);
}

/* Each word takes its place in byte order along, in the high half of its value. */
ITEM_KERNEL(key_by_count, IN(u64, counts), VAL(u64, tokens), OUT(u64, order), OUT(u64, keys))
{
    a.keys[i] = a.tokens - a.counts[a.order[i]];
    a.order[i] |= (u64)i << 32;
}

ITEM_KERNEL(rank_words, IN(u64, order), IN(u64, counts), OUT(u32, by_rank), OUT(u32, rank),
            OUT(u32, alphabetical), OUT(u64, ranked_counts))
{
    u32 word = (u32)a.order[i];
    a.by_rank[i] = word;
    a.rank[word] = i;
    a.alphabetical[a.order[i] >> 32] = i;
    a.ranked_counts[i] = a.counts[word];
}
