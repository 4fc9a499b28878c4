/* What jobs write for `madwarp status` is what it reads, from today's logs and from those of 0.1.0. */
#include "cli/runs/totals.h"

#include <stdlib.h>
#include <string.h>

static const char awkward[] = "P1 stays in Fortran: \"a\\b\"\n\t\xc3\xa9";

/* The summary's line, between lines for people that say something else. */
static char *log_of_job(void)
{
    madwarp_summary summary = {
        .has_counts = true, .on_kernels = 5000000000, .in_fortran = 30, .has_phases = true};
    summary.seconds[MADWARP_PHASE_CUTS] = 0.25;
    summary.calls[MADWARP_PHASE_CUTS] = 12000;
    madwarp_summary_remark(&summary, MADWARP_REMARK_VERSION, "9, backend cppnone");
    madwarp_summary_remark(&summary, MADWARP_REMARK_FALLBACK, awkward);
    char *text = NULL;
    size_t size;
    FILE *log = open_memstream(&text, &size);
    fputs("madwarp: 1 matrix elements on kernels, 2 in Fortran\nmadwarp: stock: words\n", log);
    madwarp_summary_write(&summary, log);
    fputs("status code: 0\n", log);
    fclose(log);
    madwarp_summary_clear(&summary);
    return text;
}

static void test_summaries_add_up(void)
{
    g_autofree char *log = log_of_job();
    g_auto(totals) all = {0};
    totals_add_log(&all, log);
    totals_add_log(&all, log);
    g_assert_cmpint(all.jobs, ==, 2);
    g_assert_cmpint(all.sum.on_kernels, ==, 10000000000);
    g_assert_cmpint(all.sum.in_fortran, ==, 60);
    g_assert_cmpfloat(all.sum.seconds[MADWARP_PHASE_CUTS], ==, 0.5);
    g_assert_cmpint(all.sum.calls[MADWARP_PHASE_CUTS], ==, 24000);
    g_assert_cmpuint(all.sum.remark_count, ==, 2);
    g_assert_cmpstr(totals_remark(&all, MADWARP_REMARK_FALLBACK), ==, awkward);
    g_assert_null(totals_remark(&all, MADWARP_REMARK_STOCK));
}

static void test_unfinished_line(void)
{
    g_autofree char *log = log_of_job();
    const char *start = strstr(log, MADWARP_SUMMARY_MARK) + strlen(MADWARP_SUMMARY_MARK);
    for (char *end = strrchr(log, '}'); end >= start; end--) {
        *end = '\0';
        g_auto(totals) all = {0};
        totals_add_log(&all, log);
        g_assert_cmpint(all.jobs, ==, 0);
    }
}

static void test_other_shapes(void)
{
    g_auto(totals) all = {0};
    totals_add_log(
        &all, "madwarp-summary: [1]\n"
              "madwarp-summary: {\"format\": 2, \"matrix_elements\": {\"on_kernels\": 7}}\n"
              "madwarp-summary: {\"format\": 1, \"remarks\": [3, {\"kind\": \"stock\", \"text\": []}], "
              "\"phases\": 4}\n"
              "madwarp-summary: {\"format\": 1, \"remarks\": {}, \"news\": null, \"phases\": {\"cuts\": [], "
              "\"grid\": {\"seconds\": -1}, \"showers\": {\"seconds\": 2, \"calls\": 3}}}\n");
    g_assert_cmpint(all.jobs, ==, 0);
    g_assert_cmpuint(all.sum.remark_count, ==, 0);
    g_assert_cmpfloat(all.sum.seconds[MADWARP_PHASE_GRID], ==, 0);
    g_assert_cmpfloat(all.sum.seconds[MADWARP_PHASE_OTHER], ==, 2);
}

static void test_old_log(void)
{
    g_auto(totals) all = {0};
    totals_add_log(&all, "madwarp: version 0.1.0, backend cppavx2\n"
                         "madwarp: setting: nb_warp is 7, from attach\n"
                         "madwarp: fallback: P1_gg_ttx_1 stays in Fortran: why\n"
                         "madwarp: 9000 matrix elements on kernels, 30 in Fortran; 9000 events in 4 batches\n"
                         "madwarp: 9100 trials in those batches; peak memory 9 MB\n"
                         "madwarp: phases 1 initialisation=0.5/1 cuts=0.25/12000\n");
    g_assert_cmpint(all.jobs, ==, 1);
    g_assert_cmpint(all.sum.on_kernels, ==, 9000);
    g_assert_cmpint(all.sum.in_fortran, ==, 30);
    g_assert_cmpfloat(all.sum.seconds[MADWARP_PHASE_CUTS], ==, 0.25);
    g_assert_cmpint(all.sum.calls[MADWARP_PHASE_CUTS], ==, 12000);
    g_assert_cmpuint(all.sum.remark_count, ==, 2);
    g_assert_cmpstr(totals_remark(&all, MADWARP_REMARK_VERSION), ==, "0.1.0, backend cppavx2");
    g_assert_cmpstr(totals_remark(&all, MADWARP_REMARK_FALLBACK), ==, "P1_gg_ttx_1 stays in Fortran: why");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/logs/summaries-add-up", test_summaries_add_up);
    g_test_add_func("/logs/unfinished-line", test_unfinished_line);
    g_test_add_func("/logs/other-shapes", test_other_shapes);
    g_test_add_func("/logs/old-log", test_old_log);
    return g_test_run();
}
