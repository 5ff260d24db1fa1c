/* Declares a kernel once, for every back end.
 *
 *     ITEM_KERNEL(scale, IN(u32, from), OUT(u64, to), VAL(u32, factor))
 *     {
 *         a.to[i] = (u64)a.from[i] * a.factor;
 *     }
 *
 *     RUN_ITEMS(ctx, scale, n, .from = counts, .to = scaled, .factor = 3);
 *
 * The body of an ITEM_KERNEL handles item `i`. That of a KERNEL is the work of group `g`, and is
 * started by RUN with a shape. Both find their arguments in `a`, a struct named NAME_args.
 * Arguments that travel together form a view: define NAME_FIELDS, then VIEW(NAME) declares the
 * struct and PART(NAME, field) passes one. */
#ifndef DEVICE_KERNEL_H
#define DEVICE_KERNEL_H

#include "device/dialect.h"
#include "device/each.h"

/* An argument is (kind, type, its path in the struct, a flat name for OpenCL). */
#define IN(type, name) (array, const type, name, name)
#define OUT(type, name) (array, type, name, name)
#define VAL(type, name) (value, type, name, name)
#define PART(type, name) (view, type, name, name) EACH(PART_MEMBER, name, type##_FIELDS)
#define PART_MEMBER(view, argument) , APPLY(QUALIFY, view, UNWRAP argument)
#define QUALIFY(view, kind, type, path, flat) (kind##_in_view, type, view.path, view##_##flat)

#define UNWRAP(...) __VA_ARGS__
#define APPLY(f, ...) f(__VA_ARGS__)
#define BY_KIND(job, argument) APPLY(CALL_KIND, job, UNWRAP argument)
#define CALL_KIND(job, kind, ...) job##_##kind(__VA_ARGS__)

#define FIELD_array(type, path, flat) GLOBAL type *path;
#define FIELD_value(type, path, flat) type path;
#define FIELD_view FIELD_value
#define FIELD_array_in_view(...)
#define FIELD_value_in_view(...)

#define STRUCT_OF(name, ...)              \
    typedef struct name {                 \
        EACH(BY_KIND, FIELD, __VA_ARGS__) \
    } name
#define VIEW(name) STRUCT_OF(name, name##_FIELDS)

#define KERNEL_BODY(name) INLINE void name##_body(const name##_args a, const group g)
#define KERNEL(name, ...)                \
    STRUCT_OF(name##_args, __VA_ARGS__); \
    KERNEL_BODY(name);                   \
    KERNEL_ENTRY(name, __VA_ARGS__)      \
    KERNEL_BODY(name)

#define ITEM_BODY(name) INLINE void name##_item(const name##_args a, const u32 i)
#define ITEM_KERNEL(name, ...)                            \
    STRUCT_OF(name##_args, VAL(u32, items), __VA_ARGS__); \
    ITEM_BODY(name);                                      \
    KERNEL_BODY(name)                                     \
    {                                                     \
        EACH_IN_TILE (i, TILE, a.items)                   \
            name##_item(a, i);                            \
    }                                                     \
    KERNEL_ENTRY(name, VAL(u32, items), __VA_ARGS__)      \
    ITEM_BODY(name)

#if defined(OPENCL_SOURCE)

/* OpenCL allows no pointer inside a struct argument, so the entry rebuilds the struct. */
#define PARAMETER_array(type, path, flat) , GLOBAL char *flat##_buffer, u64 flat##_offset
#define PARAMETER_value(type, path, flat) , type flat##_value
#define PARAMETER_view(...)
#define PARAMETER_array_in_view PARAMETER_array
#define PARAMETER_value_in_view PARAMETER_value
#define UNPACK_array(type, path, flat) a.path = (GLOBAL type *)(flat##_buffer + flat##_offset);
#define UNPACK_value(type, path, flat) a.path = flat##_value;
#define UNPACK_view(...)
#define UNPACK_array_in_view UNPACK_array
#define UNPACK_value_in_view UNPACK_value

#define KERNEL_ENTRY(name, ...)                                                          \
    __kernel void name##_entry(SHARED u64 *memory EACH(BY_KIND, PARAMETER, __VA_ARGS__)) \
    {                                                                                    \
        SHARED u64 exchange[EXCHANGE_WORDS];                                             \
        name##_args a;                                                                   \
        EACH(BY_KIND, UNPACK, __VA_ARGS__)                                               \
        group g = {get_group_id(0), (SHARED u32 *)memory, exchange};                     \
        name##_body(a, g);                                                               \
    }

#elif defined(__CUDACC__)

#define KERNEL_ENTRY(name, ...)                                                            \
    extern "C" __global__ void __launch_bounds__(1024) name##_on_cuda(const name##_args a) \
    {                                                                                      \
        extern __shared__ u64 memory[];                                                    \
        __shared__ u64 exchange[TEAM];                                                     \
        name##_body(a, group{blockIdx.x, (u32 *)memory, exchange});                        \
    }

#else

#include "device/device.h"

#define DESCRIBE_array(type, path, flat) {offsetof(arguments, path), 0},
#define DESCRIBE_value(type, path, flat) {offsetof(arguments, path), sizeof(type)},
#define DESCRIBE_view(...)
#define DESCRIBE_array_in_view DESCRIBE_array
#define DESCRIBE_value_in_view DESCRIBE_value

#ifdef WITH_CUDA
#define CUDA_ENTRY(name) name##_on_cuda
#else
#define CUDA_ENTRY(name) NULL
#endif

/* The loader picks the AVX2 copy where the processor has it. */
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

/* The build defines KERNEL_SOURCE as the name of this file's kernels in OpenCL C. */
#define KERNEL_ENTRY(name, ...)                                                         \
    extern const char KERNEL_SOURCE[];                                                  \
    void name##_on_cuda(void);                                                          \
    FOR_EACH_PROCESSOR static void name##_on_cpu(const void *a, u32 index, u32 *memory) \
    {                                                                                   \
        name##_body(*(const name##_args *)a, (group){index, memory});                   \
    }                                                                                   \
    static void name##_launch(vln_context *ctx, shape size, name##_args a)              \
    {                                                                                   \
        typedef name##_args arguments;                                                  \
        static const kernel_field fields[] = {EACH(BY_KIND, DESCRIBE, __VA_ARGS__)};    \
        static const kernel entry = {#name "_entry", name##_on_cpu, CUDA_ENTRY(name),   \
                                     KERNEL_SOURCE,  fields,        COUNT_OF(fields)};  \
        launch(ctx, &entry, size, &a);                                                  \
    }

#define RUN(ctx, name, size, ...) name##_launch(ctx, size, (name##_args){__VA_ARGS__})
#define RUN_ITEMS(ctx, name, n, ...) \
    RUN(ctx, name, tiles(ctx, n, TILE, 0), .items = (u32)(n), __VA_ARGS__)

#endif
#endif
