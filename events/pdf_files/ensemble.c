/* A task reads a block's worth of members and interleaves them. Where the shape changes, a block ends early.
 */
#include "events/pdf_files/ensemble.h"

#include "events/file/threads.h"
#include "events/pdf_files/member_file.h"

#include <stdlib.h>

typedef struct workspace {
    madwarp_buffer name, path, text;
    madwarp_member_table tables[MADWARP_BLOCK_MEMBERS];
} workspace;

typedef struct loading {
    madwarp_ensemble *ensemble; /* each of whose blocks is, for now, at the place of its first member */
    const madwarp_pdf_library *library;
    const madwarp_pdf_member *members;
    workspace *workspaces; /* one a thread */
    madwarp_error *errors; /* one a task */
} loading;

static bool same_numbers(const double *one, const double *other, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (one[index] != other[index])
            return false;
    return true;
}

static bool same_axis(const madwarp_axis *one, const madwarp_axis *other)
{
    return one->count == other->count && same_numbers(one->knots, other->knots, one->count);
}

static bool same_shape(const madwarp_pdf_shape *one, const madwarp_pdf_shape *other)
{
    return same_axis(&one->x, &other->x) && same_axis(&one->q2, &other->q2) &&
           memcmp(one->flavours, other->flavours, sizeof one->flavours) == 0 &&
           one->extrapolator == other->extrapolator && one->floor == other->floor;
}

static bool same_coupling(const madwarp_coupling *one, const madwarp_coupling *other)
{
    return same_axis(&one->q2, &other->q2) && same_numbers(one->values, other->values, one->q2.count) &&
           one->loops == other->loops && one->most_flavours == other->most_flavours &&
           one->has_fixed_flavours == other->has_fixed_flavours &&
           same_numbers(one->thresholds, other->thresholds, MADWARP_QUARKS + 1) &&
           same_numbers(one->lambdas, other->lambdas, MADWARP_QUARKS + 1);
}

static int read_member(const loading *self, size_t index, workspace *space, madwarp_error *error)
{
    const madwarp_pdf_set *set = self->members[index].set;
    madwarp_buffer *text = &space->text;
    madwarp_error cause;
    space->name.length = 0;
    madwarp_buffer_format(&space->name, "%s/%s_%04d.dat", set->name, set->name, self->members[index].number);
    if (madwarp_pdf_library_load(self->library, space->name.text, &space->path, text, error) != 0)
        return -1;
    if (madwarp_member_parse((madwarp_span){text->text, text->text + text->length}, &set->metadata,
                             &self->ensemble->shapes[index], &space->tables[index % MADWARP_BLOCK_MEMBERS],
                             &self->ensemble->couplings[index], &cause) != 0)
        return madwarp_error_set(error, "%s: %s", space->path.text, cause.message);
    return 0;
}

static void interleave(const madwarp_member_table *tables, madwarp_pdf_block *block)
{
    const madwarp_pdf_shape *shape = block->shape;
    block->values = madwarp_allocate(tables->count, block->members * sizeof(double));
    for (size_t first = 0, end, in_file = 0; first < shape->q2.count; first = end) {
        end = madwarp_subgrid_end(&shape->q2, first);
        for (size_t x = 0; x < shape->x.count; x++)
            for (size_t q2 = first; q2 < end; q2++)
                for (size_t flavour = 0; flavour < shape->flavour_count; flavour++, in_file++) {
                    double *row = madwarp_block_row(block, flavour, x, q2);
                    for (size_t member = 0; member < block->members; member++)
                        row[member] = tables[member].values[in_file];
                }
    }
}

