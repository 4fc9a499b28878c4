/* Words and numbers, as MadGraph reads them in a card. */
#ifndef MADWARP_BASE_TEXT_H
#define MADWARP_BASE_TEXT_H

#include <stddef.h>

/* Takes the white space off both ends, in place. */
char *madwarp_text_trim(char *text);

/* Takes off a pair of quotes and the white space inside them, in place. */
char *madwarp_text_unquote(char *text);

/* MadGraph's integers: 1000, 1d3, 1e3, 1000.0, 1k, 1M, and products and quotients such as 32*8. Returns 0
 * for anything else. It changes `text`. */
double madwarp_text_count(char *text);

/* Adds to a list with commas between. */
void madwarp_text_append(char *list, size_t size, const char *item);

#endif
