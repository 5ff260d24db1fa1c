/* suite [--small] [PREFIX...] runs the tests whose "TOPIC/NAME" starts with a prefix, or else all,
 * on $VALENCE_DEVICE. $VALENCE_SEED gives other random inputs. */
#include "support/spaces.h"

#include <stdio.h>

enum { MOST_TESTS = 512, EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

vln_context *ctx;
bool arrays_on_device;

static test_case tests[MOST_TESTS];
static size_t test_count;
static bool small_mode;
/* Shared by the tests, because OpenCL builds its kernels anew for each context. */
static vln_context *usual_context;
static device_traits usual_traits;
static u64 in_use_before;
static u32 running_size = NONE;

void add_test(test_case test)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count++] = test;
}

u32 scaled(u32 usual, u32 small)
{
    return small_mode ? small : usual;
}

bool next_size(u32 turn, u32 large, u32 small, u32 *n)
{
    const u32 sizes[] = {0, 0, 1, 2, 255, 256, 257, 1025, 2049, 4096, 4097, large};
    bool more = turn < scaled(COUNT_OF(sizes), 1);
    *n = running_size = more ? scaled(sizes[turn], small) : NONE;
    arrays_on_device = more && turn % 2;
    return more;
}

static void restore_context(void)
{
    if (ctx != usual_context)
        vln_close(ctx);
    ctx = usual_context;
}

void use_context(vln_options options)
{
    close_space();
    free_device_arrays();
    restore_context();
    EXPECT_OK(vln_open(&options, &ctx));
}

static int set_up(void **state)
{
    const test_case *test = *state;
    ctx->traits = usual_traits;
    ctx->memory.fail_at = 0;
    forget_failure(&ctx->error);
    in_use_before = ctx->memory.in_use;
    arrays_on_device = false;
    seed_random(test->name);
    return enter_new_folder();
}

static void run(void **state)
{
    ((const test_case *)*state)->run();
    close_space();
    free_device_arrays();
    assert_int_equal(ctx->memory.in_use, ctx == usual_context ? in_use_before : 0);
}

static int tear_down(void **state)
{
    (void)state;
    if (running_size != NONE)
        print_error("The size was %u, on the %s.\n", running_size,
                    arrays_on_device ? "device" : "host");
    running_size = NONE;
    close_space();
    free_device_arrays();
    free_host_arrays();
    restore_context();
    return remove_folder();
}

static bool is_chosen(const test_case *test, char **prefixes)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", test->topic, test->name);
    bool chosen = !*prefixes;
    for (; *prefixes; prefixes++)
        chosen |= strncmp(path, *prefixes, strlen(*prefixes)) == 0;
    return chosen && (test->has_small_form || !small_mode);
}

static int run_chosen(char **prefixes)
{
    static struct CMUnitTest chosen[MOST_TESTS];
    size_t count = 0;
    for (test_case *test = tests; test < tests + test_count; test++)
        if (is_chosen(test, prefixes))
            chosen[count++] = (struct CMUnitTest){test->name, run, set_up, tear_down, test};
    if (!count) {
        print_error("usage: suite [--small] [PREFIX...], with a prefix of one of these:\n");
        for (const test_case *test = tests; test < tests + test_count; test++)
            print_error("%s/%s\n", test->topic, test->name);
        return EXIT_USAGE;
    }
    print_message("On %s (%s)\n", vln_device(ctx)->id, vln_device(ctx)->name);
    usual_context = ctx;
    usual_traits = ctx->traits;
    /* Oclgrind sweeps every buffer after each launch, and the pinned one would take it longest. */
    static char unpinned[GLIMPSE_BYTES];
    ctx->staging = small_mode ? unpinned : ctx->staging;
    int failures = _cmocka_run_group_tests("suite", chosen, count, NULL, NULL);
    ctx->staging = small_mode ? NULL : ctx->staging;
    return failures != 0;
}

/* A GPU that is listed but will not open is a failure, not a reason to skip. */
static bool is_absent_gpu(const char *name)
{
    vln_device_info devices[64];
    size_t count = vln_devices(devices, COUNT_OF(devices));
    bool absent = name && (strcmp(name, "cuda") == 0 || strcmp(name, "opencl") == 0);
    for (size_t i = 0; absent && i < LESSER(count, COUNT_OF(devices)); i++)
        absent = strncmp(devices[i].id, name, strlen(name)) != 0;
    return absent;
}

int main(int argc, char **argv)
{
    small_mode = argc > 1 && strcmp(argv[1], "--small") == 0;
    int status = EXIT_FAILURE;
    if (vln_open(NULL, &ctx) == VLN_OK) {
        status = run_chosen(argv + 1 + small_mode);
    } else {
        print_error("%s\n", vln_message(ctx));
        status = is_absent_gpu(getenv("VALENCE_DEVICE")) ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    vln_close(ctx);
    return status;
}
