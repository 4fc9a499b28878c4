/* `systematics` adds the weights for other scales and PDFs, and prints their summary. */
#include "config.h"

#include "events/file/progress.h"
#include "events/program/subcommands.h"
#include "events/systematics/summary.h"
#include "events/systematics/systematics.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void announce(const madwarp_systematics *job)
{
    const madwarp_pdf_member own = job->variations.own_pdf;
    if (madwarp_has_proton_beam(&job->origin))
        printf("# Events generated with PDF: %s (%d)\n", own.set->name, madwarp_pdf_id(own));
    printf("# Will Compute %zu weights per event.\n", job->variations.count - 1);
    if (job->declarations.are_shifted)
        puts("# WARNING: as in MadGraph, the fields of --weight_format are one weight late in the events, so "
             "their names "
             "are not the header's. Go by the order of the weights, or use no field but %(id)i.");
    fflush(stdout);
}

static int add_weights(madwarp_systematics *job, madwarp_reader *reader, madwarp_writer *writer,
                       madwarp_error *error)
{
    const madwarp_stream_result result = madwarp_systematics_stream(job, reader, writer, error);
    madwarp_progress_clear();
    return result == MADWARP_STREAM_DONE     ? MADWARP_DONE
           : result == MADWARP_STREAM_BROKEN ? MADWARP_FAILED
                                             : MADWARP_DECLINED;
}

/* With --result, the table goes only there. */
static int report(const madwarp_systematics *job, madwarp_error *error)
{
    const char *path = madwarp_option_text(&job->options, MADWARP_RESULT, NULL);
    madwarp_buffer text = {0};
    madwarp_print_cross_sections(&text, &job->variations, job->cross_sections);
    const size_t table_length = text.length;
    madwarp_print_uncertainties(&text, &job->variations, &job->origin, job->cross_sections);
    FILE *file = path ? fopen(path, "we") : NULL;
    bool is_written = file && fputs(text.text, file) >= 0;
    is_written = file && fclose(file) == 0 && is_written;
    if (path && !is_written)
        madwarp_error_set(error, "cannot write %s: %s", path, strerror(errno));
    else
        fputs(text.text + (path ? table_length : 0), stdout);
    madwarp_buffer_free(&text);
    return path && !is_written ? MADWARP_FAILED : MADWARP_DONE;
}

static bool is_same_node(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Also if it does not exist yet. */
static bool is_same_file(const char *first, const char *second)
{
    char *copies[] = {strdupa(first), strdupa(second), strdupa(first), strdupa(second)};
    return is_same_node(first, second) || (strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
                                           is_same_node(dirname(copies[2]), dirname(copies[3])));
}

static bool loses_events(const madwarp_options *options, const char *input, const char *output,
                         madwarp_error *error)
{
    const char *result = madwarp_option_text(options, MADWARP_RESULT, NULL);
    if (result && (is_same_file(result, input) || is_same_file(result, output)))
        madwarp_error_set(error, "--result names the event file %s, which the summary would overwrite",
                          result);
    else if ((options->start_event > 0 || options->stop_event < INT_MAX) && is_same_file(input, output))
        madwarp_error_set(error, "only a part of %s would be left: write that part to another file", input);
    else
        return false;
    return true;
}

static int run(madwarp_systematics *job, const char *input, const char *output, madwarp_error *error)
{
    madwarp_reader *reader = madwarp_reader_open(input, error);
    if (!reader)
        return MADWARP_FAILED;
    madwarp_writer *writer = NULL;
    int status = MADWARP_DECLINED;
    if (madwarp_systematics_prepare(job, input, madwarp_reader_header(reader), error) == 0) {
        announce(job);
        if (!loses_events(&job->options, input, output, error))
            writer = madwarp_writer_open(output, job->options.threads, error);
        status = writer ? add_weights(job, reader, writer, error) : MADWARP_FAILED;
    }
    madwarp_reader_close(reader);
    if (status == MADWARP_DONE)
        status = report(job, error);
    if (status == MADWARP_DONE)
        return madwarp_writer_finish(writer, error) == 0 ? MADWARP_DONE : MADWARP_FAILED;
    madwarp_writer_abandon(writer);
    return status;
}

/* As in MadGraph, a plain file stands in for a compressed one that is not there. */
static char *path_to_read(const char *path)
{
    madwarp_span name = madwarp_span_of(path);
    const bool is_compressed = madwarp_span_length(name) > 3 && strcmp(name.end - 3, ".gz") == 0;
    char *plain = madwarp_span_copy((madwarp_span){name.start, name.end - (is_compressed ? 3 : 0)});
    if (access(path, F_OK) != 0 && access(plain, F_OK) == 0)
        return plain;
    free(plain);
    return madwarp_span_copy(name);
}

int madwarp_systematics_main(int argc, char **argv, madwarp_error *error)
{
    madwarp_systematics job = {0};
    const char *paths[2] = {NULL, NULL};
    int status = MADWARP_DONE, path_count = 0;
    for (int index = 1; status == MADWARP_DONE && index < argc; index++)
        if (*argv[index] != '-' && path_count < 2)
            paths[path_count++] = argv[index];
        else if (madwarp_options_add(&job.options, argv[index], error) != 0)
            status = MADWARP_DECLINED;
    if (status == MADWARP_DONE && path_count < 2)
        status = MADWARP_MISUSED;
    if (status == MADWARP_DONE) {
        char *input = path_to_read(paths[0]);
        status = run(&job, input, paths[1], error);
        free(input);
    }
    madwarp_systematics_free(&job);
    return status;
}
