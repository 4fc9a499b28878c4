/* Reads the options in a GPU backend's name. */
#include "backends/gpu/options.h"

#include "backends/gpu/work.h"
#include "base/error.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct option {
    const char *word;
    size_t member;
    long value; /* what the word sets; or, if it ends in =, the largest number that may follow */
    bool power_of_two;
} option;

#define MEMBER(name) offsetof(gpu_options, name)
static const option known[] = {{"event", MEMBER(by_event), 1, false},
                               {"helicity", MEMBER(by_helicity), 1, false},
                               {"helicities=", MEMBER(helicities), 256, true},
                               {"flat", MEMBER(flat), 1, false},
                               {"events=", MEMBER(events), 256, true},
                               {"threads=", MEMBER(threads), 1024, false},
                               {"blocks=", MEMBER(blocks), 32, false},
                               {"passes=", MEMBER(slices), 64, false},
                               {"global", MEMBER(in_global_memory), 1, false},
                               {"colour=kernel", MEMBER(colour_kernel), 1, false},
                               {"colour=atomic", MEMBER(colour_atomic), 1, false},
                               {"colour=tables", MEMBER(colour_tables), 1, false},
                               {"colour=shared", MEMBER(colour_kernel), 0, false},
                               {"momenta=recomputed", MEMBER(recomputes_momenta), 1, false},
                               {"momenta=stored", MEMBER(recomputes_momenta), 0, false},
                               {"currents=recomputed", MEMBER(recomputes_currents), 1, false},
                               {"flows=added", MEMBER(adds_to_flows), 1, false},
                               {"unbounded", MEMBER(unbounded), 1, false},
                               {"auto", MEMBER(automatic), AUTOMATIC_AT_ONCE, false},
                               {"auto=usual", MEMBER(automatic), AUTOMATIC_IF_WORTH_IT, false},
                               {"backwards", MEMBER(backwards), 1, false}};

static bool take(gpu_options *self, const option *tried, const char *word, size_t length)
{
    size_t own = strlen(tried->word);
    if (strncmp(word, tried->word, own) != 0)
        return false;
    char *end = (char *)word + own;
    bool numbered = tried->word[own - 1] == '=';
    long value = numbered ? strtol(end, &end, 10) : tried->value;
    if (end != word + length || (numbered && (value < 1 || value > tried->value)) ||
        (tried->power_of_two && value & (value - 1)))
        return false;
    memcpy((char *)self + tried->member, &value, sizeof value);
    return true;
}

int gpu_options_read(gpu_options *self, const char *text, madwarp_error *error)
{
    *self = (gpu_options){0};
    for (size_t length; *text == ':'; text += length) {
        length = strcspn(++text, ":");
        const option *tried = known, *end = known + sizeof known / sizeof *known;
        while (tried < end && !take(self, tried, text, length))
            tried++;
        if (tried == end)
            return madwarp_error_set(
                error,
                "`%.*s` is not a GPU layout: use event, helicity, helicities=N or events=N (a "
                "power of two up to 256), flat, global, threads=N, blocks=N, passes=N, "
                "colour=kernel|atomic|tables|shared, momenta=stored|recomputed, currents=recomputed, "
                "flows=added or "
                "unbounded",
                length < 100 ? (int)length : 100, text);
    }
    return 0;
}
