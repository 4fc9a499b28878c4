/* The keys and values that the user may set. */
#include "config.h"

#include "vector_inc/settings.h"

#include "base/error.h"
#include "base/text.h"
#include "plan/backends.h"
#include "vector_inc/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_COUNT = 1000000000 };

const madwarp_key_spelling madwarp_keys[MADWARP_KEY_COUNT] = {
    [MADWARP_KEY_WARP_SIZE] = {"vector_size", "warp_size", "MADWARP_WARP_SIZE", {NULL}},
    [MADWARP_KEY_NB_WARP] = {"nb_warp", NULL, "MADWARP_NB_WARP", {NULL}},
    [MADWARP_KEY_BACKEND] = {"madwarp_backend",
                             "cudacpp_backend",
                             "MADWARP_BACKEND",
                             {"auto", "cpp", EACH_BACKEND(BACKEND_AS_ITEM) "fortran", NULL}},
    [MADWARP_KEY_PRECISION] = {"madwarp_precision",
                               "floating_type",
                               "MADWARP_PRECISION",
                               {"double", "mixed", "single"}},
    [MADWARP_KEY_SAMPLING] = {"madwarp_sampling", NULL, "MADWARP_SAMPLING", {"stock", "vector"}},
    [MADWARP_KEY_DRIVER] = {"madwarp_driver", NULL, "MADWARP_DRIVER", {"madwarp", "madevent"}},
    [MADWARP_KEY_FALLBACK] = {"madwarp_fallback", NULL, "MADWARP_FALLBACK", {"warn", "error"}},
    [MADWARP_KEY_STANDINS] = {"madwarp_standins", NULL, "MADWARP_STANDINS", {"all", "none"}},
};

typedef struct remark {
    madwarp_key key;
    const char *value;
    const char *text;
} remark;

static const remark synonyms[] = {{MADWARP_KEY_BACKEND, "cppauto", "cpp"},
                                  {MADWARP_KEY_BACKEND, "simd", "cpp"},
                                  {MADWARP_KEY_PRECISION, "d", "double"},
                                  {MADWARP_KEY_PRECISION, "m", "mixed"},
                                  {MADWARP_KEY_PRECISION, "f", "single"}};

const char *madwarp_settings_name(madwarp_key key)
{
    return madwarp_keys[key].name;
}

static void store(madwarp_setting *setting, const char *value, const char *origin)
{
    snprintf(setting->value, sizeof setting->value, "%s", value);
    snprintf(setting->origin, sizeof setting->origin, "%s", origin);
}

void madwarp_settings_init(madwarp_settings *settings)
{
    *settings = (madwarp_settings){0};
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        store(&settings->of[key], madwarp_keys[key].choices[0] ? madwarp_keys[key].choices[0] : "auto",
              "default");
}

bool madwarp_settings_is(const madwarp_settings *settings, madwarp_key key, const char *value)
{
    return strcmp(settings->of[key].value, value) == 0;
}

/* Not by strtol, which here would ask for a symbol that glibc has had only since 2.38. */
long madwarp_settings_count(const madwarp_settings *settings, madwarp_key key)
{
    return (long)strtod(settings->of[key].value, NULL);
}

static int set_count(madwarp_setting *setting, char *word, const char *origin)
{
    char digits[sizeof setting->value] = "auto";
    if (strcasecmp(word, "auto") != 0) {
        double count = madwarp_text_count(word);
        if (!(count >= 1 && count <= MOST_COUNT) || count != (double)(int)count)
            return -1;
        snprintf(digits, sizeof digits, "%d", (int)count);
    }
    store(setting, digits, origin);
    return 0;
}

static int set_choice(madwarp_setting *setting, madwarp_key key, const char *word, const char *origin)
{
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (synonyms[i].key == key && strcasecmp(word, synonyms[i].value) == 0)
            word = synonyms[i].text;
    for (const char *const *choice = madwarp_keys[key].choices; *choice; choice++)
        if (strcasecmp(word, *choice) == 0) {
            store(setting, *choice, origin);
            return 0;
        }
    return -1;
}

