/* Builds and runs one program for each subprocess that holds its kernels beside the directory's own Fortran.
 */
#include "cli/check/harness.h"

#include "cli/directory/matrix_source.h"
#include "cli/directory/param_card.h"
#include "cli/kernels/kernels.h"
#include "cli/support/failure.h"
#include "cli/support/files.h"
#include "cli/support/installation.h"
#include "cli/support/tool.h"
#include "compiler/compiler.h"
#include "compiler/fortran/file.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_POINTS = 1000000 };

void harness_options_clear(harness_options *options)
{
    g_free(options->backends);
    g_free(options->precisions);
    g_free(options->disabled_passes);
    g_free(options->only);
    g_free(options->keep);
}

void harness_close(harness *self)
{
    g_clear_pointer(&self->source, directory_free);
    g_clear_pointer(&self->folder, files_remove_scratch);
    g_clear_pointer(&self->kernels, g_key_file_unref);
    g_free(self->backends);
    g_free(self->precisions);
    g_string_free(self->defaulted, TRUE);
    g_free(self);
}

static gboolean apply_options(harness *self, GError **error)
{
    const harness_options *options = self->options;
    madwarp_error problem;
    if (madwarp_settings_check_variables(&problem) != 0)
        return command_fail(error, "%s", problem.message);
    self->backends = kernels_list(MADWARP_KEY_BACKEND,
                                  options->backends ? options->backends : g_getenv("MADWARP_BACKEND"));
    self->precisions = kernels_list(
        MADWARP_KEY_PRECISION, options->precisions ? options->precisions : g_getenv("MADWARP_PRECISION"));
    if (!self->precisions)
        self->precisions = g_strdup("double");
    if (options->points < 0 || options->points > MOST_POINTS)
        return command_fail(error, "--points=%d is out of range: use 1 to %d", options->points, MOST_POINTS);
    if (options->keep && (g_mkdir_with_parents(options->keep, 0777) != 0 || access(options->keep, W_OK) != 0))
        return command_fail(error, "cannot write to %s (%s): give --keep another folder", options->keep,
                            g_strerror(errno));

    GPtrArray *all = self->source->subprocesses;
    g_autofree char *example = g_strdup(((subprocess *)all->pdata[0])->name);
    for (guint i = all->len; options->only && i-- > 0;)
        if (!g_pattern_match_simple(options->only, ((subprocess *)all->pdata[i])->name))
            g_ptr_array_remove_index(all, i);
    return all->len > 0 ||
           command_fail(error, "no subprocess matches `%s`: their names are like %s", options->only, example);
}

/* Takes over `target`. */
static gboolean add_link(const char *folder, const char *name, char *target, GError **error)
{
    g_autofree char *owned = target;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(owned, G_FILE_TEST_EXISTS))
        return command_fail(error, "%s is missing: install madwarp again", owned);
    return symlink(owned, path) == 0 ||
           command_fail(error, "cannot make %s (%s): set TMPDIR to another folder", path, g_strerror(errno));
}

static gboolean add_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, text, -1, error);
}

/* Copies one function out of a file whose other routines would need the rest of madevent. */
static gboolean add_function(const char *folder, const char *name, const char *from_folder,
                             const char *from_name, GError **error)
{
    g_autofree char *path = g_build_filename(from_folder, from_name, NULL),
                    *copy = g_strconcat(name, ".f", NULL);
    g_autoptr(fortran_file) file = fortran_file_read(path);
    return file->refusal ? command_fail(error, "%s; mend it, or generate the directory again", file->refusal)
                         : add_file(folder, copy, fortran_file_routine(file, name), error);
}

static gboolean keep_file(const harness *self, const char *path, const char *name, GError **error)
{
    g_autofree char *kept = g_build_filename(self->options->keep, name, NULL);
    return files_copy(path, kept, TRUE, error);
}

/* The library, and the modules that it may open. */
static gboolean keep_run_time(const harness *self, GError **error)
{
    g_autofree char *folder = installation_library("");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_regex_match_simple("^libmadwarp.*\\.so(\\.\\d+)?$", name, G_REGEX_RAW, 0) &&
            !keep_file(self, path, name, error))
            return FALSE;
    }
    return listing != NULL;
}

