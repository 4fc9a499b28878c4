/* Reads the program that a launch would link from a directory's sources. Where the cards choose between two
 * files, as with LHAPDF, both count. */
#include "cli/trust/forecast.h"

#include "cli/trust/notes.h"

#include <glib/gstdio.h>
#include <string.h>

#define SHARED_FILES                                                                                         \
    "Source/*.f Source/PDF/*.f Source/PDF/gammaUPC/*.f Source/MODEL/*.f Source/DHELAS/*.f "                  \
    "Source/DHELAS/*.F "                                                                                     \
    "Source/CERNLIB/*.f Source/RUNNING/*.f"
/* The rest of what known_routines.h lists. */
#define OTHER_FILES                                                                                          \
    "Source/BIAS/dummy/*.f Source/BIAS/ptj_bias/*.f Source/PDF/*.cc Source/PDF/gammaUPC/*.f90 "              \
    "Source/RUNNING/*.f90 P/template_matrix*.f P/matrix*.f P/counters.cc P/ompnumthreads.cc"

typedef struct forecast {
    const attachment *place;
    GPtrArray *shared; /* the outlines of Source */
    GPtrArray *custom; /* the paths that the run_card's custom_fcts names */
} forecast;

/* These hold other routines of the same names as madevent's, and belong to other programs. */
static gboolean is_not_linked(const char *path)
{
    return g_regex_match_simple(
        "/(symmetry|gen_ximprove|combine_\\w+|rw_events\\.short|setrun_gen|htuple|testprog|"
        "hbook\\d|hcurve|gensudgrid|is-sud|pdfwrap_emela|f?check_\\w+|(template_)?matrix\\d*(_orig|_optim)?)"
        "\\.f$",
        path, G_REGEX_RAW, 0);
}

/* `folder` is where the file is compiled. Returns whether it could be read as Fortran. */
static gboolean add_file(const forecast *self, const char *path, const char *folder, GPtrArray *outlines)
{
    static const char *const written_by_launch[] = {"run_card.inc", "param_card.inc", "bias.inc", NULL};
    static const char *const preprocessor[] = {"gfortran", "-ffixed-line-length-132", NULL};
    g_autoptr(workspace) space = workspace_new();
    source_dialect dialect =
        source_usual_dialect(space, folder ? workspace_printf(space, "%s/file", folder) : path);
    dialect.absent = written_by_launch;
    g_autofree char *text = NULL;
    const gboolean has_directives =
        g_file_get_contents(path, &text, NULL, NULL) && (*text == '#' || strstr(text, "\n#"));
    return notes_outline(self->place->source->path, path, &dialect, has_directives ? preprocessor : NULL,
                         outlines);
}

/* The value of a key of MadGraph's own, split into its items. */
static GStrv card_items(const attachment *place, const char *key)
{
    g_autofree char *path = g_build_filename(place->source->path, "Cards", "run_card.dat", NULL),
                    *card = NULL;
    g_autofree char *pattern = g_strconcat("(?s:.*)^([^#!\\n]*)=\\s*", key, "\\b", NULL);
    g_autoptr(GRegex) entry =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *value =
        g_file_get_contents(path, &card, NULL, NULL) && g_regex_match(entry, card, 0, &match)
            ? g_match_info_fetch(match, 1)
            : g_strdup("");
    return g_regex_split_simple("\\s+", g_strstrip(g_strdelimit(value, "[],'\"", ' ')), G_REGEX_RAW, 0);
}

