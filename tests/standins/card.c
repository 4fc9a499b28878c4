/* When a job's vector sampler moves to its GPU and back, on the emulator and by a clock of the test's own. */
#include "fortran_iface/standins/vector/card.h"

#include "base/error.h"
#include "fortran_iface/host/job.h"
#include "physics/phase_space/gpu.h"
#include "tests/physics/trees.h"

#include <glib.h>

enum { WARP = MADWARP_SAMPLER_WARP, FAR_APART = 1 << 20, MANY_TRIALS = 10000000 };

extern void (*const sampler_for_emulated[])(madwarp_sampler_work, emulated_block);
const char madwarp_sampler_for_hip[] = "";

static const madwarp_stream stream = {1, 2, 3, 4, 5};
static GString *job_log;
static time_t seconds, launch_seconds;
static int launches;
static bool has_card = true, launch_fails;
static int (*emulated_launch)(device *, int, int, grid, const void *, madwarp_error *);

/* Each reading takes a second, so that is what a warp on the CPU seems to take. */
int read_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");
int read_clock(clockid_t clock G_GNUC_UNUSED, struct timespec *time)
{
    *time = (struct timespec){.tv_sec = seconds++};
    return 0;
}

void madwarp_job_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(job_log, format, arguments);
    va_end(arguments);
}

static int launch(device *self, int number, int kernel, grid shape, const void *work, madwarp_error *error)
{
    launches++;
    seconds += launch_seconds;
    return launch_fails ? madwarp_error_set(error, "a fault")
                        : emulated_launch(self, number, kernel, shape, work, error);
}

device *madwarp_device_open(const char *vendor, const device_module *module G_GNUC_UNUSED,
                            madwarp_error *error)
{
    g_assert_cmpstr(vendor, ==, "hip");
    if (!has_card) {
        madwarp_error_set(error, "no card");
        return NULL;
    }
    const device_module emulated = madwarp_gpu_sampler_module(sampler_for_emulated);
    device *card = emulator_open(&emulated, false, error);
    emulated_launch = card->launch;
    card->launch = launch;
    return card;
}

/* If the card makes the warp, it must be the CPU's. */
static bool card_makes(const madwarp_channel *channel, uint64_t first)
{
    static madwarp_trials expected, made;
    madwarp_trials_draw(&expected, &stream, first, madwarp_channel_variables(channel));
    madwarp_trials_map(&expected, channel);
    if (!madwarp_card_makes(&made, channel, &stream, first))
        return false;
    g_assert_cmpmem(made.weight, sizeof made.weight, expected.weight, sizeof expected.weight);
    return true;
}

static void moves_for_many_trials(madwarp_channel *channel)
{
    madwarp_card_offer("hip", 1000);
    madwarp_card_offer("cppavx2", MANY_TRIALS);
    g_assert_false(card_makes(channel, 0));
    madwarp_card_offer("hip", MANY_TRIALS);
    g_assert_true(card_makes(channel, WARP) && card_makes(channel, 2 * (uint64_t)WARP));
    g_assert_cmpint(launches, ==, 1);
    /* A batch is rolled back, and then an iteration ends. */
    g_assert_true(card_makes(channel, 0));
    channel->total_s *= 4;
    channel->beam_energies[0] *= 2;
    channel->beam_energies[1] *= 2;
    madwarp_card_forget_channel();
    g_assert_true(card_makes(channel, WARP));
    g_assert_cmpint(launches, ==, 3);
    madwarp_card_report();
    g_assert_cmpstr(job_log->str, ==, "vector sampling: 128 trials made on hip");
}

static void assert_given_up(const madwarp_channel *channel, const char *cause)
{
    g_assert_false(card_makes(channel, 9 * (uint64_t)FAR_APART));
    g_assert_true(g_str_has_suffix(job_log->str, cause));
    has_card = true;
    launch_fails = false;
    launch_seconds = 0;
    madwarp_card_offer("hip", MANY_TRIALS);
    g_assert_false(card_makes(channel, 0));
}

static void leaves_busy_card(madwarp_channel *channel)
{
    madwarp_card_offer("hip", MANY_TRIALS);
    for (uint64_t batch = 0; batch < 5; batch++) {
        launch_seconds = batch == 2 ? 0 : 1000;
        g_assert_true(card_makes(channel, batch * FAR_APART));
    }
    assert_given_up(channel, "the GPU is too busy");
}

static void leaves_faulty_card(madwarp_channel *channel)
{
    madwarp_card_offer("hip", MANY_TRIALS);
    g_assert_true(card_makes(channel, 0));
    launch_fails = true;
    assert_given_up(channel, "a fault");
}

static void does_without_card(madwarp_channel *channel)
{
    has_card = false;
    madwarp_card_offer("hip", MANY_TRIALS);
    assert_given_up(channel, "no card");
}

/* A job has one card, so each test is a process. */
static void run_as_job(gconstpointer test)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    job_log = g_string_new("");
    g_autofree madwarp_channel *channel = channel_of(examples);
    ((void (*)(madwarp_channel *))test)(channel);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/card/moves-for-many-trials", (gconstpointer)moves_for_many_trials, run_as_job);
    g_test_add_data_func("/card/leaves-a-busy-card", (gconstpointer)leaves_busy_card, run_as_job);
    g_test_add_data_func("/card/leaves-a-faulty-card", (gconstpointer)leaves_faulty_card, run_as_job);
    g_test_add_data_func("/card/does-without-a-card", (gconstpointer)does_without_card, run_as_job);
    return g_test_run();
}
