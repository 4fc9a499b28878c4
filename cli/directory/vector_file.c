/* Source/vector.inc, which MadGraph 3.6 and later write from the run_card to size madevent's own loop.
 *
 * The run-ahead driver holds the batch itself, and needs that loop to take one event at a time. So before
 * each build the file is set to one warp of one event, and MadGraph's version is kept aside. MadGraph
 * rebuilds everything when the last values that it finds in the file are not the card's, so a closing comment
 * repeats its own. */
#include "cli/directory/vector_file.h"

#include "cli/support/failure.h"
#include "compiler/fortran/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define SIGNATURE "! Set by madwarp, in place of"
#define STOCK_COPY "vector.inc.stock"
#define BUILT_SHAPE "built_shape" /* for which the objects were compiled */

/* Each event of madevent's own loop takes several kB in static arrays. */
enum { MOST_HOST_EVENTS = 1 << 17, USUAL_WARP_SIZE = 32 };

static char *path_of(const attachment *place)
{
    return g_build_filename(place->source->path, "Source", "vector.inc", NULL);
}

static long constant(const fortran_file *file, const char *name)
{
    const gint64 value = fortran_file_integer(file, name, G_MININT64);
    return value == G_MININT64 ? 0 : (long)CLAMP(value, 1, G_MAXINT32);
}

static vector_shape shape_in(const char *path)
{
    g_autoptr(fortran_file) file = fortran_file_read(path);
    return (vector_shape){constant(file, "warp_size"), constant(file, "nb_warp")};
}

vector_shape vector_file_shape(const attachment *place)
{
    g_autofree char *path = path_of(place);
    return shape_in(path);
}

/* The file itself, unless it is ours. */
static char *stock_path(const attachment *place)
{
    g_autofree char *path = path_of(place), *text = NULL;
    const gboolean is_ours = g_file_get_contents(path, &text, NULL, NULL) && strstr(text, SIGNATURE);
    return is_ours ? g_build_filename(place->home, STOCK_COPY, NULL) : g_steal_pointer(&path);
}

vector_shape vector_file_stock_shape(const attachment *place)
{
    g_autofree char *path = stock_path(place);
    return shape_in(path);
}

static gboolean remove_objects(const attachment *place, GError **error)
{
    const GPtrArray *groups = place->source->groups;
    for (guint i = 0; i < groups->len; i++) {
        g_autoptr(GPtrArray) paths =
            directory_find(place->source, groups->pdata[i],
                           "P/*.o P/.libs Source/*.o Source/MODEL/*.o Source/PDF/*.o Source/DHELAS/*.o "
                           "lib/libdsample.a lib/libgeneric.a lib/libmodel.a lib/libpdf.a lib/libdhelas.a");
        for (guint k = 0; k < paths->len; k++)
            if (g_remove(paths->pdata[k]) != 0)
                return command_fail(error, "cannot remove %s: %s", (char *)paths->pdata[k],
                                    g_strerror(errno));
    }
    return TRUE;
}

/* MadGraph's makefiles do not know all that depends on the file. */
static gboolean note_shape(const attachment *place, vector_shape shape, gboolean is_first_stale,
                           GError **error)
{
    g_autofree char *path = g_build_filename(place->home, BUILT_SHAPE, NULL), *built = NULL;
    g_autofree char *wanted = g_strdup_printf("%ld %ld\n", shape.warp_size, shape.nb_warp);
    g_file_get_contents(path, &built, NULL, NULL);
    if (built ? g_str_equal(built, wanted) : !is_first_stale)
        return TRUE;
    return remove_objects(place, error) && attachment_write(path, wanted, error);
}

static gboolean write_shape(const attachment *place, vector_shape shape, GError **error)
{
    g_autofree char *path = path_of(place), *from = stock_path(place), *stock = NULL;
    g_autofree char *copy = g_build_filename(place->home, STOCK_COPY, NULL);
    const vector_shape before = shape_in(from);
    g_autofree char *text = g_strdup_printf(
        "      INTEGER WARP_SIZE, NB_WARP, VECSIZE_MEMMAX\n"
        "      PARAMETER (WARP_SIZE=%ld)\n      PARAMETER (NB_WARP=%ld)\n"
        "      PARAMETER (VECSIZE_MEMMAX=%ld)\n" SIGNATURE " (WARP_SIZE=%ld) (NB_WARP=%ld)\n",
        shape.warp_size, shape.nb_warp, shape.warp_size * shape.nb_warp, before.warp_size, before.nb_warp);
    return g_file_get_contents(from, &stock, NULL, error) && attachment_write(copy, stock, error) &&
           attachment_write(path, text, error);
}

static gboolean choose_host_shape(const attachment *place, const madwarp_settings *settings,
                                  vector_shape *shape, GError **error)
{
    g_autofree char *path = g_build_filename(place->source->path, "Source", "coupl.inc", NULL);
    g_autoptr(fortran_file) couplings = fortran_file_read(path);
    if (!couplings->refusal && !fortran_file_find(couplings, "vecsize_memmax"))
        return command_fail(error,
                            "madwarp_driver is madevent, but this directory has no arrays of couplings for "
                            "that loop: use madwarp, or give MadGraph's `output` a --vector_size");
    const long warp_size = madwarp_settings_count(settings, MADWARP_KEY_WARP_SIZE);
    const long nb_warp = madwarp_settings_count(settings, MADWARP_KEY_NB_WARP);
    *shape = (vector_shape){warp_size ? warp_size : USUAL_WARP_SIZE, nb_warp ? nb_warp : 1};
    return shape->warp_size * shape->nb_warp <= MOST_HOST_EVENTS ||
           command_fail(error,
                        "%ld warps of %ld pass the limit of %d events for madwarp_driver=madevent: lower "
                        "nb_warp, or use the default driver",
                        shape->nb_warp, shape->warp_size, MOST_HOST_EVENTS);
}

/* Stock 3.6 gives each coupling an entry for each event, but leaves ALL_G with one unless `output` had a
 * --vector_size. With one event the two declarations are the same, so this is never undone. */
static gboolean widen_strong_coupling(const attachment *place, GError **error)
{
    g_autofree char *path = g_build_filename(place->source->path, "Source", "coupl.inc", NULL), *text = NULL;
    const char *narrow = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "ALL_G(1)") : NULL;
    g_autofree char *wide = narrow ? g_strdup_printf("%.*sALL_G(VECSIZE_MEMMAX)%s", (int)(narrow - text),
                                                     text, narrow + strlen("ALL_G(1)"))
                                   : NULL;
    return !wide || (remove_objects(place, error) && attachment_write(path, wide, error));
}

gboolean vector_file_update(const attachment *place, const madwarp_settings *settings, GError **error)
{
    const vector_shape present = vector_file_shape(place);
    vector_shape wanted = {1, 1};
    if (present.warp_size == 0)
        return TRUE;
    if (madwarp_settings_is(settings, MADWARP_KEY_DRIVER, "madevent") &&
        !(choose_host_shape(place, settings, &wanted, error) && widen_strong_coupling(place, error)))
        return FALSE;
    return note_shape(place, wanted, TRUE, error) &&
           (memcmp(&present, &wanted, sizeof wanted) == 0 || write_shape(place, wanted, error));
}

gboolean vector_file_restore(const attachment *place, GError **error)
{
    g_autofree char *path = path_of(place), *from = stock_path(place), *stock = NULL;
    return note_shape(place, shape_in(from), FALSE, error) &&
           (g_str_equal(from, path) ||
            (g_file_get_contents(from, &stock, NULL, error) && attachment_write(path, stock, error)));
}
