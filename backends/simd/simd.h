/* The SIMD backend: one kernel source, built for each instruction set and precision. */
#ifndef MADWARP_BACKENDS_SIMD_SIMD_H
#define MADWARP_BACKENDS_SIMD_SIMD_H

#include "backends/schedule/schedule.h"

enum { SIMD_PRECISION_COUNT = 3 };

typedef struct instruction_set {
    bool (*is_available)(void);
    const backend *backends[SIMD_PRECISION_COUNT]; /* double, mixed, single */
} instruction_set;

/* The slowest comes first, and a NULL function last. */
extern const instruction_set simd_instruction_sets[];

/* What one warp of events needs while it is evaluated. */
typedef struct warp {
    char *scratch, *accumulators;
    const schedule *schedule;
    const accumulator_layout *layout;
    /* Where the colour sum leaves its results. That is `layout`, unless there are helicity lanes to sort out.
     */
    const accumulator_layout *colour_layout;
    const uint32_t *layout_words;
    const request *request;
    const selection *selection;
    const size_t *events; /* one for each lane; lanes past `count` repeat the last */
    int count;
} warp;

enum { SIMD_MOST_LANES = 16 };

typedef struct simd_backend {
    backend base;
    schedule_format format;
    void (*evaluate)(const warp *events);
} simd_backend;

/* lane_legs.c. Returns false if no leg serves, or if memory is short. Free the lanes in either case. */
bool helicity_lanes_choose(helicity_lanes *self, const request *wanted, uint32_t lanes);
void helicity_lanes_free(helicity_lanes *self);

/* program.c: the same for every instruction set. */
program *simd_prepare(const backend *self, const request *wanted, madwarp_error *error);
int simd_run(program *prepared, const selection *events, madwarp_error *error);
void simd_release(program *prepared);

#endif
