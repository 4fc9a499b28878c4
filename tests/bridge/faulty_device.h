/* Makes the emulated GPU short of memory, or lets it fail. A program that uses this is linked with the static
 * library and --wrap=emulator_open. */
#ifndef MADWARP_TESTS_BRIDGE_FAULTY_DEVICE_H
#define MADWARP_TESTS_BRIDGE_FAULTY_DEVICE_H

#include <stddef.h>

typedef struct device_faults {
    size_t memory;       /* the device's bytes; 0 for no limit */
    long failing_launch; /* counted from 1; 0 for none */
} device_faults;

/* Applies to the next emulator that is opened, and to no other. */
void faulty_device_expect(device_faults faults);

#endif
