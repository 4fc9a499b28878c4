/* Where the events of a rewritten file come from. */
#include "events/combine/sources.h"

#include <stdlib.h>

static int next_of(madwarp_reader **reader, const char *path, madwarp_span *text, madwarp_origin *origin,
                   madwarp_error *error)
{
    if (!*reader && !(*reader = madwarp_reader_open(path, error)))
        return -1;
    const int found = madwarp_reader_next(*reader, text);
    *origin = (madwarp_origin){path, madwarp_reader_count(*reader)};
    if (found < 0)
        *error = *madwarp_reader_error(*reader);
    return found;
}

int madwarp_chain_next(void *context, madwarp_span *text, madwarp_origin *origin, madwarp_error *error)
{
    for (madwarp_chain *self = context; *self->paths; self->paths++) {
        const int found = next_of(&self->reader, *self->paths, text, origin, error);
        if (found != 0)
            return found;
        madwarp_chain_close(self);
    }
    return 0;
}

void madwarp_chain_close(madwarp_chain *self)
{
    madwarp_reader_close(self->reader);
    self->reader = NULL;
}

int madwarp_picked_next(void *context, madwarp_span *text, madwarp_origin *origin, madwarp_error *error)
{
    madwarp_picked *self = context;
    if (self->done == self->selection->count)
        return 0;
    if (!self->readers)
        self->readers = (madwarp_reader **)madwarp_allocate(self->pool->file_count, sizeof(void *));
    const madwarp_pick pick = self->selection->picks[self->done++];
    const char *path = self->pool->files[pick.file].path;
    int found;
    do
        found = next_of(&self->readers[pick.file], path, text, origin, error);
    while (found > 0 && origin->number <= pick.event);
    return found ? found : madwarp_error_set(error, "%s has lost events while it was being read", path);
}

void madwarp_picked_close(madwarp_picked *self)
{
    for (size_t file = 0; self->readers && file < self->pool->file_count; file++)
        madwarp_reader_close(self->readers[file]);
    free((void *)self->readers);
    self->readers = NULL;
}
