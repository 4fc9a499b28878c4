/* Candidate events beyond the spool's memory come back whole and in order, and take no more memory. */
#include "events/spool.h"

#include <glib.h>
#include <sys/resource.h>

enum { MOST_WORDS = 100, MANY = 200000, MOST_KILOBYTES = 16 << 10 };

static size_t fill(guint64 *entry, size_t number)
{
    const size_t words = 1 + number * 7 % MOST_WORDS;
    for (size_t word = 0; word < words; word++)
        entry[word] = number << 8 | word;
    return words * sizeof *entry;
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void iterations(void)
{
    static const size_t counts[] = {3, MANY, 0, MANY / 4, 10};
    static madwarp_spool spool;
    guint64 entry[MOST_WORDS];
    const long before = peak_kilobytes();
    for (size_t iteration = 0; iteration < G_N_ELEMENTS(counts); iteration++) {
        madwarp_spool_clear(&spool);
        for (size_t number = 0; number < counts[iteration]; number++)
            g_assert_true(madwarp_spool_append(&spool, entry, fill(entry, number + iteration)));
        g_assert_cmpint(spool.file != NULL, ==, counts[iteration] >= MANY / 4);
        for (int reading = 0; reading < 2; reading++) {
            g_assert_true(madwarp_spool_rewind(&spool));
            for (size_t number = 0; number < counts[iteration]; number++) {
                const size_t size = fill(entry, number + iteration);
                g_assert_cmpmem(madwarp_spool_read(&spool), size, entry, size);
            }
            g_assert_null(madwarp_spool_read(&spool));
        }
    }
    g_assert_cmpint(peak_kilobytes() - before, <, MOST_KILOBYTES);
    madwarp_spool_free(&spool);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spool/iterations", iterations);
    return g_test_run();
}
