/* Programs downstream parse this block, so it is MadGraph's to the letter, with the remarks after its tags.
 */
#define _GNU_SOURCE
#include "events/systematics/declarations.h"

#include "events/systematics/python_format.h"

#include <stdlib.h>

/* MadGraph's groups may overlap. */
typedef struct open_groups {
    bool scale, emission;
    const madwarp_pdf_set *set;
} open_groups;

static void open_set_group(madwarp_buffer *out, const madwarp_pdf_set *set)
{
    madwarp_buffer_format(out, "<weightgroup name=\"%s\" combine=\"%s\"> # %d: ", set->name, set->error_type,
                          set->first_id);
    for (const char *at = madwarp_metadata_text(&set->metadata, "SetDesc", ""); *at; at++) {
        const bool is_arrow = at[0] == '=' && at[1] == '>';
        if (is_arrow || *at == '<' || *at == '>')
            madwarp_buffer_add_string(out, is_arrow ? ";" : *at == '<' ? ".lt." : ".gt.");
        else
            madwarp_buffer_add(out, at, 1);
        at += is_arrow;
    }
    madwarp_buffer_add_string(out, "\n");
}

static void switch_scale_groups(madwarp_buffer *out, open_groups *open, const madwarp_variation *item)
{
    const bool is_own_pdf = item->pdf == MADWARP_OWN_PDF;
    const bool is_central = item->mur == 1 && item->muf == 1 && item->dyn == MADWARP_OWN_SCALE;
    const bool is_scale = is_own_pdf && item->alps == 1 && !is_central;
    const bool is_emission = is_own_pdf && item->alps != 1 && is_central;
    if (is_scale != open->scale)
        madwarp_buffer_add_string(
            out, is_scale ? "<weightgroup name=\"Central scale variation\" combine=\"envelope\">\n"
                          : "</weightgroup> # scale\n");
    if (is_emission != open->emission)
        madwarp_buffer_add_string(
            out, is_emission ? "<weightgroup name=\"Emission scale variation\" combine=\"envelope\">\n"
                             : "</weightgroup> # ALPS\n");
    open->scale = is_scale;
    open->emission = is_emission;
}

static void switch_set_group(madwarp_buffer *out, open_groups *open, const madwarp_variations *variations,
                             const madwarp_variation *item)
{
    const madwarp_pdf_member pdf = madwarp_pdf_of(variations, item);
    const madwarp_pdf_set *begun =
        madwarp_has_own_scales(item) ? madwarp_whole_set(variations, madwarp_pdf_id(pdf)) : NULL;
    const char *ending = begun                                                   ? "# PDFSET to PDFSET"
                         : !madwarp_has_own_scales(item)                         ? "PDF "
                         : open->set && pdf.set->first_id != open->set->first_id ? "# PDFSET to PDF"
                                                                                 : NULL;
    if (open->set && ending)
        madwarp_buffer_format(out, "</weightgroup> %s\n", ending);
    if (begun)
        open_set_group(out, begun);
    if (ending)
        open->set = begun;
}

/* --weight_info also has fields for a space and a new line. */
static int add_formatted(madwarp_buffer *out, const madwarp_options *options, madwarp_option option,
                         const madwarp_variations *variations, const madwarp_variation *item, int id,
                         madwarp_error *error)
{
    const madwarp_field fields[] = {
        {"mur", MADWARP_FIELD_REAL, item->mur, NULL},
        {"muf", MADWARP_FIELD_REAL, item->muf, NULL},
        {"alps", MADWARP_FIELD_REAL, item->alps, NULL},
        {"dyn", MADWARP_FIELD_INTEGER, item->dyn, NULL},
        {"pdf", MADWARP_FIELD_INTEGER, madwarp_pdf_id(madwarp_pdf_of(variations, item)), NULL},
        {"id", MADWARP_FIELD_INTEGER, id, NULL},
        {"s", MADWARP_FIELD_TEXT, 0, " "},
        {"n", MADWARP_FIELD_TEXT, 0, "\n"},
    };
    const size_t count = sizeof fields / sizeof *fields - (option == MADWARP_WEIGHT_INFO ? 0 : 2);
    const char *format = madwarp_option_text(options, option, "%(id)i");
    if (strpbrk(format, option == MADWARP_WEIGHT_INFO ? "<>" : "<>'\"\n"))
        return madwarp_error_set(error, "--%s=%s would break the file's tags", madwarp_option_name(option),
                                 format);
    if (madwarp_python_format(out, format, fields, count))
        return 0;
    return madwarp_error_set(
        error, "--%s=%s is not understood: it takes fields such as %%(mur)s, %%(muf).1f and %%(id)i",
        madwarp_option_name(option), format);
}

