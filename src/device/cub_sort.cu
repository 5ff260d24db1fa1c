#include "device/cub_sort.h"

#include <cub/device/device_radix_sort.cuh>

cudaError_t cub_sort(cub_job *job)
{
    cub::DoubleBuffer<u64> keys(job->keys[0], job->keys[1]);
    cub::DoubleBuffer<u64> values(job->values[0], job->values[1]);
    cudaError_t code =
        job->values[0]
            ? cub::DeviceRadixSort::SortPairs(job->scratch, job->scratch_bytes, keys, values,
                                              job->n, job->low, job->high, job->stream)
            : cub::DeviceRadixSort::SortKeys(job->scratch, job->scratch_bytes, keys, job->n,
                                             job->low, job->high, job->stream);
    job->result = keys.selector;
    return code;
}