harness *harness_open(const char *path, const harness_options *options, gboolean is_timed, GError **error)
{
    g_autoptr(harness) self = g_new0(harness, 1);
    *self = (harness){.options = options, .is_timed = is_timed, .defaulted = g_string_new("")};
    self->source = directory_open(path, error);
    if (!self->source || !apply_options(self, error))
        return NULL;
    g_autofree char *parameters = compiler_meets_old_model(self->source->path)
                                      ? g_strdup("")
                                      : param_card_assignments(self->source, self->defaulted, error);
    const char *folder = self->folder = parameters ? files_make_scratch(error) : NULL;
    if (!folder || !add_file(folder, "param_card.inc", parameters, error) ||
        !add_function(folder, "dot", self->source->path, "Source/kin_functions.f", error) ||
        !add_link(folder, "process", g_strdup(self->source->path), error) ||
        !add_link(folder, "package", installation_source(""), error) ||
        !add_link(folder, "lib", installation_library(""), error) ||
        !add_link(folder, "libmadwarp_harness.a", installation_archive("libmadwarp_harness.a"), error))
        return NULL;
    g_autofree char *kept = g_strjoin(",", "auto", self->backends, NULL);
    g_autofree char *every = g_strconcat("double,mixed,single,", self->precisions, NULL);
    const kernels_options wanted = {.backends = options->keep ? kept : self->backends,
                                    .precisions = options->keep ? every : self->precisions,
                                    .disabled_passes = options->disabled_passes};
    if (options->keep && !keep_run_time(self, error))
        return NULL;
    self->kernels = kernels_build(self->source, folder, &wanted, error);
    return self->kernels ? g_steal_pointer(&self) : NULL;
}

char *harness_refusal(const harness *self, const subprocess *of)
{
    return kernels_refusal(self->kernels, of);
}

/* The run_card's me_frame, as the last launch wrote it. */
static guint frame_of_jobs(const harness *self)
{
    g_autofree char *path = g_build_filename(self->source->path, "Source", "run_card.inc", NULL);
    g_autoptr(fortran_file) settings = fortran_file_read(path);
    return (guint)fortran_file_integer(settings, "frame_id", 0);
}

static char *subject_source(const harness *self, const subprocess *of, const matrix_source *linked)
{
    GString *text = g_string_new("#include \"cli/check/program/subject.h\"\n");
    g_autofree char *refusal = harness_refusal(self, of);
    g_string_append_printf(text, "const madwarp_process *madwarp_process_%s(void);\n", of->name);
    g_string_append_printf(text, "void madwarp_parameters_%s(int ivec, double *values);\n", of->name);
    g_string_append_printf(text, "const harness_subject subject = {\n    .name = \"%s\",\n", of->name);
    if (!refusal)
        g_string_append_printf(
            text, "    .process = madwarp_process_%s,\n    .copy_parameters = madwarp_parameters_%s,\n",
            of->name, of->name);
    if (linked->recycled)
        g_string_append_printf(text, "    .frame_id = %uu,\n", frame_of_jobs(self));
    matrix_source_append_rows(linked, text, "recycled_count", "recycled_helicities");
    return g_string_free(g_string_append(text, "};\n"), FALSE);
}

/* The macros of cli/check/program/host.F. Versions are told apart by what the source declares. */
static char *host_defines(const subprocess *of, const matrix_source *linked, GError **error)
{
    g_autoptr(matrix_source) own = matrix_source_read(of, error);
    if (!own)
        return NULL;
    if (own->refusal || linked->refusal) {
        command_fail(error, "%s; mend it, or generate the directory again",
                     own->refusal ? own->refusal : linked->refusal);
        return NULL;
    }
    if (own->argument_count != 2 && own->argument_count != 8) {
        command_fail(
            error, "SMATRIX%s in %s takes other arguments than in the known releases, so it cannot be called",
            of->number, own->path);
        return NULL;
    }
    const char *const columns[] = {
        [GOODHEL_ONE_COLUMN] = "1", [GOODHEL_BY_MIRROR] = "2", [GOODHEL_BY_SUBPROCESS] = "maxsproc"};
    const gboolean grouped = *of->number != '\0';
    return g_strdup_printf(
        "DEFINES=-DSMATRIX_N=smatrix%s -DNUMBER=%s -DGROUPED=%d -DVECTOR=%d -DHELICITIES=%u "
        "-DCOLUMNS=%s -DCOLUMN=%s",
        of->number, grouped ? of->number : "1", grouped, own->argument_count == 8,
        linked->helicities->len / MAX(linked->legs, 1), columns[own->goodhel],
        own->goodhel == GOODHEL_BY_SUBPROCESS ? of->number : "1");
}

