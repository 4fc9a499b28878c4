/* The columns are those of madevent's own files, which MadGraph's Python reads. */
#include "config.h"

#include "standins/events/record.h"

#include "standins/text/decimal.h"

enum { LONGEST_LINE = 160 };

static void print_line(char *line, char *end, FILE *file)
{
    *end++ = '\n';
    fwrite_unlocked(line, 1, end - line, file);
}

static void print_heading(const madwarp_event_record *event, FILE *file)
{
    char line[LONGEST_LINE], *out = madwarp_put_integer(line, 2, event->particle_count);
    out = madwarp_put_integer(out, 5, event->group);
    out = madwarp_put_exponent(out, 16, MADWARP_EVENT_WEIGHT_DIGITS, 3, event->weight);
    out = madwarp_put_exponent(out, 15, 7, 0, event->scale);
    out = madwarp_put_exponent(out, 15, 7, 0, event->alpha_em);
    out = madwarp_put_exponent(out, 15, 7, 0, event->alpha_s);
    print_line(line, out, file);
}

static void print_particle(const madwarp_particle *particle, FILE *file)
{
    static const int components[] = {1, 2, 3, 0, 4};
    const int columns[] = {particle->status, particle->mothers[0], particle->mothers[1], particle->colours[0],
                           particle->colours[1]};
    const double lifetime = 0;

    char line[LONGEST_LINE], *out = madwarp_put_integer(line, 11, particle->pdg);
    for (int column = 0; column < 5; column++)
        out = madwarp_put_integer(out, 5, columns[column]);
    for (int column = 0; column < 5; column++)
        out = madwarp_put_exponent(out, 19, 11, 0, particle->momentum[components[column]]);
    out = madwarp_put_fixed(out, 3, 0, lifetime);
    out = madwarp_put_fixed(out, 4, 0, particle->helicity);
    print_line(line, out, file);
}

void madwarp_event_print(const madwarp_event_record *event, FILE *file)
{
    fputs("<event>\n", file);
    print_heading(event, file);
    for (int index = 0; index < event->particle_count; index++)
        print_particle(&event->particles[index], file);
    fwrite_unlocked(madwarp_event_text(event), 1, event->text_length, file);
    fputs("</event>\n", file);
}
