#include "support/support.h"

bool next_attempt(attempts *a)
{
    a->in_use = ctx->memory.in_use;
    if (!a->succeeded)
        ctx->memory.fail_at = ctx->memory.serial + ++a->made;
    return !a->succeeded;
}

bool attempt_failed(attempts *a, vln_status status)
{
    a->succeeded = ctx->memory.serial < ctx->memory.fail_at;
    ctx->memory.fail_at = 0;
    if (a->succeeded) {
        EXPECT_OK(status);
        assert_true(a->made > 1);
    } else {
        EXPECT_ERROR(status, VLN_ERR_MEMORY, "memory");
        assert_int_equal(ctx->memory.in_use, a->in_use);
    }
    return !a->succeeded;
}