static void load_block(void *context, size_t task, int thread)
{
    const loading *self = context;
    madwarp_ensemble *ensemble = self->ensemble;
    workspace *space = &self->workspaces[thread];
    const size_t first = task * MADWARP_BLOCK_MEMBERS, end = first + MADWARP_BLOCK_MEMBERS < ensemble->count
                                                                 ? first + MADWARP_BLOCK_MEMBERS
                                                                 : ensemble->count;
    for (size_t index = first; index < end; index++)
        if (read_member(self, index, space, &self->errors[task]) != 0)
            return;
    for (size_t index = first; index < end; index += ensemble->blocks[index].members) {
        madwarp_pdf_block *block = &ensemble->blocks[index];
        block->shape = &ensemble->shapes[index];
        while (index + block->members < end && same_shape(block->shape, block->shape + block->members))
            block->members++;
        interleave(&space->tables[index - first], block);
    }
}

static void close_ranks(madwarp_ensemble *self)
{
    for (size_t index = 0; index < self->count; index++) {
        madwarp_pdf_block block = self->blocks[index], *place = &self->blocks[self->block_count];
        self->repeats_coupling[index] =
            index && same_coupling(&self->couplings[index], &self->couplings[index - 1]);
        if (!block.members)
            continue;
        if (self->block_count++ && same_shape(block.shape, place[-1].shape))
            block.shape = place[-1].shape;
        self->blocks[index] = (madwarp_pdf_block){0};
        *place = block;
    }
}

static void free_workspace(workspace *space)
{
    madwarp_buffer_free(&space->name);
    madwarp_buffer_free(&space->path);
    madwarp_buffer_free(&space->text);
    for (size_t member = 0; member < MADWARP_BLOCK_MEMBERS; member++)
        free(space->tables[member].values);
}

int madwarp_ensemble_load(madwarp_ensemble *ensemble, const madwarp_pdf_library *library,
                          const madwarp_pdf_member *members, size_t count, int threads, madwarp_error *error)
{
    *ensemble = (madwarp_ensemble){.count = count,
                                   .blocks = madwarp_allocate(count, sizeof *ensemble->blocks),
                                   .shapes = madwarp_allocate(count, sizeof *ensemble->shapes),
                                   .couplings = madwarp_allocate(count, sizeof *ensemble->couplings),
                                   .repeats_coupling = madwarp_allocate(count, sizeof(bool))};
    const size_t tasks = (count + MADWARP_BLOCK_MEMBERS - 1) / MADWARP_BLOCK_MEMBERS;
    loading work = {ensemble, library, members, madwarp_allocate((size_t)threads, sizeof(workspace)),
                    madwarp_allocate(tasks, sizeof(madwarp_error))};
    madwarp_share_out(threads, tasks, load_block, &work);
    int status = 0;
    for (size_t task = 0; status == 0 && task < tasks; task++)
        if (*work.errors[task].message)
            status = madwarp_error_set(error, "%s", work.errors[task].message);
    for (int thread = 0; thread < threads; thread++)
        free_workspace(&work.workspaces[thread]);
    free(work.workspaces);
    free(work.errors);
    if (status == 0)
        close_ranks(ensemble);
    return status;
}

void madwarp_ensemble_free(madwarp_ensemble *ensemble)
{
    for (size_t index = 0; index < ensemble->count; index++) {
        free(ensemble->blocks[index].values);
        madwarp_axis_free(&ensemble->shapes[index].x);
        madwarp_axis_free(&ensemble->shapes[index].q2);
        madwarp_axis_free(&ensemble->couplings[index].q2);
        free(ensemble->couplings[index].values);
    }
    free(ensemble->blocks);
    free(ensemble->shapes);
    free(ensemble->couplings);
    free(ensemble->repeats_coupling);
}

void madwarp_ensemble_densities(const madwarp_ensemble *ensemble, int pdg_code, double x, double scale,
                                double *out)
{
    madwarp_pdf_densities(ensemble->blocks, ensemble->block_count, pdg_code, x, scale * scale, out);
}

void madwarp_ensemble_couplings(const madwarp_ensemble *ensemble, double scale, double *out)
{
    for (size_t index = 0; index < ensemble->count; index++)
        out[index] = ensemble->repeats_coupling[index]
                         ? out[index - 1]
                         : madwarp_alpha_s(&ensemble->couplings[index], scale * scale);
}
