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

#endif
