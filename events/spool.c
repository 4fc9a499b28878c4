/* Records in memory, and beyond that in a file without a name. */
#include "config.h"

#include "events/spool.h"

#include "fortran_iface/host/job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BYTES = 8 << 20 };

static _Noreturn void fail(void)
{
    madwarp_job_fail("cannot keep events in a temporary file: %s. TMPDIR chooses its folder",
                     strerror(errno));
}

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
                             .spilled_record = spool->spilled_record,
                             .largest_spilled = spool->largest_spilled};
}

void madwarp_spool_append(madwarp_spool *spool, const void *record, size_t size)
{
    if (!spool->memory)
        spool->memory = madwarp_job_resize(NULL, 1, MEMORY_BYTES);
    spool->count++;
    if (!spool->file && spool->bytes_in_memory + sizeof size + size <= MEMORY_BYTES) {
        char *place = spool->memory + spool->bytes_in_memory;
        memcpy(place, &size, sizeof size);
        memcpy(place + sizeof size, record, size);
        spool->bytes_in_memory += sizeof size + size;
        spool->count_in_memory++;
        return;
    }
    if (!spool->file && !(spool->file = open_temporary()))
        fail();
    /* Reading allocates nothing, so that a signal handler may do it. */
    if (size > spool->largest_spilled)
        spool->spilled_record = madwarp_job_resize(spool->spilled_record, 1, spool->largest_spilled = size);
    if (fwrite(&size, sizeof size, 1, spool->file) != 1 || fwrite(record, size, 1, spool->file) != 1)
        fail();
}

void madwarp_spool_rewind(madwarp_spool *spool)
{
    spool->next = spool->next_byte = 0;
    if (spool->file && fseek(spool->file, 0, SEEK_SET) != 0)
        fail();
}

const void *madwarp_spool_read(madwarp_spool *spool)
{
    size_t size;
    if (spool->next == spool->count)
        return NULL;
    if (spool->next++ < spool->count_in_memory) {
        const char *place = spool->memory + spool->next_byte;
        memcpy(&size, place, sizeof size);
        spool->next_byte += sizeof size + size;
        return place + sizeof size;
    }
    if (fread(&size, sizeof size, 1, spool->file) != 1)
        fail();
    if (fread(spool->spilled_record, size, 1, spool->file) != 1)
        fail();
    return spool->spilled_record;
}
