#include "checksum.h"

const u64 *distinct_hashes(row *r, vln_sequences s)
{
    u64 *hashes = host_zeros(r, s.count * sizeof(u64));
#pragma omp parallel for
    for (u32 i = 0; i < s.count; i++)
        for (u32 at = s.start[i]; at < s.start[i + 1]; at++)
            hashes[i] = extend(hashes[i], s.ids ? s.ids[at] : (u64)s.bytes[at]);

    size_t slots = 2 * (size_t)s.count;
    u64 *seen = host_zeros(r, slots * sizeof(u64));
    for (u32 i = 0; i < s.count; i++) {
        size_t slot = hashes[i] % slots;
        for (; seen[slot]; slot = (slot + 1) % slots)
            if (seen[slot] == hashes[i])
                return NULL;
        seen[slot] = hashes[i];
    }
    return hashes;
}

static u64 place(vln_counts c, u32 i)
{
    return (u64)c.row[i] << 32 | c.column[i];
}

bool counts_match(vln_counts c, const u64 *column_hashes, u64 expected)
{
    u64 sum = 0;
    bool valid = true;
#pragma omp parallel for reduction(+ : sum) reduction(&& : valid)
    for (u32 i = 0; i < c.entries; i++) {
        u32 column = c.column[i];
        valid = valid && c.count[i] && column < c.columns && (!i || place(c, i - 1) < place(c, i));
        if (valid)
            sum += c.count[i] * extend(column_hashes ? column_hashes[column] : column, c.row[i]);
    }
    return valid && sum == expected;
}
