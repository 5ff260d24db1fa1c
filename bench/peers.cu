extern "C" {
#include "peers.h"
}

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cusparse.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>

namespace
{

const double SLOW_MS = 500; /* a run this long is steady enough to be timed once */

void require(bool holds, const char *otherwise)
{
    if (!holds)
        throw std::runtime_error(otherwise);
}

void must(cudaError_t code)
{
    require(code == cudaSuccess, cudaGetErrorString(code));
}

void must(cusparseStatus_t code)
{
    require(code == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(code));
}

size_t device_bytes()
{
    static size_t available, total;
    if (!total)
        must(cudaMemGetInfo(&available, &total));
    return total;
}

struct release {
    void operator()(void *memory) const
    {
        cudaFreeAsync(memory, 0);
    }
};
template <class T> using array = std::unique_ptr<T, release>;

template <class T = char> array<T> allocate(size_t n)
{
    void *memory = nullptr;
    require(n < device_bytes() / sizeof(T), "out of memory");
    must(cudaMallocAsync(&memory, (n + 1) * sizeof(T), 0));
    return array<T>(static_cast<T *>(memory));
}

template <class T> T read_back(const array<T> &on_device)
{
    T value;
    must(cudaMemcpy(&value, on_device.get(), sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

/* Both libraries take each call twice: first for the size of its scratch, and then to work. */
template <class Call> array<char> with_scratch(Call call)
{
    size_t bytes = 0;
    must(call(nullptr, bytes));
    array<char> scratch = allocate(bytes);
    must(call(scratch.get(), bytes));
    return scratch;
}

template <class Work> void time_on_device(timing *t, Work work)
{
    must(cudaDeviceSynchronize());
    TIME(t, (work(), must(cudaDeviceSynchronize())));
}

/* Freed memory is kept between runs, as Valence keeps its own, and given back after the last. */
template <class Run> peer attempt(const char *name, int repeats, Run run)
{
    peer made = {};
    timing *t = &made.time;
    cudaMemPool_t pool = nullptr;
    snprintf(made.name, sizeof made.name, "%s", name);
    try {
        int device = 0;
        uint64_t never = UINT64_MAX;
        must(cudaGetDevice(&device));
        must(cudaDeviceGetDefaultMemPool(&pool, device));
        must(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &never));
        while (t->runs <= repeats && t->ms[1] < SLOW_MS)
            run(t);
    } catch (const std::runtime_error &error) {
        snprintf(made.name, sizeof made.name, "%s failed: %s", name, error.what());
        t->runs = 0;
    }
    cudaDeviceSynchronize();
    if (pool)
        cudaMemPoolTrimTo(pool, 0);
    cudaGetLastError(); /* or the next caller would take a failure here for its own */
    return made;
}

/* CUB is quickest when it may overwrite its input, so each run gets a copy before it is timed. */
template <class T> struct sortable {
    array<T> first, second;
    cub::DoubleBuffer<T> buffers;

    sortable(const T *items, size_t n)
        : first(allocate<T>(n)), second(allocate<T>(n)), buffers(first.get(), second.get())
    {
        must(cudaMemcpy(first.get(), items, n * sizeof *items, cudaMemcpyDeviceToDevice));
    }
};

template <class T> using owned = std::shared_ptr<std::remove_pointer_t<T>>;

owned<cusparseSpMatDescr_t> describe(int rows, int columns, int entries, const void *start,
                                     const void *column, const void *value)
{
    cusparseSpMatDescr_t made;
    must(cusparseCreateCsr(&made, rows, columns, entries, const_cast<void *>(start),
                           const_cast<void *>(column), const_cast<void *>(value),
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                           CUDA_R_32F));
    return {made, cusparseDestroySpMat};
}

struct sparse {
    int64_t entries;
    array<int> start, column;
    array<float> value;
};

sparse transpose(cusparseHandle_t handle, const unit_rows &m)
{
    sparse t = {m.entries, allocate<int>(m.columns + 1), allocate<int>(m.entries),
                allocate<float>(m.entries)};
    auto call = [&](auto step, auto last) {
        return step(handle, m.rows, m.columns, m.entries, m.value, (const int *)m.start,
                    (const int *)m.column, t.value.get(), t.start.get(), t.column.get(), CUDA_R_32F,
                    CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, last);
    };
    with_scratch([&](void *scratch, size_t &bytes) {
        return scratch ? call(cusparseCsr2cscEx2, scratch)
                       : call(cusparseCsr2cscEx2_bufferSize, &bytes);
    });
    return t;
}

struct method {
    const char *name;
    cusparseSpGEMMAlg_t algorithm;
    float chunk_fraction;
};

/* Smaller chunks only cost time, so the first that fits is the last to be tried. */
const method methods[] = {{"cuSPARSE ALG1", CUSPARSE_SPGEMM_ALG1, 1},
                          {"cuSPARSE ALG2", CUSPARSE_SPGEMM_ALG2, 1},
                          {"cuSPARSE ALG3, chunks of 0.2", CUSPARSE_SPGEMM_ALG3, 0.2F},
                          {"cuSPARSE ALG3, chunks of 0.1", CUSPARSE_SPGEMM_ALG3, 0.1F},
                          {"cuSPARSE ALG3, chunks of 0.02", CUSPARSE_SPGEMM_ALG3, 0.02F}};

sparse multiply(cusparseHandle_t handle, const unit_rows &m, const sparse &t, method by)
{
    sparse product = {0, allocate<int>(m.rows + 1)};
    auto a = describe(m.rows, m.columns, m.entries, m.start, m.column, m.value);
    auto b = describe(m.columns, m.rows, m.entries, t.start.get(), t.column.get(), t.value.get());
    auto c = describe(m.rows, m.rows, 0, product.start.get(), nullptr, nullptr);
    cusparseSpGEMMDescr_t plan;
    must(cusparseSpGEMM_createDescr(&plan));
    owned<cusparseSpGEMMDescr_t> plan_owner(plan, cusparseSpGEMM_destroyDescr);
    const float one = 1, zero = 0;
    auto call = [&](auto step, auto... rest) {
        return step(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                    &one, a.get(), b.get(), &zero, c.get(), CUDA_R_32F, by.algorithm, plan,
                    rest...);
    };

    array<char> estimates = with_scratch([&](void *scratch, size_t &bytes) {
        return call(cusparseSpGEMM_workEstimation, &bytes, scratch);
    });
    size_t work_bytes = 0;
    if (by.algorithm == CUSPARSE_SPGEMM_ALG1)
        must(call(cusparseSpGEMM_compute, &work_bytes, nullptr));
    else
        with_scratch([&](void *scratch, size_t &bytes) {
            return call(cusparseSpGEMM_estimateMemory, by.chunk_fraction, &bytes, scratch,
                        scratch ? &work_bytes : nullptr);
        });
    array<char> work = allocate(work_bytes);
    must(call(cusparseSpGEMM_compute, &work_bytes, work.get()));

    int64_t rows, columns;
    must(cusparseSpMatGetSize(c.get(), &rows, &columns, &product.entries));
    product.column = allocate<int>(product.entries);
    product.value = allocate<float>(product.entries);
    must(cusparseCsrSetPointers(c.get(), product.start.get(), product.column.get(),
                                product.value.get()));
    must(call(cusparseSpGEMM_copy));
    return product;
}

double sum_of(const sparse &m)
{
    array<double> sum = allocate<double>(1);
    with_scratch([&](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, m.value.get(), sum.get(), m.entries);
    });
    return read_back(sum);
}

peer attempt_product(int repeats, const unit_rows &m, method by)
{
    cusparseHandle_t handle = nullptr;
    peer made = attempt(by.name, repeats, [&](timing *t) {
        if (!handle)
            must(cusparseCreate(&handle));
        sparse transposed = transpose(handle, m), product = {};
        time_on_device(t, [&] { product = multiply(handle, m, transposed, by); });
        require(std::abs(sum_of(product) / m.cosine_sum - 1) < 1e-3, "wrong product");
    });
    if (handle)
        cusparseDestroy(handle);
    return made;
}

template <class T>
peer attempt_sort(int repeats, const T *keys, const T *values, uint32_t n, int bits)
{
    return attempt("CUB sort", repeats, [&](timing *t) {
        sortable<T> k(keys, n), v(values, n);
        time_on_device(t, [&] {
            with_scratch([&](void *scratch, size_t &bytes) {
                return cub::DeviceRadixSort::SortPairs(scratch, bytes, k.buffers, v.buffers, n, 0,
                                                       bits);
            });
        });
    });
}

} // namespace

peer cub_sort_pairs(int repeats, const uint64_t *keys, const uint64_t *values, uint32_t n)
{
    return attempt_sort(repeats, keys, values, n, 64);
}

peer cub_sort_narrow(int repeats, const uint32_t *keys, const uint32_t *values, uint32_t n,
                     int bits)
{
    return attempt_sort(repeats, keys, values, n, bits);
}

peer cub_count(int repeats, const uint64_t *keys, uint32_t n, int bits, uint32_t distinct)
{
    return attempt("CUB sort, run-length", repeats, [&](timing *t) {
        sortable<uint64_t> k(keys, n);
        array<uint32_t> counts = allocate<uint32_t>(n), runs = allocate<uint32_t>(1);
        time_on_device(t, [&] {
            with_scratch([&](void *scratch, size_t &bytes) {
                return cub::DeviceRadixSort::SortKeys(scratch, bytes, k.buffers, n, 0, bits);
            });
            with_scratch([&](void *scratch, size_t &bytes) {
                return cub::DeviceRunLengthEncode::Encode(scratch, bytes, k.buffers.Current(),
                                                          k.buffers.Alternate(), counts.get(),
                                                          runs.get(), (int)n);
            });
        });
        require(read_back(runs) == distinct, "another number of keys");
    });
}

peer cusparse_cosines(int repeats, const unit_rows *m)
{
    peer best = {};
    for (method by : methods) {
        peer next = attempt_product(repeats, *m, by);
        if (!best.time.runs || (next.time.runs && median_ms(&next.time) < median_ms(&best.time)))
            best = next;
        if (next.time.runs && by.algorithm == CUSPARSE_SPGEMM_ALG3)
            break;
    }
    return best;
}
