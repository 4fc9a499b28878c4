/* The names of HIP's run time. */
#include "backends/gpu/device.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

static const char *describe(void *library, int status)
{
    __typeof__(hipGetErrorString) *look_up = dlsym(library, DRIVER_SYMBOL(hipGetErrorString));
    return look_up ? look_up(status) : "unknown error";
}

const platform hip_platform = {
    .name = "hip",
    .library = "libamdhip64.so." DRIVER_SYMBOL(HIP_VERSION_MAJOR),
    .symbols = {.start = DRIVER_SYMBOL(hipInit),
                .count_devices = DRIVER_SYMBOL(hipGetDeviceCount),
                .get_device = DRIVER_SYMBOL(hipDeviceGet),
                .get_attribute = DRIVER_SYMBOL(hipDeviceGetAttribute),
                .get_context_state = DRIVER_SYMBOL(hipDevicePrimaryCtxGetState),
                .retain_context = DRIVER_SYMBOL(hipDevicePrimaryCtxRetain),
                .release_context = DRIVER_SYMBOL(hipDevicePrimaryCtxRelease),
                .set_context = DRIVER_SYMBOL(hipCtxSetCurrent),
                .load_module = DRIVER_SYMBOL(hipModuleLoadData),
                .unload_module = DRIVER_SYMBOL(hipModuleUnload),
                .get_function = DRIVER_SYMBOL(hipModuleGetFunction),
                .get_function_attribute = DRIVER_SYMBOL(hipFuncGetAttribute),
                .create_stream = DRIVER_SYMBOL(hipStreamCreateWithFlags),
                .destroy_stream = DRIVER_SYMBOL(hipStreamDestroy),
                .wait_for_stream = DRIVER_SYMBOL(hipStreamSynchronize),
                .allocate = DRIVER_SYMBOL(hipMalloc),
                .release = DRIVER_SYMBOL(hipFree),
                .allocate_pinned = DRIVER_SYMBOL(hipHostMalloc),
                .release_pinned = DRIVER_SYMBOL(hipHostFree),
                .copy_in = DRIVER_SYMBOL(hipMemcpyHtoDAsync),
                .copy_out = DRIVER_SYMBOL(hipMemcpyDtoHAsync),
                .launch = DRIVER_SYMBOL(hipModuleLaunchKernel)},
    .attributes = {.processor_count = hipDeviceAttributeMultiprocessorCount,
                   .warp_size = hipDeviceAttributeWarpSize,
                   .block_shared_size = hipDeviceAttributeMaxSharedMemoryPerBlock,
                   .processor_shared_size = hipDeviceAttributeMaxSharedMemoryPerMultiprocessor,
                   .most_threads = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
    .out_of_memory = hipErrorOutOfMemory,
    .describe = describe};
