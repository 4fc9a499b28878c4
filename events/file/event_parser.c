/* From an event's text to its numbers. Tags stay text, but for the weights, which are parsed on request. */
#include "events/file/event.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { INCOMING = -1 };

static bool is_empty(madwarp_span span)
{
    return span.start == span.end;
}

static void add_span(madwarp_buffer *buffer, madwarp_span span)
{
    madwarp_buffer_add(buffer, span.start, madwarp_span_length(span));
}

static void add_line(madwarp_buffer *buffer, madwarp_span line)
{
    add_span(buffer, line);
    madwarp_buffer_add(buffer, "\n", 1);
}

static void clear(madwarp_buffer *buffer)
{
    buffer->length = 0;
    madwarp_buffer_add(buffer, "", 0);
}

static const char *find_quote(const char *text, const char *end)
{
    while (text < end && *text != '"' && *text != '\'')
        text++;
    return text;
}

/* Whatever quotes a value has, it is printed in double ones. */
static void parse_attributes(madwarp_span line, madwarp_buffer *out)
{
    for (const char *equals; (equals = madwarp_span_find(line, "="));) {
        madwarp_span name = {equals, equals + 1}, value = {equals + 1, equals + 1};
        while (name.start > line.start && (isalnum((unsigned char)name.start[-1]) || name.start[-1] == '_'))
            name.start--;
        const bool has_quote = value.start < line.end && (*value.start == '"' || *value.start == '\'');
        if (has_quote && find_quote(value.start + 1, line.end) < line.end)
            value = (madwarp_span){value.start + 1, find_quote(value.start + 1, line.end)};
        else
            while (value.end < line.end && !madwarp_is_blank(*value.end) && *value.end != '>')
                value.end++;
        madwarp_buffer_add_string(out, " ");
        add_span(out, name);
        madwarp_buffer_add_string(out, "\"");
        add_span(out, value);
        madwarp_buffer_add_string(out, "\"");
        line.start = value.end;
    }
}

/* Takes all up to the first line of numbers off *text. Comments on the way go to `comments`, unless NULL. */
static int take_first_line(madwarp_span *text, madwarp_first_line *first, madwarp_buffer *comments,
                           madwarp_error *error)
{
    madwarp_span line;
    do {
        line = madwarp_take_line(text);
        if (comments && !is_empty(line) && *line.start == '#')
            add_line(comments, line);
    } while (is_empty(line) ? !is_empty(*text) : *line.start == '#');
    if (madwarp_take_integer(&line, &first->particle_count) && madwarp_take_integer(&line, &first->process) &&
        madwarp_take_real(&line, &first->weight) && madwarp_take_real(&line, &first->scale) &&
        madwarp_take_real(&line, &first->alpha_qed) && madwarp_take_real(&line, &first->alpha_s) &&
        is_empty(line))
        return 0;
    return madwarp_error_set(error, "its first line is not two integers and four finite numbers");
}

int madwarp_event_parse_first_line(madwarp_span text, madwarp_first_line *first, madwarp_error *error)
{
    madwarp_take_line(&text);
    return take_first_line(&text, first, NULL, error);
}

static bool parse_particle(madwarp_span line, madwarp_particle *particle)
{
    int *const integers[] = {&particle->pdg_code,   &particle->status,     &particle->mothers[0],
                             &particle->mothers[1], &particle->colours[0], &particle->colours[1]};
    double *const reals[] = {&particle->px,   &particle->py,       &particle->pz,      &particle->energy,
                             &particle->mass, &particle->lifetime, &particle->helicity};
    for (size_t field = 0; field < sizeof integers / sizeof *integers; field++)
        if (!madwarp_take_integer(&line, integers[field]))
            return false;
    for (size_t field = 0; field < sizeof reals / sizeof *reals; field++)
        if (!madwarp_take_real(&line, reals[field]))
            return false;
    return true;
}

static int check_ancestry(const madwarp_event *event, madwarp_error *error)
{
    bool has_incoming = false;
    for (int earlier = 0; earlier < event->first.particle_count; earlier++) {
        const madwarp_particle *particle = &event->particles[earlier];
        has_incoming |= particle->status == INCOMING;
        for (int side = 0; side < 2; side++)
            if (particle->mothers[side] < 0 || particle->mothers[side] > earlier)
                return madwarp_error_set(error, "particle %d does not come after its mother", earlier + 1);
    }
    return has_incoming ? 0 : madwarp_error_set(error, "it has no incoming particle");
}