static void add_attributes(madwarp_buffer *out, const madwarp_variation *item, madwarp_pdf_member pdf)
{
    madwarp_buffer_format(out, "MUR=\"%s\"  MUF=\"%s\"  ", madwarp_python_real(item->mur).text,
                          madwarp_python_real(item->muf).text);
    if (item->alps != 1)
        madwarp_buffer_format(out, "ALPSFACT=\"%s\"  ", madwarp_python_real(item->alps).text);
    if (item->dyn != MADWARP_OWN_SCALE)
        madwarp_buffer_format(out, "DYN_SCALE=\"%d\"  ", item->dyn);
    madwarp_buffer_format(out, "PDF=\"%d\" ", madwarp_pdf_id(pdf));
}

static void add_description(madwarp_buffer *out, const madwarp_variation *item, madwarp_pdf_member pdf)
{
    static const char *const SCALES[MADWARP_DYNAMICAL_SCALES] = {"sum pt", "HT", "HT/2", "sqrts"};
    if (item->mur != 1)
        madwarp_buffer_format(out, "MUR=%s ", madwarp_python_real(item->mur).text);
    if (item->muf != 1)
        madwarp_buffer_format(out, "MUF=%s ", madwarp_python_real(item->muf).text);
    if (item->alps != 1)
        madwarp_buffer_format(out, "alpsfact=%s ", madwarp_python_real(item->alps).text);
    if (item->dyn != MADWARP_OWN_SCALE)
        madwarp_buffer_format(out, "dyn_scale_choice=%s ", SCALES[item->dyn - 1]);
    if (item->pdf != MADWARP_OWN_PDF)
        madwarp_buffer_format(out, "PDF=%d MemberID=%d", pdf.set->first_id, pdf.number);
}

static int add_new_weights(madwarp_buffer *out, const madwarp_variations *variations,
                           const madwarp_options *options, int id, madwarp_error *error)
{
    open_groups open = {0};
    for (size_t index = 1; index < variations->count; index++, id++) {
        const madwarp_variation *item = &variations->items[index];
        switch_scale_groups(out, &open, item);
        switch_set_group(out, &open, variations, item);
        madwarp_buffer_add_string(out, "<weight id=\"");
        if (add_formatted(out, options, MADWARP_WEIGHT_FORMAT, variations, item, id, error) != 0)
            return -1;
        madwarp_buffer_add_string(out, "\" ");
        add_attributes(out, item, madwarp_pdf_of(variations, item));
        madwarp_buffer_add_string(out, "> ");
        if (!options->values[MADWARP_WEIGHT_INFO].count)
            add_description(out, item, madwarp_pdf_of(variations, item));
        else if (add_formatted(out, options, MADWARP_WEIGHT_INFO, variations, item, id, error) != 0)
            return -1;
        madwarp_buffer_add_string(out, " </weight>\n");
    }
    madwarp_buffer_add_string(out, open.scale || open.emission || open.set ? "</weightgroup>\n" : "");
    return 0;
}

/* MadGraph fills in each name in the events with the variation before its own. */
static void name_weights(madwarp_declarations *self, const madwarp_variations *variations,
                         const madwarp_options *options, int id)
{
    madwarp_buffer written = {0}, declared = {0};
    for (size_t index = 1; index < variations->count; index++, id++) {
        written.length = declared.length = 0;
        add_formatted(&written, options, MADWARP_WEIGHT_FORMAT, variations, &variations->items[index - 1], id,
                      NULL);
        add_formatted(&declared, options, MADWARP_WEIGHT_FORMAT, variations, &variations->items[index], id,
                      NULL);
        self->are_shifted |=
            strcmp(madwarp_texts_add(&self->names, madwarp_span_of(written.text)), declared.text) != 0;
    }
    madwarp_buffer_free(&written);
    madwarp_buffer_free(&declared);
}

