/* Turns a directory's param_card into the Fortran assignments that its model includes. */
#include "cli/directory/param_card.h"

#include "cli/support/failure.h"

#include <math.h>
#include <string.h>

/* The lines of a file, in lower case. */
static GStrv read_lines(const directory *source, const char *relative, GError **error)
{
    g_autofree char *path = g_build_filename(source->path, relative, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_strsplit(lower, "\n", -1);
}

static GStrv split_words(char *line)
{
    line[strcspn(line, "#")] = '\0';
    return g_regex_split_simple("[\\s=]+", g_strstrip(line), G_REGEX_RAW, 0);
}

/* An entry's key is its block and its indices, "mass 6". A block's scale has the index 0. */
static char *entry_key(const char *block, char **indices, guint count)
{
    GString *key = g_string_new(block);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(key, " %" G_GINT64_FORMAT, g_ascii_strtoll(indices[i], NULL, 10));
    return g_string_free(key, FALSE);
}

static void add_entry(GHashTable *card, char *key, char *word)
{
    char *end = NULL;
    double value = g_ascii_strtod(g_strdelimit(word, "d", 'e'), &end);
    if (*end || !isfinite(value)) {
        g_free(key);
        return;
    }
    double *stored = g_new(double, 1);
    *stored = value;
    g_hash_table_insert(card, key, stored);
}

static GHashTable *read_card(const directory *source, const char *relative, GError **error)
{
    g_auto(GStrv) lines = read_lines(source, relative, error);
    if (!lines)
        return NULL;
    GHashTable *card = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) block = g_string_new("");
    for (char **line = lines; *line; line++) {
        gboolean scans = strstr(*line, "scan") && strstr(*line, "scan") < *line + strcspn(*line, "#");
        g_auto(GStrv) words = split_words(*line);
        guint count = g_strv_length(words);
        if (count >= 2 && g_str_equal(words[0], "block")) {
            g_string_assign(block, words[1]);
            if (count == 4 && g_str_equal(words[2], "q"))
                add_entry(card, g_strconcat(words[1], " 0", NULL), words[3]);
        } else if (count >= 3 && g_str_equal(words[0], "decay")) {
            g_string_assign(block, "branching ratios");
            add_entry(card, entry_key("decay", words + 1, 1), words[2]);
        } else if (count >= 2 && !scans) {
            add_entry(card, entry_key(block->str, words, count - 1), words[count - 1]);
        }
    }
    return card;
}

char *param_card_assignments(const directory *source, GString *defaulted, GError **error)
{
    g_autoptr(GHashTable) card = read_card(source, "Cards/param_card.dat", error);
    g_autoptr(GHashTable) defaults = read_card(source, "Cards/param_card_default.dat", NULL);
    g_auto(GStrv) names = card ? read_lines(source, "Cards/ident_card.dat", error) : NULL;
    if (!names)
        return NULL;
    g_autoptr(GString) text = g_string_new("");
    for (char **line = names; *line; line++) {
        g_auto(GStrv) words = split_words(*line);
        guint count = g_strv_length(words);
        if (count < 3 || g_str_equal(words[0], "c"))
            continue;
        g_autofree char *key = entry_key(words[0], words + 1, count - 2);
        const double *value = g_hash_table_lookup(card, key);
        if (!value && defaults && (value = g_hash_table_lookup(defaults, key)))
            g_string_append_printf(defaulted, " %s", words[count - 1]);
        /* MadGraph writes the scale of loop models into no card, and takes the Z mass. */
        if (!value && !g_str_equal(words[0], "loop")) {
            command_fail(error, "%s/Cards/param_card.dat has no number for `%s`: add one", source->path, key);
            return NULL;
        }
        /* A propagator needs mass times width to be positive, also for a negative mass eigenvalue. */
        g_autofree char *mass_key = entry_key("mass", words + 1, 1);
        const double *mass = g_hash_table_lookup(card, mass_key);
        double sign = g_str_equal(words[0], "decay") && mass && *mass < 0 ? -1 : 1;
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(number, sizeof number, "%e", value ? sign * *value : 91.188);
        g_string_append_printf(text, "      %s = %s\n", words[count - 1], g_strdelimit(number, "e", 'd'));
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}
