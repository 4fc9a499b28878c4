/* Candidates go into a store, and the selected ones come out as the text of a Les Houches file. */
#include "events/store.h"
#include "events/rescue.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static madwarp_event_store store;
static char *path;

static void add_candidates(int count)
{
    static const char padded[] = "<scales a='1'>                                                  ";
    for (int number = 1; number <= count; number++) {
        madwarp_event_record *event =
            madwarp_store_draft(&store, 1, sizeof padded + MADWARP_EVENT_BIAS_LENGTH);
        *event = (madwarp_event_record){
            .weight = number, .scale = number, .alpha_s = 0.125, .alpha_em = 0.0078125, .particle_count = 1};
        event->particles[0] = (madwarp_particle){{13, 3, -4, 0, 12}, -6, {1, 2}, {0, 501}, 1, -1};
        madwarp_event_add_line(event, padded, strlen(padded));
        madwarp_event_add_bias(event, 2.5);
        g_assert_true(madwarp_store_add_draft(&store, number == 1));
    }
}

/* Reads all candidates twice, as STORE_EVENTS does, and selects every `step`th. */
static void unweight(int count, int step)
{
    g_assert_true(madwarp_store_begin_unweighting(&store));
    for (int reading = 0; reading < 2; reading++)
        for (int number = 1; number <= count; number++) {
            g_assert_cmpfloat(madwarp_store_read(&store)->weight, ==, number);
            if (reading == 1 && number % step == 0)
                g_assert_true(madwarp_store_select(&store, -0.5, 42));
        }
}

static int events_in_file(void)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(text, "</event>\n", -1);
    return (int)g_strv_length(parts) - 1;
}

static void text_of_a_record(void)
{
    add_candidates(3);
    unweight(3, 2);
    g_assert_true(madwarp_store_write(&store, path));
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==,
                    "<event>\n"
                    " 1   42 -0.5000000E+000  0.2000000E+01  0.7812500E-02  0.1250000E+00\n"
                    "         -6    1    1    2    0  501  0.30000000000E+01 -0.40000000000E+01"
                    "  0.00000000000E+00  0.13000000000E+02  0.12000000000E+02 0. -1.\n"
                    "<scales a='1'>\n<rwgt>\n<wgt id='bias'>   0.2500000E+01</wgt>\n</rwgt>\n"
                    "</event>\n");
    madwarp_store_free(&store);
}

/* The first iteration's candidates outgrow the memory. One that selects nothing leaves the earlier selection.
 */
static void iterations(void)
{
    static const struct {
        int candidates, step, events;
    } plan[] = {{60000, 100, 600}, {10, 5, 2}, {4, 5, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(plan); i++) {
        add_candidates(plan[i].candidates);
        g_assert_cmpint(store.candidates.file != NULL, ==, i == 0);
        unweight(plan[i].candidates, plan[i].step);
        g_assert_true(madwarp_store_write(&store, path));
        g_assert_cmpint(events_in_file(), ==, plan[i].events);
    }
    madwarp_store_free(&store);
}

static void failures(void)
{
    g_assert_true(madwarp_store_write(&store, "/"));
    add_candidates(1);
    unweight(1, 1);
    g_assert_false(madwarp_store_write(&store, "/"));
    g_assert_cmpint(errno, ==, EISDIR);
    g_assert_false(madwarp_store_write(&store, "/dev/full"));
    g_assert_cmpint(errno, ==, ENOSPC);
    madwarp_store_free(&store);
}

static void write_store(void)
{
    madwarp_store_write(&store, path);
}

/* A signal that arrives during an unweighting waits for its end, and then still ends the job. */
static void rescue(void)
{
    g_remove(path);
    const pid_t job = fork();
    if (job == 0) {
        madwarp_rescue_install(write_store);
        add_candidates(9);
        const sigset_t before = madwarp_rescue_hold();
        raise(SIGTERM);
        unweight(9, 3);
        madwarp_rescue_release(&before);
        _exit(EXIT_SUCCESS);
    }
    int status;
    g_assert_cmpint(waitpid(job, &status, 0), ==, job);
    g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    g_assert_cmpint(events_in_file(), ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    close(g_file_open_tmp("madwarp-events.XXXXXX", &path, NULL));
    g_test_add_func("/store/text", text_of_a_record);
    g_test_add_func("/store/iterations", iterations);
    g_test_add_func("/store/failures", failures);
    g_test_add_func("/store/rescue", rescue);
    const int status = g_test_run();
    g_remove(path);
    return status;
}
