/* What a job or a build tells `madwarp status`. It is one line of JSON, which travels in the log because a
 * job without a shared disk sends nothing else back:
 *
 *     madwarp-summary: {"format": 1, "remarks": [{"kind": "fallback", "text": "..."}],
 *                       "precision": "double", "sampling": "stock",
 *                       "matrix_elements": {"on_kernels": 9000, "in_fortran": 30},
 *                       "phases": {"cuts": {"seconds": 0.02, "calls": 12000}, ...}}
 *
 * The last two members are there only for a job that has finished its integration. The plugin writes one
 * of its own, with the seconds of the launch's steps: {"format": 1, "steps": {"combine": {"cpu": 0.2, "wall":
 * 0.1}}}. A reader passes over members that it does not know, so `format` changes only if one of these
 * changes its meaning. */
#ifndef MADWARP_BASE_SUMMARY_H
#define MADWARP_BASE_SUMMARY_H

#include "base/phases.h"

#include <stdbool.h>
#include <stdio.h>

#define MADWARP_SUMMARY_MARK "madwarp-summary: "
enum { MADWARP_SUMMARY_FORMAT = 1 };

/* The lines of a log that `status` repeats. */
typedef enum madwarp_remark_kind {
    MADWARP_REMARK_VERSION,   /* with the backend, the precision and the batch's shape */
    MADWARP_REMARK_FALLBACK,  /* a subprocess stays in Fortran */
    MADWARP_REMARK_UNBATCHED, /* events run one at a time */
    MADWARP_REMARK_STOCK,     /* some other work is left to stock's routine */
    MADWARP_REMARK_STOPPED,
    MADWARP_REMARK_KIND_COUNT
} madwarp_remark_kind;

/* As the JSON names it. */
const char *madwarp_remark_key(madwarp_remark_kind kind);
/* What comes before the remark's text in a line for people, such as "fallback: ". */
const char *madwarp_remark_heading(madwarp_remark_kind kind);

typedef struct madwarp_remark {
    madwarp_remark_kind kind;
    char *text;
} madwarp_remark;

/* All zeros is an empty one. */
typedef struct madwarp_summary {
    madwarp_remark *remarks;
    size_t remark_count;
    const char *precision, *sampling; /* words of the settings, or NULL */
    bool has_counts, has_phases;
    long on_kernels, in_fortran;
    double seconds[MADWARP_PHASE_COUNT];
    long calls[MADWARP_PHASE_COUNT];
} madwarp_summary;

/* Copies the text, unless the summary has that remark already or memory has run out. */
void madwarp_summary_remark(madwarp_summary *self, madwarp_remark_kind kind, const char *text);

/* Writes the whole line. */
void madwarp_summary_write(const madwarp_summary *self, FILE *file);

void madwarp_summary_clear(madwarp_summary *self);

#endif
