/* Declaring tests. Each starts with the same context, an empty working folder and a seed of its
 * own, and fails if it leaves device memory in use. */
#ifndef SUPPORT_SUITE_H
#define SUPPORT_SUITE_H

#include "device/device.h" /* before cmocka, whose macro fail() hides the library's function */

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <valence/valence.h>

#include <cmocka.h>

typedef struct test_case {
    const char *topic, *name;
    void (*run)(void);
    bool has_small_form;
} test_case;

void add_test(test_case test);

#define DECLARE_TEST(name, has_small_form)                         \
    static void name(void);                                        \
    __attribute__((constructor)) static void add_##name(void)      \
    {                                                              \
        add_test((test_case){TOPIC, #name, name, has_small_form}); \
    }                                                              \
    static void name(void)

#define TEST(name) DECLARE_TEST(name, false)
/* A test that also runs under --small, in a simulator that is thousands of times slower. */
#define RACE_TEST(name) DECLARE_TEST(name, true)

extern vln_context *ctx;
/* Makes `ctx` a new context, until the test ends. */
void use_context(vln_options options);

/* Whether placed() puts arrays on the device, and so whether results must be there. */
extern bool arrays_on_device;

u32 scaled(u32 usual, u32 small);

/* Runs a statement for sizes around the edges of groups and tiles, and then for `large`, with
 * arrays on the host and the device by turns. Under --small, runs it for `small` alone. */
#define EACH_SIZE(n, large, small) for (u32 n = 0, turn = 0; next_size(turn++, large, small, &n);)
bool next_size(u32 turn, u32 large, u32 small, u32 *n);

#endif
