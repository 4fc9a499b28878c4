/* Words and numbers, as MadGraph reads them in a card. */
#include "base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the white space at `text`: as in MadGraph's Python, a no-break space counts. */
static size_t space_length(const char *text)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : isspace((unsigned char)*text) != 0;
}

char *madwarp_text_trim(char *text)
{
    while (space_length(text))
        text += space_length(text);
    char *end = text;
    for (char *at = text; *at;)
        if (space_length(at))
            at += space_length(at);
        else
            end = ++at;
    *end = '\0';
    return text;
}

char *madwarp_text_unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || (text[0] != '\'' && text[0] != '"') || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return madwarp_text_trim(text + 1);
}

double madwarp_text_count(char *text)
{
    for (char *at = text; *at; at++)
        if (*at == 'd' || *at == 'D')
            *at = 'e';
    char *end;
    double count = strtod(text, &end);
    if (strcmp(end, "k") == 0 || strcmp(end, "M") == 0)
        return count * (*end == 'k' ? 1e3 : 1e6);
    for (end = madwarp_text_trim(end); *end == '*' || *end == '/'; end = madwarp_text_trim(end)) {
        bool multiplies = *end == '*';
        double factor = strtod(end + 1, &end);
        if (!(factor > 0))
            return 0;
        count = multiplies ? count * factor : count / factor;
    }
    return *end ? 0 : count;
}

void madwarp_text_append(char *list, size_t size, const char *item)
{
    size_t length = strlen(list);
    snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
}
