/* One event in binary form, and its text in a Les Houches file. */
#ifndef MADWARP_EVENTS_RECORD_H
#define MADWARP_EVENTS_RECORD_H

#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_particle {
    double momentum[5]; /* energy, three components, mass */
    int pdg, mothers[2], colours[2], status, helicity;
} madwarp_particle;

/* The particles are followed by the lines that end the event, already as text. */
typedef struct madwarp_event_record {
    double weight, scale, alpha_s, alpha_em;
    int group, particle_count;
    size_t text_length;
    madwarp_particle particles[];
} madwarp_event_record;

static inline char *madwarp_event_text(const madwarp_event_record *event)
{
    return (char *)(event->particles + event->particle_count);
}

static inline size_t madwarp_event_size(const madwarp_event_record *event)
{
    return sizeof *event + event->particle_count * sizeof *event->particles +
           (event->text_length + 7) / 8 * 8;
}

/* These two add to the text, for which there must be room: a line without its trailing blanks, and the block
 * with a bias module's weight. */
void madwarp_event_add_line(madwarp_event_record *event, const char *line, size_t length);
void madwarp_event_add_bias(madwarp_event_record *event, double weight);
enum { MADWARP_EVENT_BIAS_LENGTH = 64 };

enum { MADWARP_EVENT_WEIGHT_DIGITS = 7 };

/* It does without stdio, so that a signal handler can write events. */
typedef struct madwarp_event_file {
    int descriptor, error; /* the latter is the errno of the first write that failed, or 0 */
    size_t length;
    char text[1 << 16];
} madwarp_event_file;

void madwarp_event_print(const madwarp_event_record *event, madwarp_event_file *file);
void madwarp_event_flush(madwarp_event_file *file);

#endif
