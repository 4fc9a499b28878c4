/* A CPU in a GPU's place, for testing the kernels and their host where there is no card. Fresh memory is
 * filled with NaNs, so that nothing can rely on it. */
#include "backends/gpu/device.h"
#include "backends/gpu/work.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* An AMD card's warps, and room for a large process. */
enum { PROCESSORS = 3, WARP_SIZE = 64, SHARED_SIZE = 160 << 10, NAN_BYTE = 0xff };

/* The kept arrays, and those of one batch. */
enum { MOST_LOCKS = 2 * LOCKABLE_COUNT };

typedef struct emulator {
    device base;
    device_module module;
    bool backwards;
    const void *locks[MOST_LOCKS]; /* where each starts, or NULL */
} emulator;

static int allocate(device *base, memory_kind kind, size_t size, void **memory, madwarp_error *error)
{
    (void)base, (void)kind;
    if (posix_memalign(memory, GPU_LINE, size ? size : 1) != 0) {
        madwarp_error_set(error, "the emulated GPU is out of memory");
        return DEVICE_FULL;
    }
    memset(*memory, NAN_BYTE, size);
    return 0;
}

static void release(device *base, memory_kind kind, void *memory)
{
    (void)base, (void)kind;
    free(memory);
}

static bool replace_lock(emulator *self, const void *before, const void *after)
{
    for (int i = 0; i < MOST_LOCKS; i++)
        if (self->locks[i] == before) {
            self->locks[i] = after;
            return true;
        }
    return false;
}

static bool lock(device *base, host_range memory, lock_kind kind)
{
    (void)kind;
    return replace_lock((emulator *)base, NULL, memory.start);
}

static void unlock(device *base, const void *start)
{
    replace_lock((emulator *)base, start, NULL);
}

/* If the caller frees memory that is still locked, a card goes on reading the old pages and reports nothing.
 * Reading each lock here turns that mistake into a crash, or a sanitizer's report. */
static void touch_locks(const emulator *self)
{
    for (int i = 0; i < MOST_LOCKS; i++)
        if (self->locks[i])
            (void)*(const volatile char *)self->locks[i];
}

static int copy(device *base, int stream, memory_kind kind, void *to, const void *from, size_t size,
                madwarp_error *error)
{
    (void)stream, (void)kind, (void)error;
    touch_locks((emulator *)base);
    memcpy(to, from, size);
    return 0;
}

static int wait_for(device *base, int stream, madwarp_error *error)
{
    (void)base, (void)stream, (void)error;
    return 0;
}

static int launch(device *base, int stream, int kernel, grid shape, const void *work, madwarp_error *error)
{
    (void)stream;
    emulator *self = (emulator *)base;
    if (shape.threads > base->most_threads || shape.shared_size > base->block_shared_size)
        return madwarp_error_set(error, "the block is too large for the emulated GPU");
    void *shared = NULL;
    if (allocate(base, MEMORY_PINNED, shape.shared_size, &shared, error) != 0)
        return -1;
    for (uint32_t turn = 0; turn < shape.blocks; turn++) {
        const uint32_t block = self->backwards ? shape.blocks - 1 - turn : turn;
        self->module.emulate(self->module.image, kernel, work,
                             (emulated_block){block, shape.blocks, shared, shape.threads, self->backwards});
    }
    release(base, MEMORY_PINNED, shared);
    return 0;
}

static void close_emulator(device *base)
{
    free(base);
}

device *emulator_open(const device_module *module, bool backwards, madwarp_error *error)
{
    emulator *self = malloc(sizeof *self);
    if (!self) {
        madwarp_error_set(error, "out of memory");
        return NULL;
    }
    *self = (emulator){{PROCESSORS, WARP_SIZE, MOST_BLOCK_THREADS, SHARED_SIZE, SHARED_SIZE, allocate,
                        release, lock, unlock, copy, launch, wait_for, close_emulator},
                       *module,

                       backwards,
                       {NULL}};
    return &self->base;
}
