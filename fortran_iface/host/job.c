/* One madevent job: its settings, its log, and what it does when something cannot be done. */
#include "fortran_iface/host/job.h"

#include "fortran_iface/host/releases.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void fortran_flush(const int *unit) __asm__("_gfortran_flush_i4");

enum { STANDARD_OUTPUT_UNIT = 6, LONGEST_LINE = 1024 };

const madwarp_settings *madwarp_job_settings(void)
{
    static madwarp_settings settings;
    static bool ready;
    if (ready)
        return &settings;
    madwarp_error error;
    for (madwarp_key key = 0; key < MADWARP_KEY_COUNT; key++) {
        const madwarp_host_setting *built = &madwarp_host.settings[key];
        if (madwarp_settings_set(&settings, key, built->value, built->origin, &error) != 0)
            madwarp_job_fail("%s", error.message);
    }
    if (madwarp_settings_read_environment(&settings, &error) != 0 ||
        madwarp_settings_check(&settings, madwarp_host_release()->has_vector_loop, &error) != 0)
        madwarp_job_fail("%s", error.message);
    ready = true;
    return &settings;
}

bool madwarp_job_features[MADWARP_FEATURE_COUNT];

__attribute__((constructor(102))) static void choose_features(void)
{
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++)
        madwarp_job_features[feature] =
            !madwarp_host.refusals[feature] && madwarp_settings_wants(madwarp_job_settings(), feature);
}

/* All the lines so far. MadGraph deletes the logs of most jobs, so these go to the run's log too. */
static struct {
    FILE *stream;
    char *text;
    size_t size;
} lines;

/* A job runs three folders below DIR. */
static bool is_in_launch(void)
{
    return access("../../../RunWeb", F_OK) == 0;
}

/* Jobs run at once, and a single write keeps each one's lines together. */
static void append_to_run_log(void)
{
    const char *path = getenv("MADWARP_RECORD");
    if (!path && is_in_launch())
        path = "../../../" MADWARP_RUN_LOG_LINK;
    const int run_log =
        path && fflush(lines.stream) == 0 ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (run_log >= 0 && write(run_log, lines.text, lines.size) < 0)
        perror("madwarp: the log of the run");
}

madwarp_summary madwarp_job_summary;

static void close_log(void)
{
    fortran_flush(&(const int){STANDARD_OUTPUT_UNIT});
    madwarp_summary_write(&madwarp_job_summary, stdout);
    fflush(stdout);
    madwarp_summary_write(&madwarp_job_summary, lines.stream);
    append_to_run_log();
}

/* Writes to the log, and to `copy` unless that is NULL. */
static void write_line(FILE *copy, const char *heading, const char *text)
{
    if (!lines.stream && (lines.stream = open_memstream(&lines.text, &lines.size))) {
        char folder[PATH_MAX];
        fprintf(lines.stream, "job %s\n", getcwd(folder, sizeof folder) ? folder : "");
        atexit(close_log);
    }
    fortran_flush(&(const int){STANDARD_OUTPUT_UNIT});
    FILE *const files[] = {stdout, lines.stream, copy};
    for (size_t i = 0; i < sizeof files / sizeof(FILE *); i++)
        if (files[i])
            fprintf(files[i], "madwarp: %s%s\n", heading, text);
    fflush(stdout);
}

void madwarp_job_log(const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_line(NULL, "", text);
}

__attribute__((format(printf, 3, 0))) static void write_remark(FILE *copy, madwarp_remark_kind kind,
                                                               const char *format, va_list arguments)
{
    char text[LONGEST_LINE];
    vsnprintf(text, sizeof text, format, arguments);
    madwarp_summary_remark(&madwarp_job_summary, kind, text);
    write_line(copy, madwarp_remark_heading(kind), text);
}

void madwarp_job_remark(madwarp_remark_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_remark(NULL, kind, format, arguments);
    va_end(arguments);
}

void madwarp_job_warn(madwarp_remark_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_remark(stderr, kind, format, arguments);
    va_end(arguments);
}

void madwarp_job_show_notice(void)
{
    FILE *notice = is_in_launch() ? fopen("../../../" MADWARP_NOTICE, "r") : NULL;
    if (!notice)
        return;
    char line[LONGEST_LINE];
    for (const bool is_first = rename("../../../" MADWARP_NOTICE, "../../../" MADWARP_NOTICE ".shown") == 0;
         is_first && fgets(line, sizeof line, notice);)
        fputs(line, stderr);
    fclose(notice);
}

void madwarp_job_fail(const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    madwarp_job_warn(MADWARP_REMARK_STOPPED, "%s", line);

    /* MadGraph reports what it finds in DIR/error. */
    FILE *report = access("../../subproc.mg", F_OK) == 0 ? fopen("../../../error", "w") : NULL;
    if (report)
        fprintf(report, "madwarp: %s\n", line);
    exit(EXIT_FAILURE);
}

void *madwarp_job_resize(void *memory, size_t count, size_t size)
{
    void *resized = realloc(memory, count * size + 1);
    if (!resized)
        madwarp_job_fail("out of memory: lower nb_warp, or give the job more");
    return resized;
}
