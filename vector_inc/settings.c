/* The keys and values that the user may set, and how a run_card and the environment spell them. */
#include "config.h"

#include "vector_inc/settings.h"

#include "bridge/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_COUNT = 1000000000, LONGEST_TEXT = 127, MOST_CHOICES = 11 };

static const struct key {
    const char *name;
    const char *other_name; /* cudacpp's or MadGraph's; the first name wins if a card has both */
    const char *variable;
    const char *choices[MOST_CHOICES]; /* the default first; none for a count */
} keys[MADWARP_KEY_COUNT] = {
    [MADWARP_KEY_WARP_SIZE] = {"vector_size", "warp_size", "MADWARP_WARP_SIZE", {NULL}},
    [MADWARP_KEY_NB_WARP] = {"nb_warp", NULL, "MADWARP_NB_WARP", {NULL}},
    [MADWARP_KEY_BACKEND] = {"madwarp_backend",
                             "cudacpp_backend",
                             "MADWARP_BACKEND",
                             {"auto", "cpp", "cppnone", "cppsse4", "cppavx2", "cpp512y", "cpp512z", "cuda",
                              "hip", "fortran"}},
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
    return keys[key].name;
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
        store(&settings->of[key], keys[key].choices[0] ? keys[key].choices[0] : "auto", "default");
}

bool madwarp_settings_is(const madwarp_settings *settings, madwarp_key key, const char *value)
{
    return strcmp(settings->of[key].value, value) == 0;
}

long madwarp_settings_count(const madwarp_settings *settings, madwarp_key key)
{
    return strtol(settings->of[key].value, NULL, 10);
}

/* The length of the white space at `text`: as in MadGraph's Python, a no-break space counts. */
static size_t space_length(const char *text)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : isspace((unsigned char)*text) != 0;
}

static char *trim(char *text)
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

static char *unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || (text[0] != '\'' && text[0] != '"') || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return trim(text + 1);
}

/* MadGraph's integers: 1000, 1d3, 1e3, 1000.0, 1k, 1M, and products and quotients such as 32*8. Returns 0
 * for anything else. */
static double read_count(char *text)
{
    for (char *at = text; *at; at++)
        if (*at == 'd' || *at == 'D')
            *at = 'e';
    char *end;
    double count = strtod(text, &end);
    if (strcmp(end, "k") == 0 || strcmp(end, "M") == 0)
        return count * (*end == 'k' ? 1e3 : 1e6);
    for (end = trim(end); *end == '*' || *end == '/'; end = trim(end)) {
        bool multiplies = *end == '*';
        double factor = strtod(end + 1, &end);
        if (!(factor > 0))
            return 0;
        count = multiplies ? count * factor : count / factor;
    }
    return *end ? 0 : count;
}

