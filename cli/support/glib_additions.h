/* The calls of later GLibs that madwarp uses, although it builds with EL8's 2.56. Every build takes them from
 * here, so that all run the same code. */
#ifndef MADWARP_CLI_SUPPORT_GLIB_ADDITIONS_H
#define MADWARP_CLI_SUPPORT_GLIB_ADDITIONS_H

#include <glib.h>
#include <string.h>

/* The absolute path, with no `.`, `..` or doubled slash. A relative one starts from `base`, which is
 * absolute, or from here if that is NULL. Symbolic links are not followed. */
static inline char *canonical_filename(const char *path, const char *base)
{
    const gboolean is_relative = !g_path_is_absolute(path);
    g_autofree char *here = is_relative && !base ? g_get_current_dir() : NULL;
    g_autofree char *whole = is_relative ? g_build_filename(base ? base : here, path, NULL) : g_strdup(path);
    g_auto(GStrv) names = g_strsplit(whole, "/", -1);
    GString *result = g_string_new("");
    for (char **name = names; *name; name++) {
        const char *last_slash = strrchr(result->str, '/');
        if (g_str_equal(*name, ".."))
            g_string_truncate(result, last_slash ? (gsize)(last_slash - result->str) : 0);
        else if (**name && !g_str_equal(*name, "."))
            g_string_append_printf(result, "/%s", *name);
    }
    return g_string_free(result->len ? result : g_string_append_c(result, '/'), FALSE);
}
#define g_canonicalize_filename canonical_filename

#endif
