/* A real GPU, through its vendor's library. That library obeys CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES.
 */
#include "backends/gpu/device.h"
#include "bridge/error.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct driver {
    device base;
    const platform *vendor;
    struct {
#define CALL(call, ...) int (*call)(__VA_ARGS__);
        DRIVER_CALLS(CALL)
#undef CALL
    } calls;
    int number;
    void *library, *context, *module, *functions[KERNEL_COUNT], *streams[STREAM_COUNT];
} driver;

static int check(const driver *self, int status, const char *call, madwarp_error *error)
{
    if (status == 0)
        return 0;
    madwarp_error_set(error, "%s failed on the GPU (%s): use the backend auto or cpp", call,
                      self->vendor->describe(self->library, status));
    return status == self->vendor->out_of_memory ? DEVICE_FULL : -1;
}

#define TRY(self, call, ...) check(self, (self)->calls.call(__VA_ARGS__), (self)->vendor->symbols.call, error)

/* A bridge may move between threads, and bridges on several devices may share one. */
#define TRY_HERE(self, ...) (TRY(self, set_context, (self)->context) != 0 ? -1 : TRY(self, __VA_ARGS__))

static int allocate(device *base, memory_kind kind, size_t size, void **memory, madwarp_error *error)
{
    driver *self = (driver *)base;
    return kind == MEMORY_PINNED ? TRY_HERE(self, allocate_pinned, memory, size, 0)
                                 : TRY_HERE(self, allocate, memory, size);
}

/* After a fault nothing can be given back, and the driver frees it all when the process ends. */
static void release(device *base, memory_kind kind, void *memory)
{
    driver *self = (driver *)base;
    if (memory && self->calls.set_context(self->context) == 0)
        (kind == MEMORY_PINNED ? self->calls.release_pinned : self->calls.release)(memory);
}

static int copy(device *base, int stream, memory_kind kind, void *to, const void *from, size_t size,
                madwarp_error *error)
{
    driver *self = (driver *)base;
    return kind == MEMORY_DEVICE ? TRY_HERE(self, copy_in, to, from, size, self->streams[stream])
                                 : TRY_HERE(self, copy_out, to, from, size, self->streams[stream]);
}

static int launch(device *base, int stream, gpu_kernel kernel, grid shape, const gpu_work *work,
                  madwarp_error *error)
{
    driver *self = (driver *)base;
    void *arguments[] = {(void *)work};
    return TRY_HERE(self, launch, self->functions[kernel], shape.blocks, 1, 1, shape.threads, 1, 1,
                    shape.shared_size, self->streams[stream], arguments, NULL);
}

static int wait_for(device *base, int stream, madwarp_error *error)
{
    driver *self = (driver *)base;
    return TRY_HERE(self, wait_for_stream, self->streams[stream]);
}

/* The library stays loaded: it has threads of its own. */
static void close_driver(device *base)
{
    driver *self = (driver *)base;
    if (self->context && self->calls.set_context(self->context) == 0) {
        for (int i = 0; i < STREAM_COUNT; i++)
            if (self->streams[i])
                self->calls.destroy_stream(self->streams[i]);
        if (self->module)
            self->calls.unload_module(self->module);
        self->calls.release_context(self->number);
    }
    free(self);
}

static int find_calls(driver *self, madwarp_error *error)
{
    const platform *vendor = self->vendor;
    if (!(self->library = dlopen(vendor->library, RTLD_NOW | RTLD_LOCAL)))
        return madwarp_error_set(error, "this machine has no %s driver (%s): use the backend auto or cpp",
                                 vendor->name, dlerror());
#define CALL(call, ...)                                                                                      \
    if (vendor->symbols.call && !(self->calls.call = dlsym(self->library, vendor->symbols.call)))            \
        return madwarp_error_set(error, "%s lacks %s: update the driver", vendor->library,                   \
                                 vendor->symbols.call);
    DRIVER_CALLS(CALL)
#undef CALL
    return 0;
}

/* Jobs know nothing of each other, so they spread over the devices by a hash of their process numbers. */
static int choose_device(driver *self, madwarp_error *error)
{
    int count = 0;
    if (TRY(self, start, 0) || TRY(self, count_devices, &count))
        return -1;
    if (count == 0)
        return madwarp_error_set(error, "no %s device is visible: use the backend auto or cpp",
                                 self->vendor->name);
    uint64_t hash = (uint32_t)((uint32_t)getpid() * 0x9e3779b9u);
    return TRY(self, get_device, &self->number, (int)(hash * count >> 32)) ||
           TRY(self, retain_context, &self->context, self->number) || TRY(self, set_context, self->context);
}

static int read_attribute(driver *self, int attribute, uint32_t *value, madwarp_error *error)
{
    return TRY(self, get_attribute, (int *)value, attribute, self->number);
}

static int load_kernels(driver *self, const void *image, madwarp_error *error)
{
    static const char *const names[] = {GPU_KERNEL_NAMES};
    const platform *vendor = self->vendor;
    device *facts = &self->base;
    if (read_attribute(self, vendor->attributes.processor_count, &facts->processor_count, error) ||
        read_attribute(self, vendor->attributes.warp_size, &facts->warp_size, error) ||
        read_attribute(self, vendor->attributes.block_shared_size, &facts->block_shared_size, error) ||
        read_attribute(self, vendor->attributes.processor_shared_size, &facts->processor_shared_size, error))
        return -1;
    int status = self->calls.load_module(&self->module, image);
    if (status != 0)
        return madwarp_error_set(error,
                                 "the kernels do not load on this GPU (%s): configure madwarp with its "
                                 "architecture in --with-gpu-arch, or use the backend auto or cpp",
                                 vendor->describe(self->library, status));
    for (int i = 0, threads; i < KERNEL_COUNT; i++) {
        if (TRY(self, get_function, &self->functions[i], self->module, names[i]) ||
            TRY(self, get_function_attribute, &threads, vendor->attributes.most_threads, self->functions[i]))
            return -1;
        facts->most_threads =
            (uint32_t)threads < facts->most_threads ? (uint32_t)threads : facts->most_threads;
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        if (TRY(self, create_stream, &self->streams[i], 0))
            return -1;
    return self->calls.set_function_attribute &&
           TRY(self, set_function_attribute, self->functions[KERNEL_SHARED],
               vendor->attributes.dynamic_shared_size, (int)facts->block_shared_size);
}

device *driver_open(const platform *vendor, const void *image, madwarp_error *error)
{
    driver *self = calloc(1, sizeof *self);
    if (!self) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    self->base = (device){.most_threads = UINT32_MAX,
                          .allocate = allocate,
                          .release = release,
                          .copy = copy,
                          .launch = launch,
                          .wait = wait_for,
                          .close = close_driver};
    self->vendor = vendor;
    /* The caller may trap floating-point exceptions, which drivers raise freely. */
    fenv_t caller;
    feholdexcept(&caller);
    bool failed = find_calls(self, error) || choose_device(self, error) || load_kernels(self, image, error);
    fesetenv(&caller);
    if (!failed)
        return &self->base;
    close_driver(&self->base);
    return NULL;
}
