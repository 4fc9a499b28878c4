/* A harness program: one subprocess's kernels beside its Fortran. It reads no file, so it runs anywhere. */
#include "harness/modes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void usage(void)
{
    harness_fail("Usage: %s check [BACKENDS [POINTS]]\n"
                 "       %s bench [BACKENDS [POINTS [SECONDS [SDE_STRATEGY]]]]\n"
                 "BACKENDS is comma-separated, or all.",
                 subject.name, subject.name);
}

static double number(int argc, char **argv, int position, double otherwise)
{
    if (position >= argc)
        return otherwise;
    char *end = NULL;
    double value = strtod(argv[position], &end);
    if (*end || !(value > 0 && value <= 1e6))
        usage();
    return value;
}

int main(int argc, char **argv)
{
    bool checks = argc > 1 && strcmp(argv[1], "check") == 0;
    if (!checks && (argc < 2 || strcmp(argv[1], "bench") != 0))
        usage();
    const sample *events = sample_create((size_t)number(argc, argv, 3, checks ? 101 : 1024));
    if (checks && !(events && subject.process)) {
        printf("ok - %s # SKIP %s\n1..1\n", subject.name,
               events ? "it stays in Fortran" : "the param_card's masses leave it no phase space");
        return 0;
    }
    if (!events)
        harness_fail("the param_card's masses leave it no phase space");
    madwarp_bridge **bridges = sample_bridges(events, argc > 2 ? argv[2] : "all");
    if (checks)
        return harness_compare(events, bridges);
    return harness_time(events, bridges, (int)number(argc, argv, 5, 1), number(argc, argv, 4, 0.5));
}
