/* Puts itself between the GPU backend and one emulator at a time. */
#include "tests/bridge/faulty_device.h"

#include "backends/gpu/device.h"
#include "base/error.h"

#include <glib.h>

static device_faults expected;

static struct {
    device sound; /* the emulator's own functions */
    device_faults faults;
    GHashTable *sizes; /* of each block of device memory */
    size_t used;
    long launches;
} faulty;

void faulty_device_expect(device_faults faults)
{
    expected = faults;
}

static int allocate(device *self, memory_kind kind, size_t size, void **memory, madwarp_error *error)
{
    if (kind == MEMORY_DEVICE && faulty.faults.memory && faulty.used + size > faulty.faults.memory) {
        madwarp_error_set(error, "the faulty GPU is out of memory");
        return DEVICE_FULL;
    }
    const int status = faulty.sound.allocate(self, kind, size, memory, error);
    if (status == 0 && kind == MEMORY_DEVICE) {
        g_hash_table_insert(faulty.sizes, *memory, GSIZE_TO_POINTER(size));
        faulty.used += size;
    }
    return status;
}

static void release(device *self, memory_kind kind, void *memory)
{
    faulty.used -= GPOINTER_TO_SIZE(g_hash_table_lookup(faulty.sizes, memory));
    g_hash_table_remove(faulty.sizes, memory);
    faulty.sound.release(self, kind, memory);
}

static bool has_failed(void)
{
    return faulty.faults.failing_launch && faulty.launches >= faulty.faults.failing_launch;
}

/* As on a card, a fault shows only when the host waits, and no kernel runs after it. */
static int launch(device *self, int stream, int kernel, grid shape, const void *work, madwarp_error *error)
{
    faulty.launches++;
    return has_failed() ? 0 : faulty.sound.launch(self, stream, kernel, shape, work, error);
}

static int wait_for(device *self, int stream, madwarp_error *error)
{
    return has_failed() ? madwarp_error_set(error, "the GPU had a fault")
                        : faulty.sound.wait(self, stream, error);
}

static void close_device(device *self)
{
    g_assert_cmpuint(faulty.used, ==, 0);
    g_clear_pointer(&faulty.sizes, g_hash_table_unref);
    faulty.sound.close(self);
}

__typeof__(emulator_open) __real_emulator_open, __wrap_emulator_open;

device *__wrap_emulator_open(const device_module *module, bool backwards, madwarp_error *error)
{
    device *opened = __real_emulator_open(module, backwards, error);
    if (!opened || !(expected.memory || expected.failing_launch))
        return opened;
    g_assert_null(faulty.sizes);
    faulty =
        (__typeof__(faulty)){.sound = *opened, .faults = expected, .sizes = g_hash_table_new(NULL, NULL)};
    expected = (device_faults){0};
    opened->allocate = allocate;
    opened->release = release;
    opened->launch = launch;
    opened->wait = wait_for;
    opened->close = close_device;
    return opened;
}
