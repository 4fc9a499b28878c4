#include "events/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void madwarp_store_free(madwarp_event_store *store)
{
    madwarp_spool_free(&store->candidates);
    madwarp_spool_free(&store->selected);
    free(store->draft);
    memset(store, 0, sizeof *store);
}

madwarp_event_record *madwarp_store_draft(madwarp_event_store *store, int particle_count, size_t text_length)
{
    const size_t size = madwarp_event_size(
        &(madwarp_event_record){.particle_count = particle_count, .text_length = text_length});
    if (size > store->draft_capacity) {
        madwarp_event_record *larger = realloc(store->draft, size);
        if (!larger)
            return NULL;
        store->draft = larger;
        store->draft_capacity = size;
    }
    return store->draft;
}

bool madwarp_store_add_draft(madwarp_event_store *store, bool is_first)
{
    if (is_first)
        madwarp_spool_clear(&store->candidates);
    return madwarp_spool_append(&store->candidates, store->draft, madwarp_event_size(store->draft));
}

bool madwarp_store_begin_unweighting(madwarp_event_store *store)
{
    store->selection_is_stale = true;
    return madwarp_spool_rewind(&store->candidates);
}

const madwarp_event_record *madwarp_store_read(madwarp_event_store *store)
{
    if (madwarp_spool_is_at_end(&store->candidates) && !madwarp_spool_rewind(&store->candidates))
        return NULL;
    return store->last_read = madwarp_spool_read(&store->candidates);
}

bool madwarp_store_select(madwarp_event_store *store, double weight, int group)
{
    if (store->selection_is_stale)
        madwarp_spool_clear(&store->selected);
    store->selection_is_stale = false;
    /* Every candidate has been the draft, so that has the room. */
    const size_t size = madwarp_event_size(store->last_read);
    madwarp_event_record *event = memcpy(store->draft, store->last_read, size);
    event->weight = weight;
    event->group = group;
    return madwarp_spool_append(&store->selected, event, size);
}

bool madwarp_store_write(madwarp_event_store *store, const char *path)
{
    madwarp_event_file *file = &store->file;
    if (store->selected.count == 0)
        return true;
    if (!madwarp_spool_rewind(&store->selected) ||
        (file->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666)) < 0)
        return false;
    file->error = 0;
    while (!file->error && !madwarp_spool_is_at_end(&store->selected)) {
        const madwarp_event_record *event = madwarp_spool_read(&store->selected);
        if (event)
            madwarp_event_print(event, file);
        else
            file->error = errno;
    }
    madwarp_event_flush(file);
    if (close(file->descriptor) != 0 && !file->error)
        return false;
    errno = file->error;
    return !file->error;
}