char *harness_build(const harness *self, const subprocess *of, GError **error)
{
    if (compiler_meets_old_model(self->source->path)) {
        command_fail(error, "%s has a MadGraph 4 model, which only its own jobs can run: try bench --jobs",
                     self->source->path);
        return NULL;
    }
    g_autoptr(matrix_source) linked = matrix_source_read_linked(of, error);
    g_autofree char *defines = linked ? host_defines(of, linked, error) : NULL;
    if (!defines)
        return NULL;
    g_autofree char *folder = g_build_filename(self->folder, of->name, NULL);
    g_autofree char *subject = subject_source(self, of, linked);
    g_mkdir_with_parents(folder, 0700);
    g_autofree char *group = g_path_get_dirname(of->source);
    if (!add_link(folder, "group", g_strdup(group), error) ||
        !add_function(folder, "get_channel_cut", group, "genps.f", error) ||
        !add_file(folder, "subject.c", subject, error))
        return NULL;

    g_autofree char *file = g_path_get_basename(linked->path);
    g_autofree char *name = g_strconcat("NAME=", of->name, NULL);
    g_autofree char *matrix = g_strconcat("MATRIX=", file, NULL);
    g_autofree char *jobs = g_strdup_printf("--jobs=%u", g_get_num_processors());
    g_autofree char *c_compiler = g_strconcat("CC=", tool_c_compiler(), NULL);
    const char *const make[] = {"make",
                                "--silent",
                                "--file=package/cli/check/program/harness.mk",
                                jobs,
                                c_compiler,
                                name,
                                matrix,
                                defines,
                                self->is_timed ? "QUICK=" : "QUICK=-O0",
                                self->options->keep ? "PORTABLE=yes" : "PORTABLE=",
                                NULL};
    if (!tool_run(self->folder, make, error)) {
        g_prefix_error(
            error, "the Fortran of %s does not build; mend it, or generate the directory again: ", of->name);
        return NULL;
    }
    g_autofree char *program = g_build_filename(folder, "program", NULL);
    if (self->options->keep && !keep_file(self, program, of->name, error))
        return NULL;
    return g_strdup_printf("%s/%s, %s", of->group, file, linked->recycled ? "recycled" : "not recycled");
}

char *harness_run(const harness *self, const subprocess *of, const char *mode, const char *const *rest,
                  GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, g_build_filename(self->folder, of->name, "program", NULL));
    g_ptr_array_add(command, g_strdup(mode));
    g_ptr_array_add(command, g_strconcat("--backend=", self->backends ? self->backends : "all", NULL));
    g_ptr_array_add(command, g_strconcat("--precision=", self->precisions, NULL));
    g_ptr_array_add(command, g_strdup_printf("--points=%d", self->options->points));
    for (; *rest; rest++)
        g_ptr_array_add(command, g_strdup(*rest));
    g_ptr_array_add(command, NULL);

    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    gboolean checks = g_str_equal(mode, "check");
    if (!g_spawn_sync(self->folder, (char **)command->pdata, NULL, 0, NULL, NULL, &output, &complaint,
                      &status, error))
        return NULL;
    /* The programs print when they have finished. A STOP in the Fortran may leave any status. */
    if (WIFEXITED(status) && WEXITSTATUS(status) < 2 && *output && (!checks || strstr(output, "\n1..")))
        return g_steal_pointer(&output);
    if (checks && WIFSIGNALED(status))
        return g_strdup_printf("not ok - %s crashed: %s\n", of->name, g_strsignal(WTERMSIG(status)));
    g_strstrip(complaint);
    if (WIFSIGNALED(status))
        command_fail(error, "%s: %s", of->name, g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == 2)
        command_fail(error, "%s: %s", of->name, complaint);
    else
        command_fail(error, "%s: the directory's own Fortran stopped, as it would in a job: %s", of->name,
                     complaint);
    return NULL;
}
