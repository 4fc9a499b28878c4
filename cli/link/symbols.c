/* The symbols of the objects and archives that a link command names, as nm lists them. */
#include "cli/link/symbols.h"

#include "cli/support/tool.h"

#include <string.h>

enum { NAME, ADDRESS, KIND, TYPE, SIZE, LINE, SECTION, COLUMNS };

static void symbol_free(gpointer data)
{
    symbol *self = data;
    g_free(self->name);
    g_free(self->section);
    g_free(self->file);
    g_free(self->member);
    g_free(self);
}

/* A row starts with file:name or file:member:name. */
static void add_row(GPtrArray *symbols, const char *row)
{
    g_auto(GStrv) columns = g_strsplit(row, "|", -1);
    if (g_strv_length(columns) != COLUMNS)
        return;
    g_auto(GStrv) place = g_strsplit(g_strchomp(columns[NAME]), ":", 3);
    const guint parts = g_strv_length(place);
    if (parts < 2)
        return;
    symbol *found = g_new(symbol, 1);
    *found = (symbol){.name = g_strdup(place[parts - 1]),
                      .section = g_strdup(g_strstrip(columns[SECTION])),
                      .file = g_strdup(place[0]),
                      .member = parts == 3 ? g_strdup(place[1]) : NULL,
                      .kind = *g_strchug(columns[KIND]),
                      .address = g_ascii_strtoull(columns[ADDRESS], NULL, 16),
                      .size = g_ascii_strtoull(columns[SIZE], NULL, 16)};
    g_ptr_array_add(symbols, found);
}

/* Unless it is told the format, nm offers each file to every linker plugin that is installed, and that is
 * nine tenths of its time. */
#ifdef __aarch64__
#define MACHINE_CODE "--target=elf64-littleaarch64"
#else
#define MACHINE_CODE "--target=elf64-x86-64"
#endif
#define ANY_CODE "--no-demangle"

static GPtrArray *list_symbols(const GPtrArray *files, const char *kind, GError **error)
{
    const char *const start[] = {"nm", "--print-file-name", "--format=sysv", kind, "--"};
    g_autofree const char **command = g_new0(const char *, G_N_ELEMENTS(start) + files->len + 1);
    memcpy(command, start, sizeof start);
    memcpy(command + G_N_ELEMENTS(start), files->pdata, files->len * sizeof *command);
    g_autofree char *output = tool_output(command, error);
    if (!output)
        return NULL;
    GPtrArray *symbols = g_ptr_array_new_with_free_func(symbol_free);
    for (char *rest = output; rest;)
        add_row(symbols, strsep(&rest, "\n"));
    return symbols;
}

GPtrArray *symbols_read(const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) symbols = list_symbols(files, MACHINE_CODE, error);
    /* Only a plugin can list an object that was compiled for link-time optimisation alone. */
    for (guint i = 0; symbols && i < symbols->len; i++)
        if (g_str_equal(((const symbol *)symbols->pdata[i])->name, "__gnu_lto_slim"))
            return list_symbols(files, ANY_CODE, error);
    return g_steal_pointer(&symbols);
}

GPtrArray *symbols_of_object(const GPtrArray *symbols, const char *file, const char *member)
{
    GPtrArray *own = g_ptr_array_new();
    for (guint i = 0; i < symbols->len; i++) {
        symbol *next = symbols->pdata[i];
        if (g_strcmp0(next->member, member) == 0 && g_str_equal(next->file, file))
            g_ptr_array_add(own, next);
    }
    return own;
}

static void add_library(GPtrArray *symbols, const char *path, const GPtrArray *inputs)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, (char *)path);
    const gboolean is_outside =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && !strstr(path, "../../lib/") &&
        !g_ptr_array_find_with_equal_func((GPtrArray *)inputs, path, g_str_equal, NULL);
    g_autoptr(GPtrArray) own =
        is_outside ? list_symbols(files, g_str_has_suffix(path, ".a") ? ANY_CODE : "--dynamic", NULL) : NULL;
    for (guint i = 0; own && i < own->len; i++)
        g_ptr_array_add(symbols, own->pdata[i]);
    if (own)
        g_ptr_array_set_free_func(own, NULL);
}

GPtrArray *symbols_of_libraries(char **command, const GPtrArray *inputs)
{
    GPtrArray *symbols = g_ptr_array_new_with_free_func(symbol_free);
    for (char **word = command; *word; word++) {
        if (g_regex_match_simple("^[^-].*\\.(a|so[.\\d]*)$", *word, G_REGEX_RAW, 0))
            add_library(symbols, *word, inputs);
        for (char **folder = command; g_str_has_prefix(*word, "-l") && *folder; folder++)
            for (int is_shared = 0; g_str_has_prefix(*folder, "-L") && is_shared < 2; is_shared++) {
                g_autofree char *path =
                    g_strconcat(*folder + 2, "/lib", *word + 2, is_shared ? ".so" : ".a", NULL);
                add_library(symbols, path, inputs);
            }
    }
    return symbols;
}

char *symbols_fortran_name(const char *symbol_name)
{
    const char *in_module = g_str_has_prefix(symbol_name, "__") ? strstr(symbol_name, "_MOD_") : NULL;
    if (in_module)
        return g_strndup(symbol_name + strlen("__"), (gsize)(in_module - symbol_name) - strlen("__"));
    return g_strndup(symbol_name, strlen(symbol_name) - g_str_has_suffix(symbol_name, "_"));
}

const symbol *symbols_find_routine(const GPtrArray *symbols, const char *name)
{
    for (guint i = 0; i < symbols->len; i++) {
        const symbol *next = symbols->pdata[i];
        if (next->kind == 'T' && g_str_equal(next->name, name))
            return next;
    }
    return NULL;
}

/* gfortran calls such a variable name.NUMBER. */
const symbol *symbols_find_local(const GPtrArray *symbols, const symbol *neighbour, const char *variable)
{
    const symbol *found = NULL;
    for (guint i = 0; i < symbols->len; i++) {
        const symbol *next = symbols->pdata[i];
        if (!strchr("bdr", next->kind) || !g_str_has_prefix(next->name, variable) ||
            next->name[strlen(variable)] != '.' || !g_str_equal(next->file, neighbour->file) ||
            g_strcmp0(next->member, neighbour->member) != 0)
            continue;
        if (found)
            return NULL;
        found = next;
    }
    return found;
}
