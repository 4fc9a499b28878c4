/* Runs the C compiler on a folder of kernel sources. Compiled codelets are kept in the user's cache. */
#include "cli/kernels/objects.h"

#include "cli/cache/store.h"
#include "cli/support/failure.h"
#include "cli/support/progress.h"
#include "cli/support/tool.h"

/* Codelets are straight-line code, which -O2 compiles for twice as long and makes no faster. */
#define COMMON_FLAGS "-std=gnu11 -O1 -fPIC -ffp-contract=off -I. -c"

typedef struct job {
    const char *folder;
    /* Made of our own words and $CC or the like, which is a command line by convention. */
    char *image_command, *command; /* the first is NULL unless the object holds a GPU's kernels */
    char *object;
    char *key; /* in the cache; NULL if the object is not worth keeping */
    GError *error;
} job;

static void job_clear(gpointer data)
{
    job *self = data;
    g_free(self->image_command);
    g_free(self->command);
    g_free(self->object);
    g_free(self->key);
    g_clear_error(&self->error);
}

/* `cure` is for a command that cannot be started. */
static gboolean run_line(const char *folder, const char *line, const char *cure, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_shell_parse_argv(line, NULL, &words, &cause) &&
        tool_run_confined(folder, (const char *const *)words, &cause))
        return TRUE;
    return cause->domain == COMMAND_ERROR
               ? command_fail(error, "cannot build the kernels: %s", cause->message)
               : command_fail(error, "cannot build the kernels (%s): %s", cause->message, cure);
}

static gboolean take_from_cache(const job *self, const char *object)
{
    g_autoptr(GBytes) entry = cache_take(CACHE_KERNELS, self->key);
    return entry &&
           g_file_set_contents(object, g_bytes_get_data(entry, NULL), (gssize)g_bytes_get_size(entry), NULL);
}

static void put_in_cache(const job *self, const char *object)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(object, FALSE, NULL);
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : NULL;
    if (contents)
        cache_put(CACHE_KERNELS, self->key, contents);
}

static void run_job(gpointer data, gpointer finished)
{
    job *self = data;
    g_autofree char *object = g_build_filename(self->folder, self->object, NULL);
    if (!(self->key && take_from_cache(self, object)) &&
        (!self->image_command ||
         run_line(self->folder, self->image_command,
                  "name the GPU's compiler in NVCC or HIPCC, or use the backend cpp", &self->error)) &&
        run_line(self->folder, self->command, "install a C compiler, or set CC", &self->error) && self->key)
        put_in_cache(self, object);
    g_async_queue_push(finished, self);
}

static gboolean run_jobs(GArray *jobs, GError **error)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    GThreadPool *pool = g_thread_pool_new(run_job, finished, (int)g_get_num_processors(), FALSE, NULL);
    for (guint i = 0; i < jobs->len; i++)
        g_thread_pool_push(pool, &g_array_index(jobs, job, i), NULL);
    gboolean done = TRUE;
    for (guint i = 0; i < jobs->len; i++) {
        progress_show(i + 1, jobs->len, "compiling kernels");
        job *ended = g_async_queue_pop(finished);
        if (ended->error && done) {
            g_propagate_error(error, g_steal_pointer(&ended->error));
            done = FALSE;
        }
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    progress_clear();
    return done;
}

static char *version_of(const char *compiler_command)
{
    g_autofree char *line = g_strconcat(compiler_command, " --version", NULL);
    g_auto(GStrv) words = NULL;
    char *version =
        g_shell_parse_argv(line, NULL, &words, NULL) ? tool_output((const char *const *)words, NULL) : NULL;
    return version ? version : g_strdup("");
}

static job codelet_job(const char *folder, const char *cc, const codelet_variant *variant,
                       const char *checksum)
{
    g_autofree char *table = codelet_table_name(variant, checksum);
    g_autofree char *stem = g_strdup_printf("codelets_%s_%s", variant->backend, variant->precision);
    job made = {.folder = folder, .object = g_strconcat(stem, ".o", NULL)};
    if (variant->gpu_compiler) {
        made.image_command = g_strdup_printf("%s -I. %s -o %s.image " CODELET_SOURCE, variant->gpu_compiler,
                                             variant->flags, stem);
        made.command =
            g_strdup_printf("%s -c -DTABLE_NAME=%s -DIMAGE=%s.image -o %s -x c backends/gpu/image.h", cc,
                            table, stem, made.object);
    } else {
        made.command = g_strdup_printf("%s " COMMON_FLAGS " %s -DTABLE_NAME=%s -o %s " CODELET_SOURCE, cc,
                                       variant->flags, table, made.object);
    }
    g_autofree char *version = version_of(variant->gpu_compiler ? variant->gpu_compiler : cc);
    g_autofree char *ingredients =
        g_strconcat(HOST_TRIPLET, checksum, version, made.command, made.image_command, NULL);
    made.key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ingredients, -1);
    return made;
}

gboolean build_kernel_archive(const char *folder, const char *archive, const GArray *variants,
                              const char *checksum, const GPtrArray *files, GError **error)
{
    const char *cc = tool_c_compiler();
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(job));
    g_array_set_clear_func(jobs, job_clear);
    for (guint i = 0; i < variants->len; i++) {
        job next = codelet_job(folder, cc, &g_array_index(variants, codelet_variant, i), checksum);
        g_array_append_val(jobs, next);
    }
    for (guint i = 0; i < files->len; i++) {
        job next = {.folder = folder, .object = g_strconcat(files->pdata[i], ".o", NULL)};
        next.command =
            g_strdup_printf("%s " COMMON_FLAGS " -o %s %s", cc, next.object, (const char *)files->pdata[i]);
        g_array_append_val(jobs, next);
    }
    g_autoptr(GString) archiving = g_string_new("ar rcs ");
    g_string_append(archiving, archive);
    for (guint i = 0; i < jobs->len; i++)
        g_string_append_printf(archiving, " %s", g_array_index(jobs, job, i).object);
    cache_trim();
    return run_jobs(jobs, error) && run_line(folder, archiving->str, "install binutils", error);
}
