/* The n-th module takes the n-th part of every batch. So all have the same mixture of cheap and costly
 * subprocesses, and each needs the schedules of only a few helicities. */
#include "events/reweight/team.h"

#include "events/file/threads.h"

#include <stdlib.h>

int madwarp_team_open(madwarp_team *self, const madwarp_theory *theory, const char *backend,
                      madwarp_error *error)
{
    *self = (madwarp_team){
        .modules = (madwarp_module **)madwarp_allocate(theory->path_count, sizeof(madwarp_module *))};
    while (self->count < theory->path_count &&
           (self->modules[self->count] = madwarp_module_open(theory, self->count, backend, error)))
        self->count++;
    return self->count ? 0 : -1;
}

void madwarp_team_close(madwarp_team *self)
{
    for (size_t index = 0; index < self->count; index++)
        madwarp_module_close(self->modules[index]);
    free((void *)self->modules);
}

typedef struct work {
    const madwarp_team *team;
    const madwarp_point *point;
    const madwarp_module_batch *batches;
    size_t batch_count;
    madwarp_error *errors; /* for each module; empty if all went well */
} work;

/* The first part is never empty. */
static madwarp_module_batch part_of(madwarp_module_batch whole, size_t part, size_t parts)
{
    const size_t first = (whole.count * part + parts - 1) / parts,
                 end = (whole.count * (part + 1) + parts - 1) / parts;
    return (madwarp_module_batch){.subprocess = whole.subprocess,
                                  .count = end - first,
                                  .legs = whole.legs,
                                  .momenta = whole.momenta + first * whole.legs * 4,
                                  .running = whole.running + first,
                                  .helicities = whole.helicities + first,
                                  .matrix_elements = whole.matrix_elements + first};
}

static void evaluate_part(void *context, size_t index, __attribute__((unused)) int thread)
{
    const work *self = context;
    madwarp_module *module = self->team->modules[index];
    madwarp_module_set_point(module, self->point);
    for (size_t batch = 0; batch < self->batch_count; batch++) {
        const madwarp_module_batch part = part_of(self->batches[batch], index, self->team->count);
        madwarp_error cause;
        if (part.count && (madwarp_module_prepare(module, part.subprocess, &cause) != 0 ||
                           madwarp_module_evaluate(module, &part, &cause) != 0)) {
            self->errors[index] = cause;
            return;
        }
    }
}

int madwarp_team_evaluate(const madwarp_team *self, const madwarp_point *point,
                          const madwarp_module_batch *batches, size_t batch_count, madwarp_error *error)
{
    work shared = {self, point, batches, batch_count, madwarp_allocate(self->count, sizeof(madwarp_error))};
    madwarp_share_out((int)self->count, self->count, evaluate_part, &shared);
    int status = 0;
    for (size_t index = 0; index < self->count && status == 0; index++)
        if (*shared.errors[index].message)
            status = madwarp_error_set(error, "%s", shared.errors[index].message);
    free(shared.errors);
    return status;
}
