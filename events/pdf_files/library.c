/* Each file is taken from the first folder that has it, but every folder's index counts. */
#include "events/pdf_files/library.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_installed_folder(madwarp_pdf_library *self, const char *lhapdf_config)
{
    /* By way of the environment, the program's name stays one word to the shell. */
    setenv("MADWARP_LHAPDF_CONFIG", lhapdf_config, 1);
    FILE *output = popen("\"$MADWARP_LHAPDF_CONFIG\" --datadir 2>/dev/null", "r");
    char line[4096];
    if (output && fgets(line, sizeof line, output))
        madwarp_texts_split(&self->folders, line, ":");
    if (output)
        pclose(output);
}

int madwarp_pdf_library_load(const madwarp_pdf_library *library, const char *name, madwarp_buffer *path,
                             madwarp_buffer *text, madwarp_error *error)
{
    for (size_t index = 0; index < library->folders.count; index++) {
        path->length = 0;
        madwarp_buffer_format(path, "%s/%s", library->folders.items[index], name);
        if (access(path->text, F_OK) == 0)
            return madwarp_buffer_load(text, path->text, error);
    }
    return madwarp_error_set(
        error, "%s is neither in LHAPDF_DATA_PATH nor in the folder that lhapdf-config names", name);
}

static int load_metadata(const madwarp_pdf_library *self, const char *name, madwarp_metadata *metadata,
                         madwarp_error *error)
{
    madwarp_buffer path = {0}, text = {0};
    madwarp_error cause;
    int status = madwarp_pdf_library_load(self, name, &path, &text, error);
    if (status == 0 &&
        madwarp_metadata_parse(metadata, &(madwarp_span){text.text, text.text + text.length}, &cause))
        status = madwarp_error_set(error, "%s: %s", path.text, cause.message);
    madwarp_buffer_free(&path);
    madwarp_buffer_free(&text);
    return status;
}

int madwarp_pdf_library_open(madwarp_pdf_library *library, const char *lhapdf_config, madwarp_error *error)
{
    const char *folders = getenv("LHAPDF_DATA_PATH");
    folders = folders ? folders : getenv("LHAPATH");
    folders = folders ? folders : "";
    madwarp_texts_split(&library->folders, folders, ":");
    const size_t length = strlen(folders);
    if (length < 2 || strcmp(folders + length - 2, "::") != 0)
        add_installed_folder(library, lhapdf_config);
    return load_metadata(library, "lhapdf.conf", &library->configuration, error);
}

static void free_set(madwarp_pdf_set *set)
{
    madwarp_metadata_free(&set->metadata);
    free(set->name);
    free(set->error_type);
    free(set);
}

void madwarp_pdf_library_close(madwarp_pdf_library *library)
{
    for (madwarp_pdf_set *set; (set = library->sets); free_set(set))
        library->sets = set->next;
    madwarp_metadata_free(&library->configuration);
    madwarp_texts_free(&library->folders);
}

static int read_set(const madwarp_pdf_library *self, madwarp_pdf_set *set, madwarp_error *error)
{
    enum { MOST_MEMBERS = 10000, LARGEST_ID = 1000000000 };
    madwarp_buffer name = {0};
    madwarp_buffer_format(&name, "%s/%s.info", set->name, set->name);
    set->metadata.parent = &self->configuration;
    const int status = load_metadata(self, name.text, &set->metadata, error);
    madwarp_buffer_free(&name);
    if (status != 0)
        return -1;
    if (!madwarp_is_integer(madwarp_metadata_text(&set->metadata, "SetIndex", ""), &set->first_id) ||
        !madwarp_is_integer(madwarp_metadata_text(&set->metadata, "NumMembers", ""), &set->size) ||
        set->first_id < 0 || set->first_id > LARGEST_ID || set->size < 1 || set->size > MOST_MEMBERS)
        return madwarp_error_set(error, "%s.info lacks a valid SetIndex or NumMembers", set->name);
    set->error_type =
        madwarp_span_copy(madwarp_span_of(madwarp_metadata_text(&set->metadata, "ErrorType", "unknown")));
    for (char *letter = set->error_type; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return 0;
}

int madwarp_pdf_by_name(madwarp_pdf_library *library, const char *name, int number,
                        madwarp_pdf_member *member, madwarp_error *error)
{
    madwarp_pdf_set *set = library->sets;
    while (set && strcmp(set->name, name) != 0)
        set = set->next;
    if (!set) {
        set = madwarp_allocate(1, sizeof *set);
        *set = (madwarp_pdf_set){.name = madwarp_span_copy(madwarp_span_of(name)), .next = library->sets};
        if (read_set(library, set, error) != 0) {
            free_set(set);
            return -1;
        }
        library->sets = set;
    }
    *member = (madwarp_pdf_member){set, number};
    if (number < 0 || number >= set->size)
        return madwarp_error_set(error, "the PDF set %s has members 0 to %d, and no member %d", name,
                                 set->size - 1, number);
    return 0;
}

/* An index lists each set by the number of its first member. This keeps the last that is not above `id`. */
static void search_index(madwarp_span index, int id, int *first_id, madwarp_buffer *name)
{
    while (index.start < index.end) {
        madwarp_span line = madwarp_take_line(&index);
        int listed;
        if (!madwarp_take_integer(&line, &listed) || listed > id || listed <= *first_id)
            continue;
        line = madwarp_span_trim(line);
        *first_id = listed;
        name->length = 0;
        madwarp_buffer_add(name, line.start, madwarp_span_length(line));
        name->text[strcspn(name->text, " \t")] = '\0';
    }
}

int madwarp_pdf_by_id(madwarp_pdf_library *library, int id, madwarp_pdf_member *member, madwarp_error *error)
{
    madwarp_buffer path = {0}, text = {0}, name = {0};
    int first_id = -1;
    for (size_t index = 0; index < library->folders.count; index++) {
        path.length = 0;
        madwarp_buffer_format(&path, "%s/pdfsets.index", library->folders.items[index]);
        if (madwarp_buffer_load(&text, path.text, NULL) == 0)
            search_index((madwarp_span){text.text, text.text + text.length}, id, &first_id, &name);
    }
    const int status = first_id < 0 ? madwarp_error_set(error, "no pdfsets.index lists the PDF %d", id)
                                    : madwarp_pdf_by_name(library, name.text, id - first_id, member, error);
    madwarp_buffer_free(&path);
    madwarp_buffer_free(&text);
    madwarp_buffer_free(&name);
    return status;
}
