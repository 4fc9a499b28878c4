/* Finds what a compilation reads. The compiler's driver says which programs it runs, and with which options.
 * That shows what a wrapper or the environment adds, and what -march=native stands for here. */
#include "cli/cache/ingredients.h"

#include "cli/cache/source_text.h"
#include "cli/cache/store.h"

#include <glib/gstdio.h>
#include <string.h>

/* An option that is not listed may read a file, write one, or change which lines are code. */
#define PLAIN_OPTION                                                                                         \
    "^(-quiet|-w|-O.*|-g[0-3]?|-m.*|-std=.*|-W[a-z-]{2,}(=\\d)?|--param=.*|-ffixed-form|"                    \
    "-ffixed-line-length-(\\d+|none)|-f(no-)?(PIC|pic|PIE|pie|lto|plt|common|automatic|backtrace|recursive|" \
    "bounds-check|check=.*|fast-math|[a-z-]*-math(-[a-z]+)?|math-errno|fp-contract=.*|fpe-.*|init-.*|"       \
    "unroll-loops|tree-(vectorize|dse)|dse|omit-frame-pointer|(function|data)-sections|stack-protector.*|"   \
    "stack-clash-protection|cf-protection.*|asynchronous-unwind-tables|allow-argument-mismatch|"             \
    "implicit-none|max-stack-var-size=.*|diagnostics-(color.*|show-caret)))$"

struct ingredients {
    const compilation *of;
    GChecksum *tools;   /* the part of the key that is not in the directory's files */
    GPtrArray *folders; /* where the compiler looks for included files and modules, in its order */
    GPtrArray *products;
    source_dialect dialect;
    /* While a key is made: */
    GChecksum *key;
    GHashTable *seen;
    workspace *space;
};

void ingredients_free(ingredients *self)
{
    g_checksum_free(self->tools);
    g_ptr_array_unref(self->folders);
    g_ptr_array_unref(self->products);
    g_free(self);
}

/* A program is large, so its size and times stand for its bytes. */
static gboolean add_program(ingredients *self, const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    GStatBuf facts;
    if (!path || g_stat(path, &facts) != 0)
        return FALSE;
    g_autofree char *text = g_strdup_printf("%s %lld %lld.%09ld", path, (long long)facts.st_size,
                                            (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    cache_key_add(self->tools, text, -1);
    return TRUE;
}

static gboolean add_contents(GChecksum *key, const char *path)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, NULL))
        return FALSE;
    cache_key_add(key, text, (gssize)size);
    return TRUE;
}

/* Debugging information names the folder, by $PWD if that leads there. */
static void add_present_folder(ingredients *self)
{
    g_autofree char *here = g_get_current_dir();
    cache_key_add(self->tools, here, -1);
}

/* `words` are those of f951, the compiler proper. */
static gboolean read_options(ingredients *self, char **words)
{
    static const char *const with_value[] = {"-dumpbase", "-dumpbase-ext",  "-dumpdir",    "-auxbase",  "-o",
                                             "--param",   "-auxbase-strip", "-imultiarch", "-isysroot", NULL};
    g_autoptr(GRegex) plain = g_regex_new(PLAIN_OPTION, G_REGEX_RAW, 0, NULL);
    for (char **word = words + 1; *word; word++) {
        if (word[1] && (g_str_equal(*word, "-I") || g_str_equal(*word, "-fintrinsic-modules-path"))) {
            g_ptr_array_add(self->folders, g_strdup(*++word));
        } else if (word[1] && g_strv_contains(with_value, *word)) {
            word++;
        } else if (g_str_has_prefix(*word, "-fpre-include=")) {
            if (!add_contents(self->tools, strchr(*word, '=') + 1))
                return FALSE;
        } else if (!g_str_equal(*word, self->of->source) && !g_regex_match(plain, *word, 0, NULL)) {
            return FALSE;
        } else if (g_str_has_prefix(*word, "-g")) {
            add_present_folder(self);
        } else if (g_str_has_prefix(*word, "-ffixed-line-length-")) {
            const guint64 column = g_ascii_strtoull(strrchr(*word, '-') + 1, NULL, 10);
            self->dialect.last_column = column ? column : G_MAXINT32;
        }
    }
    return TRUE;
}

/* With -pipe, the commands name no temporary file. */
static char *ask_driver(char **words)
{
    const guint count = g_strv_length(words);
    g_autofree const char **command = g_new0(const char *, count + 3);
    memcpy(command, words, count * sizeof *words);
    command[count] = "-pipe";
    command[count + 1] = "-###";
    g_autofree char *answer = NULL;
    int status = 0;
    return g_spawn_sync(NULL, (char **)command, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                        NULL, NULL, NULL, &answer, &status, NULL) &&
                   status == 0
               ? g_steal_pointer(&answer)
               : NULL;
}

/* Its commands are the lines that start with a blank: that of f951, and that of the assembler. */
static gboolean read_answer(ingredients *self, const char *answer)
{
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    guint commands = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = NULL;
        if (**line == ' ' || g_str_has_prefix(*line, "gcc ") || g_str_has_prefix(*line, "Configured"))
            cache_key_add(self->tools, *line, -1);
        if (**line != ' ')
            continue;
        if (g_str_has_suffix(*line, " |"))
            *strrchr(*line, '|') = '\0';
        if (!g_shell_parse_argv(*line, NULL, &words, NULL) || !add_program(self, *words) ||
            (commands++ == 0 && !(g_str_has_suffix(*words, "f951") && read_options(self, words))))
            return FALSE;
    }
    return commands == 2;
}

