/* How settings are spelt: what settings.c shares with the readers of the run_card and the environment. */
#ifndef MADWARP_VECTOR_INC_SPELLING_H
#define MADWARP_VECTOR_INC_SPELLING_H

#include "vector_inc/settings.h"

enum { LONGEST_TEXT = 127, MOST_CHOICES = 11 };

typedef struct madwarp_key_spelling {
    const char *name;
    const char *other_name; /* cudacpp's or MadGraph's; the first name wins if a card has both */
    const char *variable;
    const char *choices[MOST_CHOICES]; /* the default first; none for a count */
} madwarp_key_spelling;

extern const madwarp_key_spelling madwarp_keys[MADWARP_KEY_COUNT];

/* Takes the white space off both ends, in place. */
char *madwarp_text_trim(char *text);

/* MadGraph's integers: 1000, 1d3, 1e3, 1000.0, 1k, 1M, and products and quotients such as 32*8. Returns 0
 * for anything else. It changes `text`. */
double madwarp_text_count(char *text);

/* Adds to a list with commas between. */
void madwarp_text_append(char *list, size_t size, const char *item);

#endif
