/* A real GPU, through its vendor's library. That library obeys CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES.
 */
#include "backends/gpu/device.h"
#include "base/error.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>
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
    void *library, *context, *module, *functions[MOST_KERNELS], *streams[STREAM_COUNT];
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

static bool lock(device *base, host_range memory, lock_kind kind)
{
    driver *self = (driver *)base;
    return self->calls.lock && self->calls.set_context(self->context) == 0 &&
           self->calls.lock(memory.start, memory.size,
                            kind == LOCK_CONSTANT ? self->vendor->read_only_lock : 0) == 0;
}

static void unlock(device *base, const void *start)
{
    driver *self = (driver *)base;
    if (self->calls.set_context(self->context) == 0)
        self->calls.unlock(start);
}

static int copy(device *base, int stream, memory_kind kind, void *to, const void *from, size_t size,
                madwarp_error *error)
{
    driver *self = (driver *)base;
    return kind == MEMORY_DEVICE ? TRY_HERE(self, copy_in, to, from, size, self->streams[stream])
                                 : TRY_HERE(self, copy_out, to, from, size, self->streams[stream]);
}

static int launch(device *base, int stream, int kernel, grid shape, const void *work, madwarp_error *error)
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

static void leave_device(driver *self)
{
    if (self->context && self->calls.set_context(self->context) == 0) {
        for (int i = 0; i < STREAM_COUNT; i++)
            if (self->streams[i])
                self->calls.destroy_stream(self->streams[i]);
        if (self->module)
            self->calls.unload_module(self->module);
    }
    if (self->context)
        self->calls.release_context(self->number);
    self->context = self->module = NULL;
    memset(self->streams, 0, sizeof self->streams);
}

/* The library stays loaded: it has threads of its own. */
static void close_driver(device *base)
{
    leave_device((driver *)base);
    free(base);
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

static int read_attribute(driver *self, int attribute, uint32_t *value, madwarp_error *error)
{
    return TRY(self, get_attribute, (int *)value, attribute, self->number);
}

static int load_kernels(driver *self, const device_module *module, madwarp_error *error)
{
    const platform *vendor = self->vendor;
    device *facts = &self->base;
    facts->most_threads = UINT32_MAX;
    if (read_attribute(self, vendor->attributes.processor_count, &facts->processor_count, error) ||
        read_attribute(self, vendor->attributes.warp_size, &facts->warp_size, error) ||
        read_attribute(self, vendor->attributes.block_shared_size, &facts->block_shared_size, error) ||
        read_attribute(self, vendor->attributes.processor_shared_size, &facts->processor_shared_size, error))
        return -1;
    int status = self->calls.load_module(&self->module, module->image);
    if (status != 0)
        return madwarp_error_set(error,
                                 "the kernels do not load on this GPU (%s): configure madwarp with its "
                                 "architecture in --with-gpu-arch, or use the backend auto or cpp",
                                 vendor->describe(self->library, status));
    for (int i = 0, threads; i < MOST_KERNELS && module->names[i]; i++) {
        if (TRY(self, get_function, &self->functions[i], self->module, module->names[i]) ||
            TRY(self, get_function_attribute, &threads, vendor->attributes.most_threads, self->functions[i]))
            return -1;
        facts->most_threads =
            (uint32_t)threads < facts->most_threads ? (uint32_t)threads : facts->most_threads;
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        if (TRY(self, create_stream, &self->streams[i], 0))
            return -1;
    return self->calls.set_function_attribute &&
           TRY(self, set_function_attribute, self->functions[0], vendor->attributes.dynamic_shared_size,
               (int)facts->block_shared_size);
}

/* Jobs know nothing of each other, so they spread over the devices by a hash of their process numbers. A job
 * has a bridge for each subprocess, and the later ones join the device of the first: in exclusive-process
 * mode, a second device would be lost to the other jobs. */
static int first_choice(const driver *self, int count)
{
    const uint64_t hash = (uint32_t)((uint32_t)getpid() * 0x9e3779b9u);
    const int hashed = (int)(hash * (uint64_t)count >> 32);
    for (int turn = 0; turn < count; turn++) {
        int position = (hashed + turn) % count, number, is_open;
        unsigned flags;
        if (self->calls.get_device(&number, position) == 0 &&
            self->calls.get_context_state(number, &flags, &is_open) == 0 && is_open)
            return position;
    }
    return hashed;
}

static int enter_device(driver *self, int position, const device_module *module, madwarp_error *error)
{
    void *context;
    if (TRY(self, get_device, &self->number, position) || TRY(self, retain_context, &context, self->number))
        return -1;
    self->context = context;
    return TRY(self, set_context, context) || load_kernels(self, module, error);
}

/* A device may be another process's alone, have no memory left, or be of a kind that the kernels were not
 * compiled for. So each is tried in turn. */
static int find_device(driver *self, const device_module *module, madwarp_error *error)
{
    int count = 0;
    if (TRY(self, start, 0) || TRY(self, count_devices, &count))
        return -1;
    if (count == 0)
        return madwarp_error_set(error, "no %s device is visible: use the backend auto or cpp",
                                 self->vendor->name);
    madwarp_error cause = {""};
    for (int turn = 0, first = first_choice(self, count); turn < count; turn++) {
        if (enter_device(self, (first + turn) % count, module, &cause) == 0)
            return 0;
        leave_device(self);
    }
    return count == 1 ? madwarp_error_set(error, "%s", cause.message)
                      : madwarp_error_set(error, "none of the %d %s devices can be used; on the last, %s",
                                          count, self->vendor->name, cause.message);
}

device *driver_open(const platform *vendor, const device_module *module, madwarp_error *error)
{
    driver *self = calloc(1, sizeof *self);
    if (!self) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    self->base = (device){.allocate = allocate,
                          .release = release,
                          .lock = lock,
                          .unlock = unlock,
                          .copy = copy,
                          .launch = launch,
                          .wait = wait_for,
                          .close = close_driver};
    self->vendor = vendor;
    /* The caller may trap floating-point exceptions, which drivers raise freely. */
    fenv_t caller;
    feholdexcept(&caller);
    bool failed = find_calls(self, error) || find_device(self, module, error);
    fesetenv(&caller);
    if (!failed)
        return &self->base;
    close_driver(&self->base);
    return NULL;
}
