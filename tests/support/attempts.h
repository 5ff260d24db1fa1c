/* Repeats a call, failing its first allocation, then its second, and so on until it succeeds:
 *
 *     for (attempts a = {0}; next_attempt(&a);)
 *         if (attempt_failed(&a, call()))
 *             expect that nothing changed; */
#ifndef SUPPORT_ATTEMPTS_H
#define SUPPORT_ATTEMPTS_H

#include "support/suite.h"

typedef struct attempts {
    u64 made, in_use;
    bool succeeded;
} attempts;

bool next_attempt(attempts *a);
/* Asserts that a failed allocation, and nothing else, gave an error, and that nothing leaked. */
bool attempt_failed(attempts *a, vln_status status);

#endif
