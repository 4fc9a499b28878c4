/* A GPU with some kernels loaded, as the host sees it. Every call that can fail says why. */
#ifndef MADWARP_BACKENDS_GPU_DEVICE_H
#define MADWARP_BACKENDS_GPU_DEVICE_H

#include "backends/backend.h"
#include "backends/gpu/emulated_block.h"
#include "plan/backends.h"

#include <stdbool.h>

/* Work on one stream is done in order, and overlaps with that on the others. */
enum { STREAM_COUNT = 3 };

/* Besides 0 and -1. */
enum { DEVICE_FULL = 1 };

typedef enum memory_kind { MEMORY_DEVICE, MEMORY_PINNED } memory_kind;

/* A constant lock costs less, but the device may miss what the host writes while it lasts. */
typedef enum lock_kind { LOCK_CONSTANT, LOCK_WRITABLE } lock_kind;

typedef struct grid {
    uint32_t blocks, threads, shared_size;
} grid;

enum { MOST_KERNELS = 4 };

/* Kernels that were compiled together, and are launched by their numbers here. The first may ask for all the
 * shared memory that a block can have. */
typedef struct device_module {
    const void *image; /* what a GPU's compiler has made of them; or for the emulator their KERNEL_TABLE */
    const char *names[MOST_KERNELS]; /* NULL after the last */
    /* Calls an entry of that table, which only the module knows the type of. */
    void (*emulate)(const void *table, int kernel, const void *work, emulated_block block);
} device_module;

typedef struct device device;

/* A platform's own state follows this. */
struct device {
    uint32_t processor_count, warp_size, most_threads;
    uint32_t block_shared_size, processor_shared_size;
    int (*allocate)(device *self, memory_kind kind, size_t size, void **memory, madwarp_error *error);
    void (*release)(device *self, memory_kind kind, void *memory);
    /* Lets copies read the caller's memory as if it were pinned. A refusal is no failure. */
    bool (*lock)(device *self, host_range memory, lock_kind kind);
    void (*unlock)(device *self, const void *start);
    /* To memory of the given kind, from the other kind. */
    int (*copy)(device *self, int stream, memory_kind kind, void *to, const void *from, size_t size,
                madwarp_error *error);
    int (*launch)(device *self, int stream, int kernel, grid shape, const void *work, madwarp_error *error);
    int (*wait)(device *self, int stream, madwarp_error *error);
    void (*close)(device *self);
};

/* The driver calls that are used, which CUDA and HIP name differently and call alike. */
#define DRIVER_CALLS(CALL)                                                                                   \
    CALL(start, unsigned)                                                                                    \
    CALL(count_devices, int *)                                                                               \
    CALL(get_device, int *, int)                                                                             \
    CALL(get_attribute, int *, int, int)                                                                     \
    CALL(get_context_state, int, unsigned *, int *)                                                          \
    CALL(retain_context, void **, int)                                                                       \
    CALL(release_context, int)                                                                               \
    CALL(set_context, void *)                                                                                \
    CALL(load_module, void **, const void *)                                                                 \
    CALL(unload_module, void *)                                                                              \
    CALL(get_function, void **, void *, const char *)                                                        \
    CALL(get_function_attribute, int *, int, void *)                                                         \
    CALL(set_function_attribute, void *, int, int)                                                           \
    CALL(create_stream, void **, unsigned)                                                                   \
    CALL(destroy_stream, void *)                                                                             \
    CALL(wait_for_stream, void *)                                                                            \
    CALL(allocate, void **, size_t)                                                                          \
    CALL(release, void *)                                                                                    \
    CALL(allocate_pinned, void **, size_t, unsigned)                                                         \
    CALL(release_pinned, void *)                                                                             \
    CALL(lock, const void *, size_t, unsigned)                                                               \
    CALL(unlock, const void *)                                                                               \
    CALL(copy_in, void *, const void *, size_t, void *)                                                      \
    CALL(copy_out, void *, const void *, size_t, void *)                                                     \
    CALL(launch, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
         void **, void **)

/* Spells a call as the vendor's header does, which may add a version to it. */
#define DRIVER_SYMBOL(call) DRIVER_SPELLING(call)
#define DRIVER_SPELLING(call) #call

typedef struct platform {
    const char *name, *library;
    struct {
#define CALL(call, ...) const char *call;
        DRIVER_CALLS(CALL)
#undef CALL
    } symbols; /* set_function_attribute, lock and unlock may be NULL */
    struct {
        int processor_count, warp_size, block_shared_size, processor_shared_size;
        int most_threads, dynamic_shared_size; /* of a function */
    } attributes;
    unsigned read_only_lock; /* the flag for LOCK_CONSTANT */
    int out_of_memory;
    const char *(*describe)(void *library, int status);
} platform;

#define DECLARE_PLATFORM(name, built) extern const platform name##_platform;
EACH_GPU(DECLARE_PLATFORM)

/* driver.c. The vendor's library is opened only now, so a machine without one still runs on its CPU. */
device *driver_open(const platform *vendor, const device_module *module, madwarp_error *error);

/* choice.c: the same by the vendor's name. The library exports it for the kernels that a job brings along. */
device *madwarp_device_open(const char *vendor, const device_module *module, madwarp_error *error);

/* emulator.c: the same kernels on the CPU. With `backwards` its blocks and threads take their turns in
 * reverse. */
device *emulator_open(const device_module *module, bool backwards, madwarp_error *error);

#endif