ingredients *ingredients_new(const compilation *of, char **words, const char *salt)
{
    enum { STANDARD_LAST_COLUMN = 72 };
    g_autofree char *object = compilation_object(of);
    if (!g_str_has_suffix(of->source, ".f") || strchr(of->source, '/') || strchr(object, '/'))
        return NULL;
    g_autoptr(ingredients) self = g_new(ingredients, 1);
    *self = (ingredients){.of = of,
                          .tools = g_checksum_new(G_CHECKSUM_SHA256),
                          .folders = g_ptr_array_new_with_free_func(g_free),
                          .products = g_ptr_array_new_with_free_func(g_free),
                          .dialect = {.last_column = STANDARD_LAST_COLUMN}};
    g_ptr_array_add(self->folders, g_strdup("."));
    g_ptr_array_add(self->products, g_steal_pointer(&object));
    cache_key_add(self->tools, salt, -1);
    for (char **word = words; *word; word++) {
        if (g_str_has_prefix(*word, "-Wa,") || g_str_equal(*word, "-Xassembler"))
            return NULL;
        cache_key_add(self->tools, *word, -1);
    }
    g_autofree char *answer = ask_driver(words);
    return answer && add_program(self, *words) && read_answer(self, answer) ? g_steal_pointer(&self) : NULL;
}

/* As the compiler names it in the messages that it puts in the object. NULL if there is no such file. */
static const char *find(const ingredients *self, const char *name)
{
    if (g_path_is_absolute(name))
        return name;
    for (guint i = 0; i < self->folders->len; i++) {
        const char *path = workspace_printf(self->space, "%s/%s", (char *)self->folders->pdata[i], name);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return path;
    }
    return NULL;
}

static const char *module_file(const ingredients *self, const char *name)
{
    return workspace_printf(self->space, "%.*s.mod", (int)source_name_length(name), name);
}

static gboolean is_product(const ingredients *self, const char *name)
{
    return g_ptr_array_find_with_equal_func(self->products, name, g_str_equal, NULL);
}

/* An assignment to use_syst looks the same, and names a module that is not there. */
static void add_used_module(ingredients *self, const source_statement *use)
{
    const char *rest = use->text + strlen("use"), *colons = strstr(rest, "::");
    const char *name = module_file(self, colons && !source_name_length(rest) ? colons + 2 : rest);
    const char *path = is_product(self, name) ? NULL : find(self, name);
    cache_key_add(self->key, path ? path : "", -1);
    if (path && !add_contents(self->key, path))
        refuse(self->space, use->where, "cannot read %s", path);
}

static void add_source(ingredients *self, const char *path, location wanted_at)
{
    cache_key_add(self->key, path, -1);
    if (!g_hash_table_add(self->seen, (char *)path))
        return;
    gsize size;
    const char *text = source_load(self->space, path, &size, wanted_at);
    cache_key_add_source(self->key, text, size);
    const GArray *statements = source_split(self->space, path, &self->dialect, text, size);
    gboolean starts_unit = TRUE;
    for (guint i = 0; i < statements->len; i++) {
        const source_statement *next = &g_array_index(statements, source_statement, i);
        if (g_str_has_prefix(next->text, "include'") || g_str_has_prefix(next->text, "include\"")) {
            const char *quote = next->text + strlen("include"), *end = strrchr(quote, *quote);
            const char *name = workspace_printf(self->space, "%.*s", (int)MAX(end - quote - 1, 0), quote + 1);
            const char *included = find(self, name);
            if (!included)
                refuse(self->space, next->where, "cannot find %s", name);
            add_source(self, included, next->where);
            continue;
        }
        if (g_str_has_prefix(next->text, "use"))
            add_used_module(self, next);
        else if (g_str_has_prefix(next->text, "submodule") ||
                 g_str_has_prefix(next->text, "modulesubroutine") ||
                 g_str_has_prefix(next->text, "modulefunction"))
            refuse(self->space, next->where, "submodules have files of their own");
        else if (starts_unit && g_str_has_prefix(next->text, "module"))
            g_ptr_array_add(self->products, g_strdup(module_file(self, next->text + strlen("module"))));
        starts_unit = source_is_end(next->text);
    }
}

static void add_sources(void *data)
{
    ingredients *self = data;
    add_source(self, self->of->source, (location){self->of->source, 1});
}

char *ingredients_key(ingredients *self)
{
    g_autoptr(workspace) space = self->space = workspace_new();
    g_autoptr(GChecksum) key = self->key = g_checksum_copy(self->tools);
    self->seen = workspace_table(space, g_str_hash, g_str_equal);
    g_ptr_array_set_size(self->products, 1);
    return workspace_attempt(space, add_sources, self) ? NULL : g_strdup(g_checksum_get_string(key));
}

const GPtrArray *ingredients_products(const ingredients *self)
{
    return self->products;
}
