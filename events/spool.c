/* Entries in memory, and beyond that in a file without a name. */
#include "config.h"

#include "events/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BYTES = 8 << 20 };

/* In the folder where gfortran puts the scratch file that this replaces. */
static FILE *open_temporary(void)
{
    const char *folders[] = {getenv("GFORTRAN_TMPDIR"), getenv("TMPDIR"), "/tmp"};
    for (size_t index = 0; index < sizeof folders / sizeof *folders; index++) {
        char *path;
        if (!folders[index] || asprintf(&path, "%s/madwarp-events.XXXXXX", folders[index]) < 0)
            continue;
        const int descriptor = mkstemp(path);
        if (descriptor >= 0)
            unlink(path);
        free(path);
        if (descriptor >= 0)
            return fdopen(descriptor, "w+");
    }
    return NULL;
}

void madwarp_spool_clear(madwarp_spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    *spool = (madwarp_spool){.memory = spool->memory,
                             .spilled_entry = spool->spilled_entry,
                             .largest_spilled = spool->largest_spilled};
}

void madwarp_spool_free(madwarp_spool *spool)
{
    madwarp_spool_clear(spool);
    free(spool->memory);
    free(spool->spilled_entry);
    *spool = (madwarp_spool){0};
}

static bool spill(madwarp_spool *spool, const void *entry, size_t size)
{
    if (!spool->file && !(spool->file = open_temporary()))
        return false;
    if (size > spool->largest_spilled) {
        char *larger = realloc(spool->spilled_entry, size);
        if (!larger)
            return false;
        spool->spilled_entry = larger;
        spool->largest_spilled = size;
    }
    return fwrite(&size, sizeof size, 1, spool->file) == 1 && fwrite(entry, size, 1, spool->file) == 1;
}

bool madwarp_spool_append(madwarp_spool *spool, const void *entry, size_t size)
{
    if (!spool->memory && !(spool->memory = malloc(MEMORY_BYTES)))
        return false;
    if (!spool->file && spool->bytes_in_memory + sizeof size + size <= MEMORY_BYTES) {
        char *place = spool->memory + spool->bytes_in_memory;
        memcpy(place, &size, sizeof size);
        memcpy(place + sizeof size, entry, size);
        spool->bytes_in_memory += sizeof size + size;
        spool->count_in_memory++;
    } else if (!spill(spool, entry, size)) {
        return false;
    }
    spool->count++;
    return true;
}

bool madwarp_spool_rewind(madwarp_spool *spool)
{
    spool->next = spool->next_byte = 0;
    return !spool->file || fseek(spool->file, 0, SEEK_SET) == 0;
}

const void *madwarp_spool_read(madwarp_spool *spool)
{
    size_t size;
    if (spool->next < spool->count_in_memory) {
        const char *place = spool->memory + spool->next_byte;
        memcpy(&size, place, sizeof size);
        spool->next++;
        spool->next_byte += sizeof size + size;
        return place + sizeof size;
    }
    errno = ENODATA; /* which the end of a file does not set */
    if (madwarp_spool_is_at_end(spool) || fread(&size, sizeof size, 1, spool->file) != 1 ||
        fread(spool->spilled_entry, size, 1, spool->file) != 1)
        return NULL;
    spool->next++;
    return spool->spilled_entry;
}
