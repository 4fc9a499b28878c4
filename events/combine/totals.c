/* The sums of a file's weights. */
#include "events/combine/totals.h"

#include "events/combine/editors.h"
#include "events/combine/sources.h"

#include <math.h>

static int add_event(madwarp_totals *self, const madwarp_first_line *first, madwarp_error *error)
{
    size_t row = 0;
    while (row < self->process_count && self->processes[row].process != first->process)
        row++;
    if (row == self->process_count) {
        self->processes =
            madwarp_grow(self->processes, &self->capacity, ++self->process_count, sizeof *self->processes);
        self->processes[row] = (madwarp_process_sum){first->process, 0};
    }
    self->processes[row].sum += first->weight;
    self->absolute += fabs(first->weight);
    self->events++;
    return isfinite(self->absolute) ? 0 : madwarp_error_set(error, "its weight is too large");
}

int madwarp_totals_read(madwarp_totals *self, const char *path, bool without_bias, madwarp_error *error)
{
    const char *const paths[] = {path, NULL};
    madwarp_chain chain = {.paths = paths};
    madwarp_event event = {0};
    madwarp_span text;
    madwarp_origin origin;
    int status;
    while ((status = madwarp_chain_next(&chain, &text, &origin, error)) > 0) {
        madwarp_error cause = {"it has no bias"};
        if (without_bias)
            status = madwarp_parse_without_bias(text, &event, &cause);
        else if (madwarp_event_parse_first_line(text, &event.first, &cause) != 0)
            status = -1;
        if (status == 0 && origin.number == 1)
            break;
        if (status <= 0 || add_event(self, &event.first, &cause) != 0) {
            status = madwarp_error_set(error, "%s, event %zu: %s", path, origin.number, cause.message);
            break;
        }
    }
    madwarp_chain_close(&chain);
    madwarp_event_free(&event);
    return status;
}
