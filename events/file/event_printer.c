/* An event's text, in the columns of MadGraph's Python. */
#include "events/file/event.h"

#include <string.h>

enum {
    LINE_ROOM = 14 * MADWARP_NUMBER_ROOM,
    MOMENTUM_DECIMALS = 10,
    WEIGHT_DECIMALS = 7,
    SCALE_DECIMALS = 8
};

static char *put(char *out, char character)
{
    *out = character;
    return out + 1;
}

static char *put_text(char *out, const char *text, size_t length)
{
    return (char *)memcpy(out, text, length) + length;
}

static void print_first_line(const madwarp_first_line *first, madwarp_buffer *buffer)
{
    char *out = madwarp_buffer_reserve(buffer, LINE_ROOM);
    out = madwarp_print_integer(out, 2, first->particle_count);
    out = madwarp_print_integer(put(out, ' '), 6, first->process);
    out = madwarp_print_signed_real(put(out, ' '), WEIGHT_DECIMALS, first->weight);
    out = madwarp_print_real(put(out, ' '), SCALE_DECIMALS, first->scale);
    out = madwarp_print_real(put(out, ' '), SCALE_DECIMALS, first->alpha_qed);
    out = madwarp_print_real(put(out, ' '), SCALE_DECIMALS, first->alpha_s);
    madwarp_buffer_end_at(buffer, put(out, '\n'));
}

static void print_particle(const madwarp_particle *particle, madwarp_buffer *buffer)
{
    char *out = madwarp_buffer_reserve(buffer, LINE_ROOM);
    out = madwarp_print_integer(put(out, ' '), 8, particle->pdg_code);
    out = madwarp_print_integer(put(out, ' '), 2, particle->status);
    for (int side = 0; side < 2; side++)
        out = madwarp_print_integer(put(out, ' '), 4, particle->mothers[side]);
    for (int side = 0; side < 2; side++)
        out = madwarp_print_integer(put(out, ' '), 4, particle->colours[side]);
    out = madwarp_print_signed_real(put(out, ' '), MOMENTUM_DECIMALS, particle->px);
    out = madwarp_print_signed_real(put(out, ' '), MOMENTUM_DECIMALS, particle->py);
    out = madwarp_print_signed_real(put(out, ' '), MOMENTUM_DECIMALS, particle->pz);
    out = madwarp_print_real(put(out, ' '), MOMENTUM_DECIMALS, particle->energy);
    out = madwarp_print_real(put(out, ' '), MOMENTUM_DECIMALS, particle->mass);
    out = madwarp_print_real(put(out, ' '), 4, particle->lifetime);
    out = madwarp_print_real(put(out, ' '), 4, particle->helicity);
    madwarp_buffer_end_at(buffer, put(out, '\n'));
}

/* Taking </event> or the weights out of the tags leaves empty lines, which are not printed. */
static void print_tags(const madwarp_buffer *tags, madwarp_buffer *buffer)
{
    char *out = madwarp_buffer_reserve(buffer, tags->length + 1);
    for (size_t start = 0, length; start < tags->length; start += length + 1) {
        const char *line = tags->text + start, *newline = memchr(line, '\n', tags->length - start);
        length = newline ? (size_t)(newline - line) : tags->length - start;
        if (length)
            out = put(put_text(out, line, length), '\n');
    }
    madwarp_buffer_end_at(buffer, out);
}

static void print_weight(const madwarp_named_weight *weight, madwarp_buffer *buffer)
{
    static const char OPENING[] = "<wgt id='", MIDDLE[] = "'> ", CLOSING[] = " </wgt>\n";
    const size_t length = madwarp_span_length(weight->name);
    char *out = madwarp_buffer_reserve(buffer, length + LINE_ROOM);
    out = put_text(put_text(out, OPENING, sizeof OPENING - 1), weight->name.start, length);
    out = madwarp_print_signed_real(put_text(out, MIDDLE, sizeof MIDDLE - 1), WEIGHT_DECIMALS, weight->value);
    madwarp_buffer_end_at(buffer, put_text(out, CLOSING, sizeof CLOSING - 1));
}

void madwarp_event_print(const madwarp_event *event, madwarp_buffer *out)
{
    madwarp_buffer_add_string(out, "<event");
    madwarp_buffer_add(out, event->attributes.text, event->attributes.length);
    madwarp_buffer_add_string(out, ">\n");
    print_first_line(&event->first, out);
    for (int index = 0; index < event->first.particle_count; index++)
        print_particle(&event->particles[index], out);
    madwarp_buffer_add(out, event->comments.text, event->comments.length);
    print_tags(&event->tags, out);
    if (event->weight_count) {
        madwarp_buffer_add_string(out, "<rwgt>\n");
        for (size_t index = 0; index < event->weight_count; index++)
            print_weight(&event->weights[index], out);
        madwarp_buffer_add_string(out, "</rwgt>\n");
    }
    madwarp_buffer_add_string(out, "</event>\n");
}
