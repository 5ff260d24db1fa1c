#include "device/opencl_loader.h"

#include <dlfcn.h>
#include <stdio.h>

enum { MOST_FOUND = 32, EXCHANGE_BYTES = 3 << 10 /* covers the dialect's own group memory */ };

/* The library is never closed: drivers leave threads running. */
static bool load(opencl_device *device)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    bool whole = library != NULL;
#define LOAD(name) whole = whole && (*(void **)&device->cl.name = dlsym(library, "cl" #name));
    OPENCL_CALLS(LOAD)
    return whole;
}

/* Reads a number of any width up to 64 bits; the host is little-endian. */
static u64 property(const opencl_device *device, cl_device_info name)
{
    u64 value = 0;
    device->cl.GetDeviceInfo(device->id, name, sizeof value, &value, NULL);
    return value;
}

static bool inspect(opencl_device *device)
{
    char name[1024] = "";
    device->cl.GetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    snprintf(device->info.name, sizeof device->info.name, "%.100s", name);
    device->info.memory = property(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->info.is_gpu = (property(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    u64 local = property(device, CL_DEVICE_LOCAL_MEM_SIZE);
    device->traits = (device_traits){
        .max_lanes = USUAL_LANES,
        .shared_bytes = (u32)LESSER(local, 64 << 10) - EXCHANGE_BYTES,
        .max_array = property(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .scratch_bytes = 4ULL << 30,
        .batch_bytes = 16 << 20,
    };
    return local >= LEAST_SHARED_BYTES + EXCHANGE_BYTES &&
           property(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= USUAL_LANES &&
           property(device, CL_DEVICE_ENDIAN_LITTLE) &&
           property(device, CL_DEVICE_COMPILER_AVAILABLE);
}

/* Counts *index down over the devices of one kind on a platform. */
static bool find_on(cl_platform_id platform, bool gpu, u32 *index, opencl_device *device)
{
    cl_device_id ids[MOST_FOUND];
    cl_uint count = 0;
    if (device->cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_FOUND, ids, &count))
        return false;
    for (cl_uint i = 0; i < LESSER(count, MOST_FOUND); i++) {
        device->id = ids[i];
        if (inspect(device) && device->info.is_gpu == gpu && (*index)-- == 0)
            return true;
    }
    return false;
}

bool opencl_find(u32 index, opencl_device *device)
{
    cl_platform_id platforms[MOST_FOUND];
    cl_uint count = 0;
    if (!load(device) || device->cl.GetPlatformIDs(MOST_FOUND, platforms, &count))
        return false;
    for (int gpu = 1; gpu >= 0; gpu--)
        for (cl_uint i = 0; i < LESSER(count, MOST_FOUND); i++)
            if (find_on(platforms[i], gpu, &index, device))
                return true;
    return false;
}
