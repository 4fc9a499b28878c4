/* Reads the settings in the environment.
 *
 * A name that is nearly one of ours is refused, or a slip in MADWARP_FALLBACK would pass unseen. Any other is
 * left alone: a site may set MADWARP_ROOT, and an old gridpack must run among a later release's variables. */
#include "config.h"

#include "base/error.h"
#include "vector_inc/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define PREFIX "MADWARP_"

enum { MOST_SLIPS = 2 };

/* Whether so many added, dropped or changed letters turn `typed`, which ends at an =, into `name`. */
static bool resembles(const char *typed, const char *name, int slips)
{
    while (*name && toupper((unsigned char)*typed) == toupper((unsigned char)*name))
        typed++, name++;
    const bool has_more = *typed && *typed != '=';
    if (!has_more && !*name)
        return true;
    return slips > 0 && ((has_more && resembles(typed + 1, name, slips - 1)) ||
                         (*name && resembles(typed, name + 1, slips - 1)) ||
                         (has_more && *name && resembles(typed + 1, name + 1, slips - 1)));
}

/* People also make a variable of the run_card's name, as in MADWARP_VECTOR_SIZE. */
static bool is_slip_for(const char *entry, const madwarp_key_spelling *key)
{
    const size_t length = strlen(key->variable), prefix = strlen(PREFIX);
    if (strncmp(entry, key->variable, length) == 0 && entry[length] == '=')
        return false;
    return resembles(entry, key->variable, MOST_SLIPS) ||
           (strncasecmp(entry, PREFIX, prefix) == 0 &&
            (resembles(entry + prefix, key->name, 0) ||
             (key->other_name && resembles(entry + prefix, key->other_name, 0))));
}

int madwarp_settings_check_variables(madwarp_error *error)
{
    for (char **entry = environ; entry && *entry; entry++)
        for (const madwarp_key_spelling *key = madwarp_keys; key < madwarp_keys + MADWARP_KEY_COUNT; key++)
            if (is_slip_for(*entry, key) && (*entry)[strlen(*entry) - 1] != '=')
                return madwarp_error_set(error,
                                         "the environment variable %.*s is no setting: write %s, or unset it",
                                         (int)strcspn(*entry, "="), *entry, key->variable);
    return 0;
}

int madwarp_settings_read_environment(madwarp_settings *settings, madwarp_error *error)
{
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        const char *variable = madwarp_keys[key].variable, *text = getenv(variable);
        if (text && *text && madwarp_settings_set(settings, key, text, variable, error) != 0)
            return -1;
    }
    return madwarp_settings_check_variables(error);
}
