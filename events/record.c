/* The columns are those of madevent's own files, which MadGraph's Python reads. */
#include "config.h"

#include "events/record.h"

#include "base/decimal.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 160 };

void madwarp_event_add_line(madwarp_event_record *event, const char *line, size_t length)
{
    static const char blanks[32] = "                                ";
    while (length >= sizeof blanks && memcmp(line + length - sizeof blanks, blanks, sizeof blanks) == 0)
        length -= sizeof blanks;
    while (length > 0 && line[length - 1] == ' ')
        length--;
    *(char *)mempcpy(madwarp_event_text(event) + event->text_length, line, length) = '\n';
    event->text_length += length + 1;
}

void madwarp_event_add_bias(madwarp_event_record *event, double weight)
{
    char *out = stpcpy(madwarp_event_text(event) + event->text_length, "<rwgt>\n<wgt id='bias'> ");
    out = madwarp_put_exponent(out, 15, 7, 0, weight);
    event->text_length = stpcpy(out, "</wgt>\n</rwgt>\n") - madwarp_event_text(event);
}

void madwarp_event_flush(madwarp_event_file *file)
{
    for (size_t done = 0; !file->error && done < file->length;) {
        const ssize_t written = write(file->descriptor, file->text + done, file->length - done);
        done += written > 0 ? (size_t)written : 0;
        file->error = written < 0 && errno != EINTR ? errno : 0;
    }
    file->length = 0;
}

static void print_text(const char *text, size_t length, madwarp_event_file *file)
{
    for (size_t part; length > 0; text += part, length -= part) {
        if (file->length == sizeof file->text)
            madwarp_event_flush(file);
        part = length < sizeof file->text - file->length ? length : sizeof file->text - file->length;
        memcpy(file->text + file->length, text, part);
        file->length += part;
    }
}

static void print_line(char *line, char *end, madwarp_event_file *file)
{
    *end++ = '\n';
    print_text(line, (size_t)(end - line), file);
}

static void print_heading(const madwarp_event_record *event, madwarp_event_file *file)
{
    char line[LONGEST_LINE], *out = madwarp_put_integer(line, 2, event->particle_count);
    out = madwarp_put_integer(out, 5, event->group);
    out = madwarp_put_exponent(out, 16, MADWARP_EVENT_WEIGHT_DIGITS, 3, event->weight);
    out = madwarp_put_exponent(out, 15, 7, 0, event->scale);
    out = madwarp_put_exponent(out, 15, 7, 0, event->alpha_em);
    out = madwarp_put_exponent(out, 15, 7, 0, event->alpha_s);
    print_line(line, out, file);
}

static void print_particle(const madwarp_particle *particle, madwarp_event_file *file)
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

void madwarp_event_print(const madwarp_event_record *event, madwarp_event_file *file)
{
    print_text("<event>\n", strlen("<event>\n"), file);
    print_heading(event, file);
    for (int index = 0; index < event->particle_count; index++)
        print_particle(&event->particles[index], file);
    print_text(madwarp_event_text(event), event->text_length, file);
    print_text("</event>\n", strlen("</event>\n"), file);
}
