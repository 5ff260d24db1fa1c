/* The first failure of a call, with its message. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/types.h"

#include <valence/context.h>

typedef struct failure {
    vln_status status;
    char message[1024];
} failure;

/* Records a failure unless there is one already, since later ones are its consequences.
 * Returns false, so that a function that returns success can end with it. */
bool fail(failure *error, vln_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline void forget_failure(failure *error)
{
    error->status = VLN_OK;
    error->message[0] = '\0';
}

/* Records "PATH: what errno says". */
bool fail_system(failure *error, const char *path);
bool fail_host_memory(failure *error);

#endif
