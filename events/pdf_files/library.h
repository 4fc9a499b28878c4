/* Finds LHAPDF 6 sets by their names and numbers, where LHAPDF would. */
#ifndef MADWARP_EVENTS_PDF_FILES_LIBRARY_H
#define MADWARP_EVENTS_PDF_FILES_LIBRARY_H

#include "events/pdf_files/metadata.h"

typedef struct madwarp_pdf_set {
    char *name, *error_type; /* the latter in lower case */
    int first_id, size;
    madwarp_metadata metadata;
    struct madwarp_pdf_set *next;
} madwarp_pdf_set;

typedef struct madwarp_pdf_member {
    const madwarp_pdf_set *set;
    int number;
} madwarp_pdf_member;

static inline int madwarp_pdf_id(madwarp_pdf_member member)
{
    return member.set->first_id + member.number;
}

/* All zeros is a closed one. It owns the sets that it has found. */
typedef struct madwarp_pdf_library {
    madwarp_texts folders;
    madwarp_metadata configuration;
    madwarp_pdf_set *sets;
} madwarp_pdf_library;

/* It searches LHAPDF_DATA_PATH, or else LHAPATH, and then the folder that the program `lhapdf_config` names,
 * if there is such a program. Close it after a failure too. */
int madwarp_pdf_library_open(madwarp_pdf_library *library, const char *lhapdf_config, madwarp_error *error);
void madwarp_pdf_library_close(madwarp_pdf_library *library);

int madwarp_pdf_by_name(madwarp_pdf_library *library, const char *name, int number,
                        madwarp_pdf_member *member, madwarp_error *error);
int madwarp_pdf_by_id(madwarp_pdf_library *library, int id, madwarp_pdf_member *member, madwarp_error *error);

/* Loads the first file of that name in the library's folders, and leaves its path in `path`. */
int madwarp_pdf_library_load(const madwarp_pdf_library *library, const char *name, madwarp_buffer *path,
                             madwarp_buffer *text, madwarp_error *error);

#endif
