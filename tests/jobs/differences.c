/* The comparison of event files on which `madwarp check --events` and `attach --trust` rest. */
#include "cli/check/event_files.h"

#include <glib.h>

static void test_event_differences(void)
{
    const char *const stock =
        "<event>\n 21 -1 0.10000000E+03 1.\n</event>\n<event>\n 6 501 -0.2E+01\n</event>\n";
    const char *const cases[][2] = {
        {"<event>\n 21 -1 0.10000001E+03 1.\n</event>\n<event>\n 6  501 -0.2E+01\n</event>\n", NULL},
        {"<event>\n 21 -1 0.10000100E+03 1.\n</event>\n<event>\n 6 501 -0.2E+01\n</event>\n",
         "event 1 differs"},
        {"<event>\n 21 -1 0.10000000E+03 -1.\n</event>\n<event>\n 6 501 -0.2E+01\n</event>\n",
         "event 1 differs"},
        {"<event>\n 21 -1 0.10000000E+03 1.\n</event>\n<event>\n 6 502 -0.2E+01\n</event>\n",
         "event 2 differs"},
        {"<event>\n 21 -1 0.10000000E+03 1.\n</event>\n<event>\n 6 501 NaN\n</event>\n", "event 2 differs"},
        {"<event>\n 21 -1 0.10000000E+03 1.\n</event>\n", "event 2 differs"},
        {"", "a job wrote no events"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *difference = event_files_difference(stock, cases[i][0]);
        g_assert_cmpstr(difference, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/jobs/event-differences", test_event_differences);
    return g_test_run();
}
