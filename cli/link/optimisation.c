/* Says which files are compiled with reduced optimisation. */
#include "cli/link/optimisation.h"

#include "cli/trust/notes.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

#define ANY_FOLDER "^(Source|Source/MODEL|SubProcesses/P[^/]*)/"

/* These run when a job starts or ends, or only in gensym. */
#define SETTING_UP                                                                                           \
    "(symmetry|idenparts|driver|setcuts|initcluster|setrun|run_printout|rw_routines|readgrid|"               \
    "lha_read|printout|invarients|opendata|open_file|basecode|pawgraphs|hfill)\\.o$"

/* Each of these takes a few per cent of a job at most. With -Og it runs a fifth slower, and compiles in two
 * thirds of the time. */
#define LITTLE_USED                                                                                          \
    "(addmothers|cluster|cuts|unwgt|myamp|auto_dsig|DiscreteSampler|rw_events|reweight|dsample)\\.o$"

/* Kernels leave these only a job's first points. With a thousand diagrams even those few count, and most of
 * their time is in the vertices, which compile quickly. So DHELAS keeps its flags. */
#define MATRIX_ELEMENT "^SubProcesses/P[^/]*/matrix\\d*(_orig|_optim)?\\.o$"

/* These hold tables that grow with the diagrams. The worst is props.inc, with three assignments for each
 * propagator. */
#define WITH_TABLES "(genps|myamp|addmothers|cluster|symmetry|reweight|matrix\\d*(_orig|_optim)?)\\.o$"

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The Fortran backend must give stock's events to the last bit. A gridpack is built once and run many times,
 * with settings that are not known yet. MADWARP_STOCK asks for stock's program. */
gboolean optimisation_may_be_reduced(const madwarp_settings *settings)
{
    const char *as_stock = g_getenv("MADWARP_STOCK");
    return madwarp_settings_wants_step(settings, "build") && !settings->gridpack &&
           !madwarp_settings_is(settings, MADWARP_KEY_BACKEND, "fortran") && !(as_stock && *as_stock);
}

/* Any other option is the user's wish. MadGraph itself adds -fbounds-check when it runs in debug mode. */
static gboolean has_default_options(const compilation *of)
{
    static const char *const usual[] = {"-w", "-fPIC", "-ffixed-line-length-132", "-fbounds-check", NULL};
    guint levels = 0;
    for (char **word = (char **)of->options->pdata + 1; *word; word++)
        if (g_str_equal(*word, "-O"))
            levels++;
        else if (!g_str_has_prefix(*word, "-I") && !g_strv_contains(usual, *word))
            return FALSE;
    return levels == 1;
}

static gboolean has_long_table(const char *object)
{
    enum { LONG_TABLE_BYTES = 30000 };
    GStatBuf facts;
    return matches(ANY_FOLDER WITH_TABLES, object) && g_stat("props.inc", &facts) == 0 &&
           facts.st_size > LONG_TABLE_BYTES;
}

gboolean optimisation_reduce(const compilation *of, const char *object, const madwarp_settings *settings,
                             GPtrArray *command)
{
    /* Each pass would compare every store with hundreds of earlier ones. gfortran also looks up the line for
     * each message that it tries out and discards. */
    static const char *const for_long_tables[] = {"-fno-tree-dse",
                                                  "-fno-dse",
                                                  "--param=sccvn-max-alias-queries-per-access=30",
                                                  "--param=max-cselib-memory-locations=10",
                                                  "--param=max-cse-insns=50",
                                                  "-fno-diagnostics-show-caret"};
    if (!optimisation_may_be_reduced(settings) || g_getenv(OPTIMISATION_IN_FULL) || !has_default_options(of))
        return FALSE;
    const guint before = command->len;
    if (matches(ANY_FOLDER SETTING_UP, object) || matches(MATRIX_ELEMENT, object))
        g_ptr_array_add(command, "-O0");
    else if (matches(ANY_FOLDER LITTLE_USED, object))
        g_ptr_array_add(command, "-Og");
    for (gsize i = 0, count = has_long_table(object) ? G_N_ELEMENTS(for_long_tables) : 0; i < count; i++)
        g_ptr_array_add(command, (char *)for_long_tables[i]);
    return command->len > before;
}

/* Subprocesses are the only keys that start with a capital. */
static gboolean leaves_subprocess_in_fortran(GKeyFile *verdicts)
{
    g_auto(GStrv) names = g_key_file_get_keys(verdicts, "off", NULL, NULL);
    for (char **name = names; name && *name; name++)
        if (**name == 'P')
            return TRUE;
    return FALSE;
}

gboolean optimisation_may_stay_reduced(const char *name, GKeyFile *verdicts)
{
    return !leaves_subprocess_in_fortran(verdicts) || !g_str_has_prefix(name, "matrix");
}

static void expire(const char *path)
{
    /* GNU make takes the time 0 for an error. */
    g_utime(path, &(struct utimbuf){.actime = 1, .modtime = 1});
}

/* The makefile of Source looks into MODEL only if its library is out of date. */
void optimisation_expire_reduced(const attachment *place)
{
    g_autoptr(GHashTable) notes = notes_read(place->home, (const char *[]){"Source", "SubProcesses", NULL});
    const GPtrArray *groups = place->source->groups;
    gboolean has_any = FALSE;
    for (guint i = 0; i < groups->len; i++) {
        g_autoptr(GPtrArray) objects = directory_find(place->source, groups->pdata[i],
                                                      i ? "P/*.o" : "P/*.o Source/*.o Source/MODEL/*.o");
        for (guint k = 0; k < objects->len; k++) {
            g_autofree char *digest = notes_digest(objects->pdata[k]);
            if (digest && notes_is_reduced(g_hash_table_lookup(notes, digest))) {
                expire(objects->pdata[k]);
                has_any = TRUE;
            }
        }
    }
    g_autofree char *model = g_build_filename(place->source->path, "lib", "libmodel.a", NULL);
    if (has_any)
        expire(model);
}
