/* The names of CUDA's driver. */
#include "backends/gpu/device.h"

#include <cuda.h>
#include <dlfcn.h>

static const char *describe(void *library, int status)
{
    const char *text = NULL;
    __typeof__(cuGetErrorString) *look_up = dlsym(library, DRIVER_SYMBOL(cuGetErrorString));
    return look_up && look_up(status, &text) == CUDA_SUCCESS ? text : "unknown error";
}

const platform cuda_platform = {
    .name = "cuda",
    .library = "libcuda.so.1",
    .symbols = {.start = DRIVER_SYMBOL(cuInit),
                .count_devices = DRIVER_SYMBOL(cuDeviceGetCount),
                .get_device = DRIVER_SYMBOL(cuDeviceGet),
                .get_attribute = DRIVER_SYMBOL(cuDeviceGetAttribute),
                .get_context_state = DRIVER_SYMBOL(cuDevicePrimaryCtxGetState),
                .retain_context = DRIVER_SYMBOL(cuDevicePrimaryCtxRetain),
                .release_context = DRIVER_SYMBOL(cuDevicePrimaryCtxRelease),
                .set_context = DRIVER_SYMBOL(cuCtxSetCurrent),
                .load_module = DRIVER_SYMBOL(cuModuleLoadData),
                .unload_module = DRIVER_SYMBOL(cuModuleUnload),
                .get_function = DRIVER_SYMBOL(cuModuleGetFunction),
                .get_function_attribute = DRIVER_SYMBOL(cuFuncGetAttribute),
                .set_function_attribute = DRIVER_SYMBOL(cuFuncSetAttribute),
                .create_stream = DRIVER_SYMBOL(cuStreamCreate),
                .destroy_stream = DRIVER_SYMBOL(cuStreamDestroy),
                .wait_for_stream = DRIVER_SYMBOL(cuStreamSynchronize),
                .allocate = DRIVER_SYMBOL(cuMemAlloc),
                .release = DRIVER_SYMBOL(cuMemFree),
                .allocate_pinned = DRIVER_SYMBOL(cuMemHostAlloc),
                .release_pinned = DRIVER_SYMBOL(cuMemFreeHost),
                .lock = DRIVER_SYMBOL(cuMemHostRegister),
                .unlock = DRIVER_SYMBOL(cuMemHostUnregister),
                .copy_in = DRIVER_SYMBOL(cuMemcpyHtoDAsync),
                .copy_out = DRIVER_SYMBOL(cuMemcpyDtoHAsync),
                .launch = DRIVER_SYMBOL(cuLaunchKernel)},
    .attributes = {.processor_count = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                   .warp_size = CU_DEVICE_ATTRIBUTE_WARP_SIZE,
                   .block_shared_size = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                   .processor_shared_size = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
                   .most_threads = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                   .dynamic_shared_size = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES},
    .read_only_lock = CU_MEMHOSTREGISTER_READ_ONLY,
    .out_of_memory = CUDA_ERROR_OUT_OF_MEMORY,
    .describe = describe};
