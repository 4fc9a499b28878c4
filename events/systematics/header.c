/* A run_card has lines `value = name ! comment`, and a param_card has blocks of lines `index value`. */
#define _GNU_SOURCE
#include "events/systematics/header.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *madwarp_after_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

madwarp_span madwarp_header_section(const char *header, const char *tag)
{
    char opening[32], closing[32];
    snprintf(opening, sizeof opening, "<%s>", tag);
    snprintf(closing, sizeof closing, "</%s>", tag);
    const char *start = strcasestr(header, opening);
    start = start ? madwarp_after_line(start) : NULL;
    const char *end = start ? strcasestr(start, closing) : NULL;
    while (end > start && end[-1] != '\n')
        end--;
    return (madwarp_span){end ? start : NULL, end};
}

void madwarp_run_card_parse(madwarp_run_card *card, madwarp_span text)
{
    while (text.start < text.end) {
        char *line = madwarp_span_copy(madwarp_take_line(&text));
        line[strcspn(line, "#!")] = '\0';
        char *equals = strrchr(line, '=');
        if (equals) {
            *equals = '\0';
            madwarp_texts_add(&card->names, madwarp_span_of(madwarp_text_trim(equals + 1)));
            char *value = madwarp_text_trim(line);
            const bool is_one_string = *value && strchr(value + 1, *value) == value + strlen(value) - 1;
            madwarp_texts_add(&card->values,
                              madwarp_span_of(is_one_string ? madwarp_text_unquote(value) : value));
        }
        free(line);
    }
}

void madwarp_run_card_free(madwarp_run_card *card)
{
    madwarp_texts_free(&card->names);
    madwarp_texts_free(&card->values);
}

const char *madwarp_run_card_text(const madwarp_run_card *card, const char *name, const char *fallback)
{
    for (size_t index = card->names.count; index--;)
        if (strcasecmp(card->names.items[index], name) == 0)
            return card->values.items[index];
    return fallback;
}

static double fortran_number(madwarp_span text)
{
    char *copy = madwarp_span_copy(text), *exponent = strpbrk(copy, "dD");
    if (exponent)
        *exponent = 'e';
    double value;
    const bool is_number = madwarp_is_real(copy, &value);
    free(copy);
    return is_number ? value : NAN;
}

double madwarp_run_card_number(const madwarp_run_card *card, const char *name, double fallback)
{
    const char *text = madwarp_run_card_text(card, name, NULL);
    return text ? fortran_number(madwarp_span_of(text)) : fallback;
}

bool madwarp_is_logical(const char *text, bool *value)
{
    static const char *const WORDS[] = {"0",    "1",       "f",      "t",   "false",
                                        "true", ".false.", ".true.", "off", "on"};
    for (size_t index = 0; index < sizeof WORDS / sizeof *WORDS; index++)
        if (strcasecmp(text, WORDS[index]) == 0) {
            *value = index % 2;
            return true;
        }
    return false;
}

double madwarp_param_card_number(madwarp_span card, const char *block, int index, double fallback)
{
    bool is_inside = false;
    while (card.start < card.end) {
        char *line = madwarp_span_copy(madwarp_take_line(&card));
        line[strcspn(line, "#")] = '\0';
        madwarp_texts words = {0};
        madwarp_texts_split(&words, line, " \t");
        int listed;
        if (words.count >= 2 && !madwarp_is_integer(words.items[0], &listed))
            is_inside = strcasecmp(words.items[0], "block") == 0 && strcasecmp(words.items[1], block) == 0;
        else if (words.count == 2 && is_inside && listed == index)
            fallback = fortran_number(madwarp_span_of(words.items[1]));
        madwarp_texts_free(&words);
        free(line);
    }
    return fallback;
}
