/* Takes each matrix element through the reader, the passes and the emitter, and turns a refusal into its
 * result. */
#include "compiler/compiler.h"

#include "compiler/emit/emitter.h"
#include "compiler/passes/passes.h"
#include "compiler/reader/reader.h"
#include "compiler/recycled/recycled.h"

#include <string.h>

struct compiler {
    workspace *space;
    const char *directory;
    pass_options passes;
    GHashTable *model;
    const char *model_refusal;
    codelet_library *library;
};

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

#define OLD_MODEL_FILE "Source/MODEL/particles.dat"

gboolean compiler_meets_old_model(const char *directory_path)
{
    g_autofree char *path = g_build_filename(directory_path, OLD_MODEL_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The vertices and wavefunctions, the model's own functions, and the dot product that GET_CHANNEL_CUT
 * uses. */
static void index_model(void *data)
{
    compiler *self = data;
    if (compiler_meets_old_model(self->directory))
        refuse(
            self->space, (location){workspace_printf(self->space, "%s/" OLD_MODEL_FILE, self->directory), 1},
            "this is a MadGraph 4 model, whose HELAS routines madwarp does not read: import its UFO version");
    GPtrArray *files = workspace_list(self->space);
    const char *folder = workspace_printf(self->space, "%s/Source/DHELAS", self->directory);
    GDir *listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        refuse(self->space, (location){folder, 1}, "cannot list this folder");
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, ".f") && *name != '.')
            g_ptr_array_add(files, workspace_printf(self->space, "%s/%s", folder, name));
    g_dir_close(listing);
    g_ptr_array_sort(files, compare_names);
    g_ptr_array_add(files,
                    workspace_printf(self->space, "%s/Source/MODEL/model_functions.f", self->directory));
    g_ptr_array_add(files, workspace_printf(self->space, "%s/Source/kin_functions.f", self->directory));
    for (guint i = 0; i < files->len; i++)
        if (g_file_test(files->pdata[i], G_FILE_TEST_EXISTS))
            source_index(self->space, files->pdata[i], self->model);
}

compiler *compiler_new(const char *directory_path, const char *disabled_passes, GError **error)
{
    workspace *space = workspace_new();
    g_autoptr(compiler) self = WORKSPACE_NEW(space, compiler, 1);
    *self = (compiler){.space = space,
                       .directory = workspace_printf(space, "%s", directory_path),
                       .model = workspace_table(space, g_str_hash, g_str_equal),
                       .library = codelet_library_new(space)};
    if (disabled_passes && !passes_disable(&self->passes, disabled_passes, error))
        return NULL;
    workspace_name_files_from(space, self->directory);
    self->model_refusal = workspace_attempt(space, index_model, self);
    return g_steal_pointer(&self);
}

void compiler_dump_passes(compiler *self, GString *text)
{
    self->passes.dump = text;
}

void compiler_free(compiler *self)
{
    workspace_free(self->space);
}

static char *print_parameters(const char *name, const GArray *parameters)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "\nDEFINE_PARAMETERS(%s)\n{\n", name);
    for (guint i = 0; i < parameters->len; i++) {
        const model_parameter *next = &g_array_index(parameters, model_parameter, i);
        g_string_append_printf(text,
                               "    COPY(%u, %s_, %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT "); /* %s */\n", i,
                               next->common, next->offset, next->event_stride, next->name);
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

static char *print_names(const GArray *parameters)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++)
        g_string_append_printf(text, "\"%s\", ", g_array_index(parameters, model_parameter, i).name);
    return g_string_free(g_string_append(text, "NULL"), FALSE);
}

/* A copy that lasts as long as the compiler. */
static const char *const *keep_list(compiler *self, const GPtrArray *texts)
{
    const char **copy = WORKSPACE_NEW(self->space, const char *, texts->len + 1);
    for (guint i = 0; i < texts->len; i++)
        copy[i] = workspace_printf(self->space, "%s", (const char *)texts->pdata[i]);
    return copy;
}

typedef struct job {
    compiler *compiler;
    workspace *space;
    const char *name, *path, *number;
    compiled result;
} job;

static void compile(void *data)
{
    job *self = data;
    compiler *owner = self->compiler;
    if (owner->model_refusal)
        refuse_again(self->space, owner->model_refusal);
    const process *source = read_process(self->space, self->path, self->number, owner->model);
    GArray *parameters = workspace_array(self->space, sizeof(model_parameter));
    const intermediate optimised = passes_run(source, &owner->passes);
    GBytes *plan = emit_plan(&optimised, owner->library, parameters);
    self->result.plan = workspace_adopt(owner->space, plan, (GDestroyNotify)g_bytes_unref);
    self->result.sources = keep_list(owner, source->sources);
    self->result.has_threshold = source->has_threshold;
    self->result.parameter_names = workspace_adopt(owner->space, print_names(parameters), g_free);
    self->result.parameter_source =
        workspace_adopt(owner->space, print_parameters(self->name, parameters), g_free);
}

compiled compiler_add(compiler *self, const char *name, const char *path, const char *number)
{
    g_autoptr(workspace) space = workspace_new();
    workspace_name_files_from(space, self->directory);
    if (self->passes.dump)
        g_string_append_printf(self->passes.dump, "==== %s\n\n", name);
    job work = {self, space, name, path, number, {0}};
    const char *refusal = workspace_attempt(space, compile, &work);
    if (refusal)
        work.result.refusal = workspace_printf(self->space, "%s", refusal);
    return work.result;
}

static comparison comparison_of(const compiler *self, workspace *space, const char *original_path,
                                const char *path, const char *number)
{
    workspace_name_files_from(space, self->directory);
    return (comparison){.space = space,
                        .model = self->model,
                        .number = number,
                        .paths = {original_path, path},
                        .sources = {workspace_list(space), workspace_list(space)}};
}

recycling compiler_compare_recycled(compiler *self, const char *original_path, const char *path,
                                    const char *number)
{
    g_autoptr(workspace) space = workspace_new();
    comparison work = comparison_of(self, space, original_path, path, number);
    const char *refusal = workspace_attempt(space, recycled_compare, &work);
    return (recycling){refusal ? workspace_printf(self->space, "%s", refusal) : NULL,
                       keep_list(self, work.sources[SIDE_ORIGINAL]),
                       keep_list(self, work.sources[SIDE_RECYCLED]), work.drops_diagram};
}

typedef struct rolling {
    comparison of;
    char *source;
} rolling;

static void roll_up(void *data)
{
    rolling *self = data;
    recycled_compare(&self->of);
    self->source = recycled_roll_up(&self->of);
}

char *compiler_roll_up(const compiler *self, const char *original_path, const char *path, const char *number)
{
    g_autoptr(workspace) space = workspace_new();
    rolling work = {comparison_of(self, space, original_path, path, number), NULL};
    workspace_attempt(space, roll_up, &work);
    return work.source;
}

char *compiler_codelet_source(const compiler *self)
{
    return codelet_library_print(self->library);
}
