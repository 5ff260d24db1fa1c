/* The door to CUB, which is C++. */
#ifndef DEVICE_CUB_SORT_H
#define DEVICE_CUB_SORT_H

#include "base/types.h"

#include <cuda_runtime_api.h>

typedef struct cub_job {
    u64 **keys, **values; /* two arrays each, as backend.sort takes them */
    u32 n, low, high;
    cudaStream_t stream;
    void *scratch; /* if null, the call only sets scratch_bytes */
    size_t scratch_bytes;
    int result;
} cub_job;

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    cub_sort(cub_job *job);

#endif
