/* The backends that the tests run on. A new one needs only a row in backends.c. */
#ifndef MADWARP_TESTS_BRIDGE_BACKENDS_H
#define MADWARP_TESTS_BRIDGE_BACKENDS_H

#include <glib.h>

typedef struct test_backend {
    const char *name;
    gboolean (*runs_here)(void);
    gboolean is_simd; /* `cpp` may choose it */
    gboolean fuses;   /* has FMA, and so agrees bit for bit with the others that do */
    gboolean only_double;
} test_backend;

/* In the order in which `cpp` prefers them. Ends with a NULL name. */
extern const test_backend test_backends[];

#endif
