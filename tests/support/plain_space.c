#include "support/plain_space.h"

plain_space plain;

void plain_clear(void)
{
    memset(plain.atoms, 0, plain.id_limit * sizeof *plain.atoms);
    memset(plain.buckets, 0xFF, sizeof plain.buckets);
    plain.id_limit = plain.count = plain.lowest_free = 0;
}

size_t plain_bytes(plain_atom atom)
{
    return atom.length * (atom.is_node ? 1 : sizeof(u32));
}

u32 plain_arity(u32 id)
{
    return plain.atoms[id].is_node ? 0 : plain.atoms[id].length;
}

static u32 member_of(u32 link, u32 j)
{
    return ((const u32 *)plain.atoms[link].items)[j];
}

bool plain_contains(u32 link, u32 member)
{
    bool found = false;
    for (u32 j = 0; j < plain_arity(link); j++)
        found |= member_of(link, j) == member;
    return found;
}

static u32 *bucket_of(plain_atom atom)
{
    u32 sum = atom.type;
    for (size_t i = 0; i < plain_bytes(atom); i++)
        sum = sum * 131 + ((const u8 *)atom.items)[i];
    return &plain.buckets[sum % PLAIN_ATOMS];
}

u32 plain_find(plain_atom atom)
{
    u32 id = *bucket_of(atom);
    while (id != NONE &&
           (plain.atoms[id].type != atom.type || plain.atoms[id].length != atom.length ||
            memcmp(plain.atoms[id].items, atom.items, plain_bytes(atom)) != 0))
        id = plain.atoms[id].next_in_bucket;
    return id;
}

u32 plain_add(plain_atom atom)
{
    u32 id = plain_find(atom);
    if (id != NONE)
        return id;
    while (plain.atoms[plain.lowest_free].items)
        plain.lowest_free++;
    id = plain.lowest_free;
    assert_true(++plain.count < PLAIN_ATOMS);
    plain.atoms[id] =
        (plain_atom){atom.items, atom.length, atom.type, atom.is_node, NULL, *bucket_of(atom)};
    plain.id_limit = GREATER(plain.id_limit, id + 1);
    return *bucket_of(atom) = id;
}

static void remove_atom(u32 id)
{
    u32 *pointer = bucket_of(plain.atoms[id]);
    while (*pointer != id)
        pointer = &plain.atoms[*pointer].next_in_bucket;
    *pointer = plain.atoms[id].next_in_bucket;
    plain.atoms[id] = (plain_atom){0};
    plain.lowest_free = LESSER(plain.lowest_free, id);
    plain.count--;
}

/* Returns whether there were any more. */
static bool doom_containers(bool *doomed)
{
    bool more = false;
    for (u32 id = 0; id < plain.id_limit; id++)
        for (u32 j = 0; !doomed[id] && j < plain_arity(id); j++)
            more |= doomed[id] = doomed[member_of(id, j)];
    return more;
}

bool plain_delete(const u32 *atoms, u32 n, bool recursive)
{
    bool *doomed = ARRAY(bool, plain.id_limit);
    for (u32 i = 0; i < n; i++)
        if (atoms[i] < plain.id_limit && plain.atoms[atoms[i]].items)
            doomed[atoms[i]] = true;
    while (doom_containers(doomed))
        if (!recursive)
            return false;
    for (u32 id = 0; id < plain.id_limit; id++) {
        for (plain_entry *e = plain.atoms[id].entries; e && !doomed[id]; e = e->next) {
            if (!e->value || !(doomed[e->key] || (holds_an_atom(e->value) && doomed[e->inner])))
                continue;
            if (!recursive)
                return false;
            e->value = NULL;
        }
    }
    for (u32 id = 0; id < plain.id_limit; id++)
        if (doomed[id])
            remove_atom(id);
    return true;
}

plain_entry *plain_entry_for(u32 atom, u32 key)
{
    plain_entry **at = &plain.atoms[atom].entries;
    while (*at && (*at)->key < key)
        at = &(*at)->next;
    if (!*at || (*at)->key != key) {
        plain_entry *made = ARRAY(plain_entry, 1);
        *made = (plain_entry){key, .next = *at};
        *at = made;
    }
    return *at;
}

vln_sequences plain_incoming(vln_type type)
{
    u32 uses = 0;
    for (u32 id = 0; id < plain.id_limit; id++)
        uses += plain_arity(id);
    tally t = new_tally(uses);
    for (u32 id = 0; id < plain.id_limit; id++)
        for (u32 j = 0; j < plain_arity(id); j++)
            if (type == VLN_ANY_TYPE || type == plain.atoms[id].type)
                tally_add(&t, member_of(id, j), plain.atoms[id].type, id);
    tally_sort(t);
    u32 *start = ARRAY(u32, plain.id_limit + 1);
    u32 *links = ARRAY(u32, uses);
    u32 length = 0;
    for (u32 id = 0, at = 0; id < plain.id_limit; start[++id] = length)
        for (; at < t.size && t.cells[at].row == id; at++)
            if (length == start[id] || links[length - 1] != t.cells[at].count)
                links[length++] = (u32)t.cells[at].count;
    return (vln_sequences){plain.id_limit, length, start, NULL, links};
}