/* What is in the quotes after `key`, as a copy. Empty if that is not there. */
static char *quoted_after(const char *line, const char *key)
{
    const char *found = strcasestr(line, key), *quote = found ? found + strlen(key) : "";
    const char *name = *quote == '"' || *quote == '\'' ? quote + 1 : "";
    return madwarp_span_copy((madwarp_span){name, name + strcspn(name, "\"'")});
}

/* The number after the highest one that names a weight. */
static int next_id(const char *block)
{
    static const char KEY[] = "<weight id=";
    int highest = 0;
    for (const char *at = block; (at = strcasestr(at, KEY)); at++) {
        char *name = quoted_after(at, KEY);
        int id;
        if (!name[strspn(name, "0123456789")] && strlen(name) < 10 && madwarp_is_integer(name, &id) &&
            id > highest)
            highest = id;
        free(name);
    }
    return highest + 1;
}

/* A group stays if any of its weights does. The lines after a weight's own go with it. */
static void add_kept_weights(madwarp_buffer *out, const char *block, const madwarp_weight_filter *filter)
{
    madwarp_buffer group = {0};
    bool has_weights = false, keeps_lines = false;
    for (const char *at = block; *at; at = madwarp_after_line(at)) {
        char *line = madwarp_span_copy((madwarp_span){at, strchrnul(at, '\n')}),
             *name = quoted_after(line, " id=");
        const madwarp_span trimmed = madwarp_span_trim(madwarp_span_of(line));
        const bool closes = madwarp_span_starts_with(trimmed, "</weightgroup");
        const char *opening = closes ? strstr(line, "<weightgroup")
                              : madwarp_span_starts_with(trimmed, "<weightgroup") ? line
                                                                                  : NULL;
        if (closes && has_weights)
            madwarp_buffer_format(out, "%s</weightgroup>\n", group.text);
        if (opening) {
            has_weights = false;
            group.length = 0;
            madwarp_buffer_format(&group, "%s\n", opening);
        } else if (!closes) {
            if (madwarp_span_starts_with(trimmed, "<weight"))
                has_weights |= keeps_lines = madwarp_weight_is_kept(filter, name);
            if (keeps_lines)
                madwarp_buffer_format(&group, "%s\n", line);
        }
        free(name);
        free(line);
    }
    madwarp_buffer_free(&group);
}

/* A new block follows the cards. */
static const char *place_for_block(const char *header)
{
    const char *parameters = madwarp_header_section(header, "slha").end,
               *run = madwarp_header_section(header, "MGRunCard").end;
    return madwarp_after_line(parameters && parameters > run ? parameters : run);
}

int madwarp_declare_weights(madwarp_declarations *declarations, const char *old_header,
                            const madwarp_variations *variations, const madwarp_options *options,
                            const madwarp_weight_filter *filter, madwarp_error *error)
{
    const madwarp_span old = madwarp_header_section(old_header, "initrwgt");
    const char *place = old.start ? old.start : place_for_block(old_header);
    char *old_block = madwarp_span_copy(old.start ? old : madwarp_span_of(""));
    const int first_id = options->values[MADWARP_START_ID].count ? options->start_id : next_id(old_block);
    madwarp_buffer block = {0};
    if (options->values[MADWARP_REMOVE_WGTS].count)
        add_kept_weights(&block, old_block, filter);
    else
        madwarp_buffer_add_string(&block, old_block);
    const int status = add_new_weights(&block, variations, options, first_id, error);
    if (status == 0) {
        const madwarp_span text = madwarp_span_trim(madwarp_span_of(block.text));
        madwarp_buffer_add(&declarations->header, old_header, (size_t)(place - old_header));
        madwarp_buffer_format(&declarations->header, "%s%.*s\n%s%s", old.start ? "" : "<initrwgt>\n",
                              (int)madwarp_span_length(text), text.start, old.start ? "" : "</initrwgt>\n",
                              old.start ? old.end : place);
        name_weights(declarations, variations, options, first_id);
    }
    madwarp_buffer_free(&block);
    free(old_block);
    return status;
}

void madwarp_declarations_free(madwarp_declarations *declarations)
{
    madwarp_buffer_free(&declarations->header);
    madwarp_texts_free(&declarations->names);
}