/* madwarp_standins switches the stand-ins of a job, and then the steps of a launch. NULL follows the last. */
static const char *switch_name(int place)
{
    static const char *const steps[] = {"build", "combine", "systematics", "reweight", "gridpack", NULL};
    const int feature = MADWARP_FIRST_STANDIN + place;
    return feature < MADWARP_FEATURE_COUNT ? madwarp_feature_name(feature)
                                           : steps[feature - MADWARP_FEATURE_COUNT];
}

/* Reads a list such as `all,-pdf` from left to right. One that starts with a minus starts from all. Returns
 * false if a word is unknown. */
static bool read_standins(const char *list, const char *name, bool *is_wanted)
{
    char copy[LONGEST_TEXT + 1], *rest = copy;
    snprintf(copy, sizeof copy, "%s", list);
    *is_wanted = *list == '-';
    while (rest) {
        const char *word = madwarp_text_trim(strsep(&rest, ","));
        const bool drops = *word == '-', none = strcasecmp(word, "none") == 0;
        const bool every = none || strcasecmp(word, "all") == 0;
        bool known = every;
        for (int place = 0; switch_name(place); place++)
            known |= strcasecmp(word + drops, switch_name(place)) == 0;
        if (!known)
            return false;
        if (every || strcasecmp(word + drops, name) == 0)
            *is_wanted = !drops && !none;
    }
    return true;
}

bool madwarp_settings_wants_step(const madwarp_settings *settings, const char *step)
{
    bool is_wanted;
    return read_standins(settings->of[MADWARP_KEY_STANDINS].value, step, &is_wanted) && is_wanted;
}

bool madwarp_settings_wants(const madwarp_settings *settings, madwarp_feature feature)
{
    return feature < MADWARP_FIRST_STANDIN ||
           madwarp_settings_wants_step(settings, madwarp_feature_name(feature));
}

const char *madwarp_settings_precision(const madwarp_settings *settings)
{
    return madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "fortran")
               ? "double"
               : settings->of[MADWARP_KEY_PRECISION].value;
}

int madwarp_settings_set(madwarp_settings *settings, madwarp_key key, const char *text, const char *origin,
                         madwarp_error *error)
{
    char copy[LONGEST_TEXT + 1];
    bool fits = snprintf(copy, sizeof copy, "%s", text) <= LONGEST_TEXT;
    char *word = madwarp_text_unquote(madwarp_text_trim(copy));
    bool is_count = !madwarp_keys[key].choices[0];
    if (fits && (is_count ? set_count(&settings->of[key], word, origin)
                          : set_choice(&settings->of[key], key, word, origin)) == 0)
        return 0;
    if (fits && key == MADWARP_KEY_STANDINS && read_standins(word, "", &(bool){0})) {
        store(&settings->of[key], word, origin);
        return 0;
    }

    if (is_count)
        return madwarp_error_set(error, "%s: `%.*s` is no value for %s: give a whole number from 1 to %d",
                                 origin, LONGEST_TEXT, text, madwarp_keys[key].name, MOST_COUNT);
    char list[200] = "";
    for (const char *const *choice = madwarp_keys[key].choices; *choice; choice++)
        madwarp_text_append(list, sizeof list, *choice);
    for (int place = 0; key == MADWARP_KEY_STANDINS && switch_name(place); place++)
        madwarp_text_append(list, sizeof list, switch_name(place));
    return madwarp_error_set(error, "%s: `%.*s` is no value for %s: give one of %s", origin, LONGEST_TEXT,
                             text, madwarp_keys[key].name, list);
}

int madwarp_settings_check(const madwarp_settings *settings, bool has_vector_loop, madwarp_error *error)
{
    if (!has_vector_loop && madwarp_settings_is(settings, MADWARP_KEY_DRIVER, "madevent"))
        return madwarp_error_set(error,
                                 "%s: madwarp_driver is madevent, but MadGraph has a vector loop of its own "
                                 "only from 3.6: use madwarp",
                                 settings->of[MADWARP_KEY_DRIVER].origin);
    return 0;
}
