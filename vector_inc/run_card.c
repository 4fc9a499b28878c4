/* Reads the settings in a run_card, as MadGraph reads the card. */
#include "config.h"

#include "base/error.h"
#include "base/text.h"
#include "vector_inc/spelling.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A card's entries under each key's first name and under its other name. The last of a name counts. */
typedef struct card {
    madwarp_settings first, other;
} card;

static bool is_key(const char *word)
{
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        if (strcasecmp(word, madwarp_keys[key].name) == 0 ||
            (madwarp_keys[key].other_name && strcasecmp(word, madwarp_keys[key].other_name) == 0))
            return true;
    return false;
}

/* A misspelt key is ours too. */
static bool is_ours(const char *word)
{
    return is_key(word) || (strncasecmp(word, "madwarp", strlen("madwarp")) == 0 && word[strlen("madwarp")]);
}

/* Whether a line reads `key = value`. One such as `madwarp_avx2 = run_tag` does not. */
static bool is_swapped(const char *left, const char *right)
{
    madwarp_settings unused;
    for (madwarp_key key = 0; is_ours(left) && key < MADWARP_KEY_COUNT; key++)
        if (madwarp_settings_set(&unused, key, right, "", NULL) == 0)
            return true;
    return is_key(left);
}

static bool is_true(const char *word)
{
    static const char *const spellings[] = {"1", ".true.", "t", "true", "on"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strcasecmp(word, spellings[i]) == 0)
            return true;
    return false;
}

/* MadGraph lets a key that it does not know start with its type. */
static char *without_type(char *name)
{
    static const char *const types[] = {"str_", "float_", "int_", "bool_", "list_", "dict_"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strncasecmp(name, types[i], strlen(types[i])) == 0 && is_ours(name + strlen(types[i])))
            return name + strlen(types[i]);
    return name;
}

/* A line is `value = name`, up to the first # or !. */
static int read_entry(card *entries, char *line, const char *origin, madwarp_error *error)
{
    line[strcspn(line, "#!")] = '\0';
    char *equals = strrchr(line, '=');
    if (!equals)
        return 0;
    *equals = '\0';
    char *value = madwarp_text_trim(line), *name = without_type(madwarp_text_trim(equals + 1));
    /* MadGraph drops an equals sign in front of a value. */
    value = madwarp_text_trim(value + (*value == '='));

    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        if (strcasecmp(name, madwarp_keys[key].name) == 0)
            return madwarp_settings_set(&entries->first, key, value, origin, error);
        if (madwarp_keys[key].other_name && strcasecmp(name, madwarp_keys[key].other_name) == 0)
            return madwarp_settings_set(&entries->other, key, value, origin, error);
    }
    if (strcasecmp(name, "gridpack") == 0)
        entries->first.gridpack = is_true(value);
    if (strcasecmp(name, "nhel") == 0)
        entries->first.nhel = madwarp_text_count(value) != 0;
    if (strcasecmp(name, "sde_strategy") == 0)
        entries->first.has_second_strategy = madwarp_text_count(value) == 2;
    if (is_swapped(value, name))
        return madwarp_error_set(error, "%s: a run_card puts the value first: write `%.*s = %.*s`", origin,
                                 LONGEST_TEXT, name, LONGEST_TEXT, value);
    if (!is_ours(name))
        return 0;
    char list[200] = "";
    for (int key = 0; key < MADWARP_KEY_COUNT; key++)
        madwarp_text_append(list, sizeof list, madwarp_keys[key].name);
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
