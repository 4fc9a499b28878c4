/* The cards in the header of one of MadGraph's event files. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_HEADER_H
#define MADWARP_EVENTS_SYSTEMATICS_HEADER_H

#include "events/file/texts.h"

/* The lines between the one with <TAG> and the one with </TAG>, in any letter case. NULL if there are none.
 */
madwarp_span madwarp_header_section(const char *header, const char *tag);
/* The start of the next line. */
const char *madwarp_after_line(const char *text);

typedef struct madwarp_run_card {
    madwarp_texts names, values;
} madwarp_run_card;

void madwarp_run_card_parse(madwarp_run_card *card, madwarp_span text);
void madwarp_run_card_free(madwarp_run_card *card);
const char *madwarp_run_card_text(const madwarp_run_card *card, const char *name, const char *fallback);
/* NaN for a value that is no number. */
double madwarp_run_card_number(const madwarp_run_card *card, const char *name, double fallback);

/* Whether `text` is one of MadGraph's ways to write a logical value. */
bool madwarp_is_logical(const char *text, bool *value);

/* NaN for a value that is no number. */
double madwarp_param_card_number(madwarp_span card, const char *block, int index, double fallback);

#endif