/* A module that the card names by its path is copied in by the launch. */
static void add_bias_module(forecast *self)
{
    g_auto(GStrv) items = card_items(self->place, "bias_module");
    const char *name = *items && **items && g_ascii_strcasecmp(*items, "none") != 0 ? *items : "dummy";
    g_autofree char *modules = g_build_filename(self->place->source->path, "Source", "BIAS", NULL);
    g_autofree char *folder =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(modules, name, NULL);
    g_autofree char *beside = g_build_filename(modules, "dummy", NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *file; entries && (file = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (g_regex_match_simple("\\.(?i:f|f90|c|cc|cpp)$", file, G_REGEX_RAW, 0))
            add_file(self, path, g_path_is_absolute(name) ? beside : NULL, self->shared);
    }
}

static void add_files(const forecast *self, const char *group, const char *patterns, GPtrArray *outlines)
{
    g_autoptr(GPtrArray) paths = directory_find(self->place->source, group, patterns);
    for (guint i = 0; i < paths->len; i++)
        if (!is_not_linked(paths->pdata[i]))
            add_file(self, paths->pdata[i], NULL, outlines);
}

static forecast forecast_open(const attachment *place)
{
    forecast self = {place, g_ptr_array_new_with_free_func((GDestroyNotify)outline_free),
                     g_ptr_array_new_with_free_func(g_free)};
    add_files(&self, "", SHARED_FILES, self.shared);
    add_bias_module(&self);
    g_auto(GStrv) items = card_items(place, "custom_fcts");
    for (char **item = items; *item; item++)
        if (g_file_test(*item, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(self.custom, g_strdup(*item));
    return self;
}

static void forecast_clear(forecast *self)
{
    g_ptr_array_unref(self->shared);
    g_ptr_array_unref(self->custom);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(forecast, forecast_clear)

/* The recycled file, or the template from which a launch will make it. */
static char *linked_matrix(const subprocess *of)
{
    g_autofree char *folder = g_path_get_dirname(of->source);
    g_autofree char *recycled = g_strdup_printf("%s/matrix%s_optim.f", folder, of->number);
    g_autofree char *template = g_strdup_printf("%s/template_matrix%s.f", folder, of->number);
    GStatBuf made = {0}, edited = {0};
    if (!g_str_has_suffix(of->source, "_orig.f") || g_stat(template, &edited) != 0)
        return g_strdup(of->source);
    return g_stat(recycled, &made) == 0 && made.st_mtime >= edited.st_mtime ? g_steal_pointer(&recycled)
                                                                            : g_steal_pointer(&template);
}

/* A custom function takes the place of its namesake. The linker takes a P directory's before one of Source.
 */
static program *forecast_program(const forecast *self, const char *group)
{
    program *result = program_new();
    g_autofree char *folder = attachment_group_path(self->place, group, NULL);
    g_autoptr(GPtrArray) subprocesses = directory_subprocesses(self->place->source, group);
    for (guint i = 0; i < self->custom->len; i++)
        add_file(self, self->custom->pdata[i], folder, result->outlines);
    add_files(self, group, "P/*.f", result->outlines);
    for (guint i = 0; i < subprocesses->len; i++) {
        g_autofree char *path = linked_matrix(subprocesses->pdata[i]);
        add_file(self, path, NULL, result->outlines);
    }
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < result->outlines->len + self->shared->len; i++) {
        const gboolean is_own = i < result->outlines->len;
        const outline *next =
            is_own ? result->outlines->pdata[i] : self->shared->pdata[i - result->outlines->len];
        if (is_own ? !g_hash_table_add(own, next->name) : g_hash_table_contains(own, next->name))
            continue;
        /* Only the objects show what a file in another language defines. */
        program_add(result, next)->is_loose =
            outline_is_foreign(next) && (is_own || strstr(next->file, "BIAS"));
    }
    program_connect(result);
    return result;
}

GPtrArray *forecast_verdicts(const attachment *place, GKeyFile *kernels)
{
    g_auto(forecast) self = forecast_open(place);
    g_autoptr(compiler) reader = compiler_new(place->source->path, NULL, NULL);
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_key_file_unref);
    for (guint i = 0; i < place->source->groups->len; i++) {
        g_autoptr(program) next = forecast_program(&self, place->source->groups->pdata[i]);
        g_ptr_array_add(all, verdicts_reach(place, place->source->groups->pdata[i], next, kernels, reader));
    }
    return all;
}

/* The model's routines, the vertices and the amplitudes are judged by what they do. */
static gboolean follows_process(const outline *of)
{
    g_autofree char *key = forms_name(of->name);
    return g_regex_match_simple("^(matrix#?|.*(soindex|nsqso).*)$", key, G_REGEX_RAW, 0) ||
           g_str_has_prefix(of->file, "Source/MODEL/") || g_str_has_suffix(of->file, "/test.f90") ||
           (g_str_has_prefix(of->file, "Source/DHELAS/") && !strstr(of->file, "/aloha_functions.f"));
}

/* A launch copies the one that the run_card names to Source/PDF. */
static void add_lepton_densities(const forecast *self, GPtrArray *outlines)
{
    g_autofree char *folder = g_build_filename(self->place->source->path, "Source", "PDF", NULL);
    g_autoptr(GPtrArray) densities = directory_find(self->place->source, "", "Source/PDF/lep_densities/*");
    const char *const names[] = {"eepdf.f", "gridpdfaux.f"};
    for (guint i = 0; i < densities->len; i++)
        for (gsize k = 0; k < G_N_ELEMENTS(names); k++) {
            g_autofree char *path = g_build_filename(densities->pdata[i], names[k], NULL);
            add_file(self, path, folder, outlines);
        }
}

GStrv forecast_unknown_routines(const attachment *place)
{
    g_auto(forecast) self = forecast_open(place);
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < place->source->groups->len; i++) {
        g_autoptr(program) next = forecast_program(&self, place->source->groups->pdata[i]);
        g_autoptr(GPtrArray) others =
            directory_find(place->source, place->source->groups->pdata[i], OTHER_FILES);
        const guint linked = next->outlines->len;
        for (guint k = 0; k < others->len; k++)
            add_file(&self, others->pdata[k], NULL, next->outlines);
        add_lepton_densities(&self, next->outlines);
        for (guint k = linked; k < next->outlines->len; k++)
            program_add(next, next->outlines->pdata[k]);
        for (guint k = 0; k < next->routines->len; k++) {
            const routine *found = next->routines->pdata[k];
            if (!found->is_known && !follows_process(found->outline))
                g_hash_table_add(
                    lines, g_strdup_printf("KNOWN(\"%s\", \"%s\")\n", found->key, found->outline->form));
        }
    }
    return digest_sorted(lines);
}
