/* <valence/GpuAtomTable.h>, against an array of slots. */
#include "device/backend.h"
#include "support/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <valence/GpuAtomTable.h>

enum { SLOTS = 120, LONGEST = 4, UNTOUCHED = 0xABCD };

typedef struct slot {
    enum { EMPTY, A_NODE, A_LINK } kind;
    u16 type, length;
    u32 items[LONGEST];
} slot;

static slot slots[SLOTS];
static GpuAtomTable table;

static void start_table(void)
{
    gpu_table_free(&table);
    memset(slots, 0, sizeof slots);
    assert_int_equal(gpu_table_alloc(&table), 0);
}

/* It is the first member of the table's private part. */
static vln_context *table_context(void)
{
    return *(vln_context **)(void *)table.slots;
}

static bool contains(slot link, u32 member)
{
    bool found = false;
    for (u32 j = 0; link.kind == A_LINK && j < link.length; j++)
        found |= link.items[j] == member;
    return found;
}

static bool is_legal(slot link, u32 at)
{
    bool above[SLOTS] = {0};
    above[at] = true;
    for (bool more = true; more;) {
        more = false;
        for (u32 id = 0; id < SLOTS; id++)
            for (u32 j = 0; !above[id] && slots[id].kind == A_LINK && j < slots[id].length; j++)
                more |= above[id] = above[slots[id].items[j]];
    }
    bool legal = true;
    for (u32 j = 0; j < link.length; j++)
        legal &= slots[link.items[j]].kind != EMPTY && !above[link.items[j]];
    return legal;
}

static void store_randomly(u32 at)
{
    slot made = {random_below(3) ? A_LINK : A_NODE, (u16)random_bits(),
                 (u16)random_below(LONGEST + 1)};
    for (u32 j = 0; j < LONGEST; j++)
        made.items[j] = random_zipf(SLOTS);
    bool legal = made.kind == A_NODE || is_legal(made, at);
    int status = made.kind == A_NODE
                     ? gpu_store_node(&table, at, made.type, (char *)made.items, made.length)
                     : gpu_store_link(&table, at, made.type, made.items, made.length);
    assert_int_equal(status, legal ? 0 : -1);
    slots[at] = legal ? made : slots[at];
}

static void expect_slot(u32 at)
{
    slot got = {0};
    char *name = random_below(4) ? (char *)got.items : NULL;
    assert_int_equal(gpu_fetch_node(&table, at, &got.type, name, &got.length),
                     slots[at].kind == A_NODE ? 0 : -1);
    assert_int_equal(gpu_fetch_link(&table, at, &got.type, name ? got.items : NULL, &got.length),
                     slots[at].kind == A_LINK ? 0 : -1);
    assert_true(got.type == slots[at].type && got.length == slots[at].length);
    u32 expected[LONGEST] = {0};
    memcpy(expected, slots[at].items, !name ? 0 : got.length * (slots[at].kind == A_NODE ? 1 : 4));
    EXPECT_SAME(got.items, expected, LONGEST);
}

static void expect_links(u32 a, u32 b)
{
    u32 max = random_below(2) ? SLOTS : random_below(4);
    u32 got[SLOTS + 1];
    u32 count = 0;
    u32 seen = 0;
    got[max] = UNTOUCHED;
    u32 *to = random_below(8) ? got : NULL;
    assert_int_equal(a == b ? gpu_fetch_incoming(&table, a, to, max, &count)
                            : gpu_intersect_incoming(&table, a, b, to, max, &count),
                     GREATER(a, b) < table.atom_count ? 0 : -1);
    for (u32 id = 0; id < SLOTS; id++)
        if (contains(slots[id], a) && contains(slots[id], b) && seen++ < max && to)
            assert_int_equal(got[seen - 1], id);
    assert_int_equal(count, seen);
    assert_int_equal(got[max], UNTOUCHED);
}

TEST(random_stores_and_reads_follow_an_array_of_slots)
{
    start_table();
    for (u32 turn = 1, limit = 0; turn < 20000; turn++) {
        u32 at = random_below(SLOTS);
        table_context()->traits.least_batch = random_below(200) ? NONE : 1;
        store_randomly(at);
        limit = slots[at].kind ? GREATER(limit, at + 1) : limit;
        assert_int_equal(table.atom_count, limit);
        expect_slot(random_below(SLOTS));
        expect_links(at, at);
        expect_links(random_zipf(SLOTS), random_zipf(SLOTS));
        if (!random_below(200))
            gpu_table_barrier(&table);
        if (!random_below(200))
            assert_int_equal(gpu_table_build_incoming(&table), 0);
        if (turn % 7000 == 0) {
            gpu_table_clear(&table);
            memset(slots, 0, sizeof slots);
            limit = 0;
        }
    }
    gpu_table_free(&table);
}

