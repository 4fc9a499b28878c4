/* Collects a summary and writes it as JSON. Jobs have libc alone, so no library does that here. */
#include "base/summary.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key, *heading;
} kinds[MADWARP_REMARK_KIND_COUNT] = {
    [MADWARP_REMARK_VERSION] = {"version", "version "},
    [MADWARP_REMARK_FALLBACK] = {"fallback", "fallback: "},
    [MADWARP_REMARK_UNBATCHED] = {"unbatched", "unbatched: "},
    [MADWARP_REMARK_STOCK] = {"stock", "stock: "},
    [MADWARP_REMARK_STOPPED] = {"stopped", "stopped: "},
};

const char *madwarp_remark_key(madwarp_remark_kind kind)
{
    return kinds[kind].key;
}

const char *madwarp_remark_heading(madwarp_remark_kind kind)
{
    return kinds[kind].heading;
}

void madwarp_summary_remark(madwarp_summary *self, madwarp_remark_kind kind, const char *text)
{
    for (size_t i = 0; i < self->remark_count; i++)
        if (self->remarks[i].kind == kind && strcmp(self->remarks[i].text, text) == 0)
            return;
    madwarp_remark *remarks = realloc(self->remarks, (self->remark_count + 1) * sizeof *remarks);
    if (!remarks)
        return;
    self->remarks = remarks;
    char *copy = strdup(text);
    if (copy)
        remarks[self->remark_count++] = (madwarp_remark){kind, copy};
}

static void write_remark(const madwarp_remark *remark, FILE *file)
{
    fprintf(file, "{\"kind\": \"%s\", \"text\": \"", madwarp_remark_key(remark->kind));
    for (const unsigned char *letter = (const unsigned char *)remark->text; *letter; letter++)
        fprintf(file, *letter == '"' || *letter == '\\' || *letter < ' ' ? "\\u%04x" : "%c", *letter);
    fputs("\"}", file);
}

static void write_phases(const madwarp_summary *self, FILE *file)
{
#define PHASE_KEY(constant, key, title) key,
    static const char *const keys[] = {MADWARP_PHASES(PHASE_KEY)};
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++)
        fprintf(file, "%s\"%s\": {\"seconds\": %.6f, \"calls\": %ld}", phase ? ", " : ", \"phases\": {",
                keys[phase], self->seconds[phase], self->calls[phase]);
    fputc('}', file);
}

void madwarp_summary_write(const madwarp_summary *self, FILE *file)
{
    fprintf(file, MADWARP_SUMMARY_MARK "{\"format\": %d, \"remarks\": [", MADWARP_SUMMARY_FORMAT);
    for (size_t i = 0; i < self->remark_count; i++) {
        fputs(i ? ", " : "", file);
        write_remark(&self->remarks[i], file);
    }
    fputc(']', file);
    if (self->precision)
        fprintf(file, ", \"precision\": \"%s\", \"sampling\": \"%s\"", self->precision, self->sampling);
    if (self->has_counts)
        fprintf(file, ", \"matrix_elements\": {\"on_kernels\": %ld, \"in_fortran\": %ld}", self->on_kernels,
                self->in_fortran);
    if (self->has_phases)
        write_phases(self, file);
    fputs("}\n", file);
}

void madwarp_summary_clear(madwarp_summary *self)
{
    for (size_t i = 0; i < self->remark_count; i++)
        free(self->remarks[i].text);
    free(self->remarks);
    *self = (madwarp_summary){0};
}
