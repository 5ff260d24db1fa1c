/* Finds OpenCL at run time, so that Valence starts where it is not installed. */
#ifndef DEVICE_OPENCL_LOADER_H
#define DEVICE_OPENCL_LOADER_H

#include "device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// clang-format off
#define OPENCL_CALLS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(ReleaseContext) \
    X(CreateCommandQueue) X(ReleaseCommandQueue) X(CreateBuffer) X(ReleaseMemObject) \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer) X(EnqueueFillBuffer) \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(ReleaseKernel) X(SetKernelArg) X(EnqueueNDRangeKernel) X(Finish) \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject)
// clang-format on

#define OPENCL_POINTER(name) __typeof__(cl##name) *name;

typedef struct opencl_device {
    struct {
        OPENCL_CALLS(OPENCL_POINTER)
    } cl;
    cl_device_id id;
    vln_device_info info;
    device_traits traits;
} opencl_device;

/* Finds the index-th device that can run the dialect, counting GPUs first. */
bool opencl_find(u32 index, opencl_device *device);

#endif