TEST(a_link_to_an_empty_slot_or_to_itself_is_refused)
{
    start_table();
    assert_int_equal(gpu_store_node(&table, 1, 0, "a", 1), 0);
    for (u32 member = 0; member < 6; member++)
        assert_int_equal(gpu_store_link(&table, 3, 0, &member, 1), member == 1 ? 0 : -1);
    assert_int_equal(gpu_store_link(&table, 1, 0, U32S(3), 1), -1);
    assert_int_equal(gpu_store_node(&table, 1U << 31, 0, "a", 1), -1);
    assert_int_equal(table.atom_count, 4);
    gpu_table_free(&table);
}

TEST(a_limit_on_results_may_have_32_bits)
{
    start_table();
    assert_int_equal(gpu_store_node(&table, 0, 0, "a", 1), 0);
    assert_int_equal(gpu_store_link(&table, 1, 0, U32S(0), 1), 0);
    u32 got[4] = {0};
    assert_int_equal(gpu_fetch_incoming(&table, 0, got, 1U << 31, got + 1), 0);
    assert_int_equal(gpu_intersect_incoming(&table, 0, 0, got + 2, NONE, got + 3), 0);
    EXPECT_SAME(got, U32S(1, 1, 1, 1), 4);
    gpu_table_free(&table);
}

TEST(rewriting_a_slot_takes_no_more_and_more_room)
{
    start_table();
    const char *name = ARRAY(char, 1000);
    for (u32 turn = 0; turn < 20000; turn++)
        assert_int_equal(gpu_store_node(&table, 0, 0, name, (u16)(999 + turn % 2)), 0);
    gpu_table_barrier(&table);
    assert_in_range(table_context()->memory.in_use, 1, 2 << 20);
    gpu_table_free(&table);
}

TEST(a_failed_barrier_is_reported_once_by_the_next_call)
{
    start_table();
    table_context()->memory.fail_at = table_context()->memory.serial + 1;
    gpu_table_barrier(&table);
    gpu_table_barrier(&table);
    assert_int_equal(gpu_store_node(&table, 0, 0, "a", 1), -1);
    assert_int_equal(gpu_store_node(&table, 0, 0, "a", 1), 0);
    gpu_table_clear(&table);
    assert_int_equal(table_context()->memory.in_use, 0);
    gpu_table_free(&table);
}

static u32 copies;
static const backend *real_backend;

static void counted_copy(vln_context *c, void *to, const void *from, u64 bytes, copy_kind kind)
{
    copies++;
    real_backend->copy(c, to, from, bytes, kind);
}

TEST(single_stores_and_fetches_share_their_copies)
{
    static backend counting;
    start_table();
    counting = *(real_backend = table_context()->backend);
    counting.copy = real_backend->copy ? counted_copy : NULL;
    table_context()->backend = &counting;
    for (u32 at = 0; at < 20000; at++)
        assert_int_equal(at ? gpu_store_link(&table, at, 0, U32S(at - 1), 1)
                            : gpu_store_node(&table, at, 0, "a", 1),
                         0);
    for (u32 at = 0, links[2] = {0}; at + 1 < 20000; at++) {
        assert_int_equal(gpu_fetch_incoming(&table, at, links, 1, links + 1), 0);
        EXPECT_SAME(links, U32S(at + 1, 1), 2);
    }
    assert_in_range(copies, 0, 40);
    gpu_table_free(&table);
}

TEST(the_cpu_can_be_chosen_and_failures_print_nothing)
{
    const char *usual = getenv("VALENCE_DEVICE");
    char kept[32];
    snprintf(kept, sizeof kept, "%s", usual ? usual : "auto");
    int errors = dup(STDERR_FILENO);
    int file = open("errors", O_WRONLY | O_CREAT, 0600);
    dup2(file, STDERR_FILENO);
    setenv("VALENCE_DEVICE", "abacus", true);
    int refusals = gpu_table_alloc(&table);
    refusals += gpu_store_node(&table, 0, 0, "a", 1);
    setenv("VALENCE_DEVICE", "cpu", true);
    int status = gpu_table_alloc(&table);
    refusals += gpu_fetch_node(&table, 0, NULL, NULL, NULL);
    setenv("VALENCE_DEVICE", kept, true);
    dup2(errors, STDERR_FILENO);
    close(errors);
    close(file);
    assert_true(refusals == -3 && status == 0 && table.backend == GPU_BACKEND_CPU);
    assert_int_equal(file_contents("errors").size, 0);
    gpu_table_free(&table);
}