static int set_count(madwarp_setting *setting, char *word, const char *origin)
{
    char digits[sizeof setting->value] = "auto";
    if (strcasecmp(word, "auto") != 0) {
        double count = read_count(word);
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
    for (const char *const *choice = keys[key].choices; *choice; choice++)
        if (strcasecmp(word, *choice) == 0) {
            store(setting, *choice, origin);
            return 0;
        }
    return -1;
}

static void append_item(char *list, size_t size, const char *item)
{
    size_t length = strlen(list);
    snprintf(list + length, size - length, "%s%s", length ? ", " : "", item);
}

/* Reads a list such as `all,-pdf` from left to right. One that starts with a minus starts from all. */
static bool read_standins(const char *list, bool wanted[MADWARP_FEATURE_COUNT])
{
    char copy[LONGEST_TEXT + 1], *rest = copy;
    snprintf(copy, sizeof copy, "%s", list);
    for (int feature = 0; feature < MADWARP_FEATURE_COUNT; feature++)
        wanted[feature] = feature < MADWARP_FIRST_STANDIN || *list == '-';
    while (rest) {
        const char *word = trim(strsep(&rest, ","));
        const bool drops = *word == '-', none = strcasecmp(word, "none") == 0;
        const bool every = none || strcasecmp(word, "all") == 0;
        bool known = every;
        for (madwarp_feature feature = MADWARP_FIRST_STANDIN; feature < MADWARP_FEATURE_COUNT; feature++)
            if (every || strcasecmp(word + drops, madwarp_feature_name(feature)) == 0) {
                wanted[feature] = !drops && !none;
                known = true;
            }
        if (!known)
            return false;
    }
    return true;
}

bool madwarp_settings_wants(const madwarp_settings *settings, madwarp_feature feature)
{
    bool wanted[MADWARP_FEATURE_COUNT];
    return read_standins(settings->of[MADWARP_KEY_STANDINS].value, wanted) && wanted[feature];
}

int madwarp_settings_set(madwarp_settings *settings, madwarp_key key, const char *text, const char *origin,
                         madwarp_error *error)
{
    char copy[LONGEST_TEXT + 1];
    bool fits = snprintf(copy, sizeof copy, "%s", text) <= LONGEST_TEXT;
    char *word = unquote(trim(copy));
    bool is_count = !keys[key].choices[0];
    if (fits && (is_count ? set_count(&settings->of[key], word, origin)
                          : set_choice(&settings->of[key], key, word, origin)) == 0)
        return 0;
    if (fits && key == MADWARP_KEY_STANDINS && read_standins(word, (bool[MADWARP_FEATURE_COUNT]){0})) {
        store(&settings->of[key], word, origin);
        return 0;
    }

    if (is_count)
        return madwarp_error_set(error, "%s: `%.*s` is no value for %s: give a whole number from 1 to %d",
                                 origin, LONGEST_TEXT, text, keys[key].name, MOST_COUNT);
    char list[200] = "";
    for (const char *const *choice = keys[key].choices; *choice; choice++)
        append_item(list, sizeof list, *choice);
    for (int feature = MADWARP_FIRST_STANDIN; key == MADWARP_KEY_STANDINS && feature < MADWARP_FEATURE_COUNT;
         feature++)
        append_item(list, sizeof list, madwarp_feature_name(feature));
    return madwarp_error_set(error, "%s: `%.*s` is no value for %s: give one of %s", origin, LONGEST_TEXT,
                             text, keys[key].name, list);
}

/* A card's entries under each key's first name and under its other name. The last of a name counts. */
typedef struct card {
    madwarp_settings first, other;
} card;

static bool is_ours(const char *word)
{
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        if (strcasecmp(word, keys[key].name) == 0 ||
            (keys[key].other_name && strcasecmp(word, keys[key].other_name) == 0))
            return true;
    return strncasecmp(word, "madwarp", strlen("madwarp")) == 0 && word[strlen("madwarp")];
}

static bool is_true(const char *word)
{
    static const char *const spellings[] = {"1", ".true.", "t", "true", "on"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strcasecmp(word, spellings[i]) == 0)
            return true;
    return false;
}

/* A line is `value = name`, up to the first # or !. */
static int read_entry(card *entries, char *line, const char *origin, madwarp_error *error)
{
    line[strcspn(line, "#!")] = '\0';
    char *equals = strrchr(line, '=');
    if (!equals)
        return 0;
    *equals = '\0';
    char *value = trim(line), *name = trim(equals + 1);

    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        if (strcasecmp(name, keys[key].name) == 0)
            return madwarp_settings_set(&entries->first, key, value, origin, error);
        if (keys[key].other_name && strcasecmp(name, keys[key].other_name) == 0)
            return madwarp_settings_set(&entries->other, key, value, origin, error);
    }
    if (strcasecmp(name, "gridpack") == 0)
        entries->first.gridpack = is_true(value);
    if (strcasecmp(name, "nhel") == 0)
        entries->first.nhel = read_count(value) != 0;
    if (strcasecmp(name, "sde_strategy") == 0)
        entries->first.has_second_strategy = read_count(value) == 2;
    if (is_ours(value))
        return madwarp_error_set(error, "%s: a run_card puts the value first: write `%.*s = %.*s`", origin,
                                 LONGEST_TEXT, name, LONGEST_TEXT, value);
    if (!is_ours(name))
        return 0;
    char list[200] = "";
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        append_item(list, sizeof list, keys[key].name);
    return madwarp_error_set(error, "%s: `%.*s` is no setting: the keys are %s", origin, LONGEST_TEXT, name,
                             list);
}

static int read_entries(card *entries, FILE *file, madwarp_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    int status = 0, number = 0;
    for (ssize_t length; status == 0 && (length = getline(&text, &capacity, file)) >= 0;) {
        if (strlen(text) != (size_t)length)
            status = madwarp_error_set(error, "the run_card is not plain text: save it as UTF-8");
        char *rest = text + (number == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
        /* A carriage return ends a line too, alone or before a line feed. */
        while (status == 0 && rest && strcmp(rest, rest == text ? "" : "\n") != 0) {
            char origin[sizeof entries->first.of[0].origin];
            snprintf(origin, sizeof origin, "run_card line %d", ++number);
            status = read_entry(entries, strsep(&rest, "\r"), origin, error);
        }
    }
    free(text);
    return status;
}

int madwarp_settings_read_card(madwarp_settings *settings, const char *path, madwarp_error *error)
{
    card entries = {0};
    FILE *file = fopen(path, "r");
    int status = file ? read_entries(&entries, file, error) : -1;
    if (!file || ferror(file))
        status = madwarp_error_set(error, "cannot read %s (%s): copy run_card_default.dat to that name", path,
                                   strerror(errno));
    if (file)
        fclose(file);
    if (status != 0)
        return -1;

    madwarp_settings *found = &entries.first;
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        if (!found->of[key].value[0])
            found->of[key] = entries.other.of[key];
    /* MadGraph's own default of one warp of one event is no choice of the user's. */
    if (madwarp_settings_is(found, MADWARP_KEY_WARP_SIZE, "1") &&
        (madwarp_settings_is(found, MADWARP_KEY_NB_WARP, "1") ||
         madwarp_settings_is(found, MADWARP_KEY_NB_WARP, "")))
        found->of[MADWARP_KEY_WARP_SIZE] = found->of[MADWARP_KEY_NB_WARP] = (madwarp_setting){0};
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        if (found->of[key].value[0])
            settings->of[key] = found->of[key];
    settings->gridpack = found->gridpack;
    settings->nhel = found->nhel;
    settings->has_second_strategy = found->has_second_strategy;
    return 0;
}

int madwarp_settings_read_environment(madwarp_settings *settings, madwarp_error *error)
{
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        const char *text = getenv(keys[key].variable);
        if (text && *text && madwarp_settings_set(settings, key, text, keys[key].variable, error) != 0)
            return -1;
    }
    return 0;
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
