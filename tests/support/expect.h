/* Assertions that say what differs. */
#ifndef SUPPORT_EXPECT_H
#define SUPPORT_EXPECT_H

#include "support/suite.h"

/* How far weights and cosines may be from the true values. */
#define TOLERANCE 1e-5

#define EXPECT_OK(call) expect_status(call, VLN_OK, "", __FILE__, __LINE__)
/* The message must hold `words`. */
#define EXPECT_ERROR(call, status, words) expect_status(call, status, words, __FILE__, __LINE__)
#define EXPECT_SAME(actual, expected, n) \
    expect_same(actual, expected, n, sizeof *(actual), #actual, __FILE__, __LINE__)
#define EXPECT_NEAR(actual, expected) expect_near(actual, expected, __FILE__, __LINE__)

void expect_status(vln_status actual, vln_status expected, const char *words, const char *file,
                   int line);
void expect_same(const void *actual, const void *expected, size_t n, size_t item_bytes,
                 const char *name, const char *file, int line);
void expect_near(double actual, double expected, const char *file, int line);

void expect_same_sequences(vln_sequences actual, vln_sequences expected);
void expect_same_counts(vln_counts actual, vln_counts expected);
void expect_same_matrix(vln_matrix actual, vln_matrix expected);

#endif
