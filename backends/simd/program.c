/* Cuts a batch into warps, one event to a lane, and owns the schedule and scratch memory that they use. */
#include "backends/simd/simd.h"
#include "bridge/error.h"

#include <stdlib.h>
#include <string.h>

enum { SCRATCH_ALIGNMENT = 128 };

typedef struct simd_program {
    program base;
    schedule schedule;
    char *scratch;
} simd_program;

program *simd_prepare(const backend *self, const request *wanted, madwarp_error *error)
{
    schedule made;
    if (schedule_make(&made, wanted, &((const simd_backend *)self)->format, error) != 0)
        return NULL;
    size_t size = (made.scratch_size / SCRATCH_ALIGNMENT + 1) * SCRATCH_ALIGNMENT;
    simd_program *result = malloc(sizeof *result);
    char *scratch = aligned_alloc(SCRATCH_ALIGNMENT, size);
    if (result && scratch) {
        *result = (simd_program){{self, *wanted, made.flops}, made, memset(scratch, 0, size)};
        return &result->base;
    }
    free(result);
    free(scratch);
    schedule_free(&made);
    madwarp_error_set(error, "out of memory for %zu bytes of scratch", size);
    return NULL;
}

void simd_release(program *prepared)
{
    simd_program *self = (simd_program *)prepared;
    schedule_free(&self->schedule);
    free(self->scratch);
    free(self);
}

int simd_run(program *prepared, const selection *events, madwarp_error *error)
{
    (void)error;
    simd_program *self = (simd_program *)prepared;
    size_t lanes = (size_t)prepared->backend->lanes, numbers[SIMD_MOST_LANES];
    warp next = {self->scratch, &self->schedule, &prepared->request, events, numbers, 0};
    for (size_t first = 0; first < events->count; first += lanes) {
        /* Spare lanes repeat a real event, so they raise no exception that it does not. */
        size_t count = events->count - first < lanes ? events->count - first : lanes;
        for (size_t lane = 0; lane < lanes; lane++)
            numbers[lane] = selection_event(events, first + (lane < count ? lane : count - 1));
        next.count = (int)count;
        ((const simd_backend *)prepared->backend)->evaluate(&next);
    }
    return 0;
}
