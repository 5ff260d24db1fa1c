/* The slot table under a space, with the calls of OpenCog's atomspace-gpu. It has no identity by
 * content: the caller picks each atom's slot. Gaps are legal, and storing again replaces a slot.
 *
 * Stores gather on the host and reach the device in batches; a read always sees them. A table is
 * for one thread at a time. Calls return 0 or -1. One
 * that returns nothing leaves its failure to the next one that returns a status. */
#ifndef VALENCE_GPU_ATOM_TABLE_H
#define VALENCE_GPU_ATOM_TABLE_H

#include "context.h"

typedef enum GpuBackendType {
    GPU_BACKEND_NONE,
    GPU_BACKEND_CUDA,
    GPU_BACKEND_OPENCL,
    GPU_BACKEND_CPU
} GpuBackendType;

typedef struct GpuAtomTable {
    GpuBackendType backend;
    uint32_t atom_count; /* the highest slot plus one; at most 2^31 */
    struct vln_slots *slots;
} GpuAtomTable;

/* Opens the device that $VALENCE_DEVICE names, or else the best. */
VLN_API int gpu_table_alloc(GpuAtomTable *t);
VLN_API void gpu_table_free(GpuAtomTable *t);
VLN_API void gpu_table_clear(GpuAtomTable *t);
/* Returns once every store is on the device. */
VLN_API void gpu_table_barrier(GpuAtomTable *t);

VLN_API int gpu_store_node(GpuAtomTable *t, uint32_t slot, uint16_t type, const char *name,
                           uint16_t name_len);
/* The members must have been stored, and must not contain `slot` at any depth. */
VLN_API int gpu_store_link(GpuAtomTable *t, uint32_t slot, uint16_t type, const uint32_t *outgoing,
                           uint16_t arity);

/* A null buffer asks for the length alone. No NUL is written after a name. */
VLN_API int gpu_fetch_node(const GpuAtomTable *t, uint32_t slot, uint16_t *type, char *name_buf,
                           uint16_t *name_len);
VLN_API int gpu_fetch_link(const GpuAtomTable *t, uint32_t slot, uint16_t *type, uint32_t *out_buf,
                           uint16_t *arity);

/* Optional: the two calls after it bring the index up to date by themselves. */
VLN_API int gpu_table_build_incoming(GpuAtomTable *t);
/* Each writes the lowest `max` slots of the set, rising, and sets *count to the whole set's size.
 */
VLN_API int gpu_fetch_incoming(const GpuAtomTable *t, uint32_t slot, uint32_t *buf, uint32_t max,
                               uint32_t *count);
VLN_API int gpu_intersect_incoming(const GpuAtomTable *t, uint32_t a, uint32_t b, uint32_t *out,
                                   uint32_t max, uint32_t *count);

#endif
