/* Reads the command with which a makefile calls a compiler. */
#include "cli/cache/compilation.h"

#include <string.h>

void compilation_clear(compilation *self)
{
    g_ptr_array_unref(self->options);
    g_ptr_array_unref(self->folders);
}

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void read_option(compilation *self, char *word)
{
    const char *length = strstr(word, "fixed-line-length-");
    if (length) {
        const guint64 column = g_ascii_strtoull(length + strlen("fixed-line-length-"), NULL, 10);
        self->dialect.last_column = column ? column : G_MAXINT32;
    }
    self->dialect.has_openmp |= g_str_has_prefix(word, "-fopenmp") || g_str_equal(word, "--openmp");
    self->preprocesses |= g_str_equal(word, "-cpp") || strstr(word, "cpp-input");
    g_ptr_array_add(self->options, word);
}

compilation compilation_read(char **words)
{
    enum { STANDARD_LAST_COLUMN = 72 };
    compilation self = {.links = TRUE,
                        .options = g_ptr_array_new(),
                        .folders = g_ptr_array_new_with_free_func(g_free),
                        .dialect = {.last_column = STANDARD_LAST_COLUMN}};
    g_ptr_array_add(self.folders, NULL);
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "-c")) {
            self.links = FALSE;
        } else if (g_str_equal(*word, "-o") && word[1]) {
            self.object = *++word;
        } else if (**word != '-' && matches("\\.(?i:f|for|f\\d\\d|c|cc|cpp|cxx)$", *word)) {
            self.source = *word;
            self.source_count++;
        } else {
            if (g_str_has_prefix(*word, "-I"))
                g_ptr_array_add(self.folders, g_strdup((*word)[2] ? *word + 2 : word[1]));
            read_option(&self, *word);
        }
    }
    self.folders->pdata[0] = g_path_get_dirname(self.source ? self.source : ".");
    g_ptr_array_add(self.folders, NULL);
    g_ptr_array_add(self.options, NULL);
    self.preprocesses |= self.source && matches("\\.(F|FOR)$", self.source);
    self.dialect.folders = (const char *const *)self.folders->pdata;
    return self;
}

char *compilation_object(const compilation *self)
{
    g_autofree char *name = g_path_get_basename(self->source);
    return self->object ? g_strdup(self->object)
                        : g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
}
