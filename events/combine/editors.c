/* What each of MadGraph's steps does to an event's text. */
#include "events/combine/editors.h"

#include <math.h>
#include <string.h>

enum { FIRST_LINE_WORDS = 6, WEIGHT_WORD = 2, WEIGHT_DECIMALS = 7 };

/* What stands before each word of the first line. */
typedef const char *const spacing[FIRST_LINE_WORDS];

static void add_span(madwarp_buffer *out, madwarp_span span)
{
    madwarp_buffer_add(out, span.start, madwarp_span_length(span));
}

/* `line` is trimmed, and is known to have all its words. */
static void add_first_line(madwarp_buffer *out, madwarp_span line, spacing gaps, const char *sign,
                           const char *weight)
{
    for (int index = 0; index < FIRST_LINE_WORDS; index++) {
        madwarp_span word = {line.start, line.start};
        while (word.end < line.end && !madwarp_is_blank(*word.end))
            word.end++;
        line = madwarp_span_trim((madwarp_span){word.end, line.end});
        madwarp_buffer_add_string(out, gaps[index]);
        if (index == WEIGHT_WORD) {
            madwarp_buffer_add_string(out, sign);
            madwarp_buffer_add_string(out, weight);
        } else {
            add_span(out, word);
        }
    }
    madwarp_buffer_add_string(out, "\n");
}

int madwarp_edit_in_columns(const void *context, madwarp_span text, madwarp_event *event, madwarp_buffer *out,
                            madwarp_error *error)
{
    if (madwarp_event_parse(text, event, error) != 0)
        return -1;
    event->first.weight = copysign(*(const double *)context, event->first.weight);
    madwarp_event_print(event, out);
    return 0;
}

/* Passes over empty lines and comments. Empty after the last. */
static madwarp_span take_content(madwarp_span *text)
{
    while (text->start < text->end) {
        const madwarp_span line = madwarp_take_line(text);
        if (line.start < line.end && *line.start != '#')
            return line;
    }
    return *text;
}

/* The event is parsed all the same, so that a damaged one is noticed. Its comments move ahead of its
 * particles. */
int madwarp_edit_in_own_words(const void *context, madwarp_span text, madwarp_event *event,
                              madwarp_buffer *out, madwarp_error *error)
{
    static spacing GAPS = {"", " ", " ", " ", " ", " "};
    if (madwarp_event_parse(text, event, error) != 0)
        return -1;
    char weight[MADWARP_NUMBER_ROOM];
    *madwarp_print_real(weight, WEIGHT_DECIMALS, *(const double *)context) = '\0';
    madwarp_take_line(&text);
    madwarp_buffer_add_string(out, "<event");
    madwarp_buffer_add(out, event->attributes.text, event->attributes.length);
    madwarp_buffer_add_string(out, ">\n");
    add_first_line(out, take_content(&text), GAPS, event->first.weight < 0 ? "-" : "+", weight);
    madwarp_buffer_add(out, event->comments.text, event->comments.length);
    for (madwarp_span line; line = take_content(&text), line.start < line.end;) {
        const char *closing = madwarp_span_find(line, "</event>");
        add_span(out, (madwarp_span){line.start, closing ? closing : line.end});
        madwarp_buffer_add_string(out, closing == line.start ? "" : "\n");
    }
    madwarp_buffer_add_string(out, "</event>\n");
    return 0;
}

/* MadGraph knows the first line only as the one after a plain <event>. */
static int replace_weight(madwarp_span text, spacing gaps, const char *weight, bool is_zero_negative,
                          madwarp_buffer *out, madwarp_error *error)
{
    madwarp_first_line first;
    if (madwarp_event_parse_first_line(text, &first, error) != 0)
        return -1;
    madwarp_span rest = text;
    madwarp_take_line(&rest);
    const madwarp_span opening = {text.start, rest.start}, line = madwarp_take_line(&rest);
    if (!madwarp_span_starts_with(text, "<event>") || line.start == line.end || *line.start == '#')
        return madwarp_error_set(error, "its first line does not follow a plain <event>");
    add_span(out, opening);
    add_first_line(out, line, gaps, first.weight < 0 || (first.weight == 0 && is_zero_negative) ? "-" : "",
                   weight);
    add_span(out, rest);
    madwarp_buffer_add_string(out, text.end[-1] == '\n' ? "" : "\n");
    return 0;
}

int madwarp_edit_for_joining(const void *context, madwarp_span text, madwarp_event *event,
                             madwarp_buffer *out, madwarp_error *error)
{
    static spacing GAPS = {" ", "   ", "  ", "  ", "  ", "  "};
    (void)event;
    return replace_weight(text, GAPS, context, true, out, error);
}

int madwarp_edit_for_merging(const void *context, madwarp_span text, madwarp_event *event,
                             madwarp_buffer *out, madwarp_error *error)
{
    static spacing GAPS = {" ", " ", " ", " ", " ", " "};
    (void)event;
    return replace_weight(text, GAPS, context, false, out, error);
}

int madwarp_parse_without_bias(madwarp_span text, madwarp_event *event, madwarp_error *error)
{
    if (madwarp_event_parse(text, event, error) != 0 || madwarp_event_parse_weights(event, error) != 0)
        return -1;
    for (size_t index = 0; index < event->weight_count; index++) {
        madwarp_named_weight *weight = &event->weights[index];
        if (madwarp_span_length(weight->name) != strlen("bias") ||
            !madwarp_span_starts_with(weight->name, "bias"))
            continue;
        if (weight->value == 0)
            return madwarp_error_set(error, "its bias is zero");
        event->first.weight /= weight->value;
        memmove(weight, weight + 1, (--event->weight_count - index) * sizeof *weight);
        return 1;
    }
    return 0;
}

int madwarp_edit_out_bias(const void *context, madwarp_span text, madwarp_event *event, madwarp_buffer *out,
                          madwarp_error *error)
{
    (void)context;
    const int found = madwarp_parse_without_bias(text, event, error);
    if (found <= 0)
        return found ? -1 : madwarp_error_set(error, "it has no bias");
    madwarp_event_print(event, out);
    return 0;
}
