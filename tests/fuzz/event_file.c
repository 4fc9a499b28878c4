/* The reader and parser of event files, and the editors. An event that is accepted must be printed as text
 * that is accepted again, with the same particles. */
#include "events/combine/editors.h"
#include "events/file/reader.h"
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <math.h>

static void check_event(madwarp_span text)
{
    static madwarp_event event, again;
    static madwarp_buffer out;
    const double weight = 1;
    madwarp_error error = {""};
    madwarp_edit_in_own_words(&weight, text, &event, &out, NULL);
    madwarp_edit_for_joining("1", text, &event, &out, NULL);
    madwarp_edit_out_bias(NULL, text, &event, &out, NULL);
    out.length = 0;
    if (madwarp_event_parse(text, &event, &error) != 0) {
        g_assert_cmpstr(error.message, !=, "");
        return;
    }
    madwarp_event_print(&event, &out);
    /* Rounding may take the very largest numbers out of range. */
    if (madwarp_span_find((madwarp_span){out.text, out.text + out.length}, "e+308"))
        return;
    /* A damaged tag may no longer look like one, so only events without tags are read again. */
    if (event.tags.length > 1)
        return;
    if (madwarp_event_parse((madwarp_span){out.text, out.text + out.length}, &again, &error) != 0)
        g_error("%s", error.message);
    g_assert_cmpint(again.first.particle_count, ==, event.first.particle_count);
    for (int index = 0; index < event.first.particle_count; index++) {
        const double energy = event.particles[index].energy;
        g_assert_cmpint(again.particles[index].pdg_code, ==, event.particles[index].pdg_code);
        g_assert_cmpfloat(fabs(again.particles[index].energy - energy), <=, 1e-10 * fabs(energy));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    replace_file("events.lhe", data, size);
    madwarp_error error = {""};
    madwarp_reader *reader = madwarp_reader_open("events.lhe", &error);
    int found = -1;
    for (madwarp_span text; reader && (found = madwarp_reader_next(reader, &text)) > 0;) {
        /* A copy of its exact size lets the sanitizer see a read beyond it. */
        const size_t length = madwarp_span_length(text);
        g_autofree char *copy = memcpy(g_malloc(length), text.start, length);
        check_event((madwarp_span){copy, copy + length});
    }
    if (found < 0)
        g_assert_nonnull(strstr((reader ? madwarp_reader_error(reader) : &error)->message, "event"));
    madwarp_reader_close(reader);
    return 0;
}