static void add_tag(madwarp_buffer *tags, madwarp_span line)
{
    const char *closing = madwarp_span_find(line, "</event>");
    if (closing) {
        add_span(tags, (madwarp_span){line.start, closing});
        line.start = closing + strlen("</event>");
    }
    add_line(tags, line);
}

int madwarp_event_parse(madwarp_span text, madwarp_event *event, madwarp_error *error)
{
    clear(&event->attributes);
    clear(&event->comments);
    clear(&event->tags);
    event->weight_count = 0;
    parse_attributes(madwarp_take_line(&text), &event->attributes);
    if (take_first_line(&text, &event->first, &event->comments, error) != 0)
        return -1;
    int lines = 0, kept = 0;
    while (!is_empty(text)) {
        const madwarp_span line = madwarp_take_line(&text);
        if (is_empty(line))
            continue;
        if (*line.start == '#') {
            add_line(&event->comments, line);
        } else if (event->tags.length || memchr(line.start, '<', madwarp_span_length(line))) {
            add_tag(&event->tags, line);
        } else {
            event->particles = madwarp_grow(event->particles, &event->particle_capacity, (size_t)kept + 1,
                                            sizeof *event->particles);
            madwarp_particle *particle = &event->particles[kept];
            lines++;
            if (!parse_particle(line, particle))
                return madwarp_error_set(error, "particle %d is not six integers and seven finite numbers",
                                         lines);
            kept += particle->energy != 0 || particle->status == INCOMING;
        }
    }
    if (lines != event->first.particle_count)
        return madwarp_error_set(error, "it announces %d particles, and has %d", event->first.particle_count,
                                 lines);
    event->first.particle_count = kept;
    return check_ancestry(event, error);
}

void madwarp_event_add_weight(madwarp_event *event, madwarp_span name, double value)
{
    event->weights = madwarp_grow(event->weights, &event->weight_capacity, event->weight_count + 1,
                                  sizeof *event->weights);
    event->weights[event->weight_count++] = (madwarp_named_weight){name, value};
}

/* What lies between <wgt and </wgt>, such as: id='7'> 1.5e+00 */
static bool parse_weight(madwarp_span text, madwarp_event *event)
{
    const char *opening = find_quote(text.start, text.end);
    if (opening == text.end)
        return false;
    const madwarp_span name = {opening + 1, find_quote(opening + 1, text.end)};
    const char *bracket = madwarp_span_find((madwarp_span){name.end, text.end}, ">");
    if (!bracket)
        return false;
    double value;
    text = madwarp_span_trim((madwarp_span){bracket + 1, text.end});
    if (!madwarp_take_real(&text, &value) || !is_empty(text))
        return false;
    madwarp_event_add_weight(event, name, value);
    return true;
}

int madwarp_event_parse_weights(madwarp_event *event, madwarp_error *error)
{
    madwarp_buffer *tags = &event->tags, *block = &event->weight_text;
    const char *end = tags->text + tags->length;
    const char *opening = madwarp_span_find((madwarp_span){tags->text, end}, "<rwgt>");
    if (!opening)
        return 0;
    const char *closing = madwarp_span_find((madwarp_span){opening, end}, "</rwgt>");
    if (!closing)
        return madwarp_error_set(error, "its <rwgt> block does not end");
    clear(block);
    add_span(block, (madwarp_span){opening, closing});
    closing += strlen("</rwgt>");
    char *gap = tags->text + (opening - tags->text);
    memmove(gap, closing, (size_t)(end - closing));
    madwarp_buffer_end_at(tags, gap + (end - closing));

    madwarp_span rest = {block->text, block->text + block->length};
    while ((rest.start = madwarp_span_find(rest, "<wgt"))) {
        const char *stop = madwarp_span_find(rest, "</wgt>");
        if (!stop || !parse_weight((madwarp_span){rest.start, stop}, event))
            return madwarp_error_set(error,
                                     "weight %zu of its <rwgt> block is not a name and a finite number",
                                     event->weight_count + 1);
        rest.start = stop;
    }
    return 0;
}

void madwarp_event_free(madwarp_event *event)
{
    free(event->particles);
    free(event->weights);
    madwarp_buffer_free(&event->attributes);
    madwarp_buffer_free(&event->comments);
    madwarp_buffer_free(&event->tags);
    madwarp_buffer_free(&event->weight_text);
    *event = (madwarp_event){0};
}
