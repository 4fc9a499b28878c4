/* Candidate events beyond the spool's memory come back whole and in order, and take no more memory. */
#include "events/spool.h"

#include <glib.h>
#include <sys/resource.h>

enum { MOST_WORDS = 100, MANY = 200000, MOST_KILOBYTES = 16 << 10 };

static size_t fill(guint64 *record, size_t number)
{
    const size_t words = 1 + number * 7 % MOST_WORDS;
    for (size_t word = 0; word < words; word++)
        record[word] = number << 8 | word;
    return words * sizeof *record;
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
    guint64 record[MOST_WORDS];
    const long before = peak_kilobytes();
    for (size_t iteration = 0; iteration < G_N_ELEMENTS(counts); iteration++) {
        madwarp_spool_clear(&spool);
        for (size_t number = 0; number < counts[iteration]; number++)
            madwarp_spool_append(&spool, record, fill(record, number + iteration));
        g_assert_cmpint(spool.file != NULL, ==, counts[iteration] >= MANY / 4);
        for (int pass = 0; pass < 2; pass++) {
            madwarp_spool_rewind(&spool);
            for (size_t number = 0; number < counts[iteration]; number++) {
                const size_t size = fill(record, number + iteration);
                g_assert_cmpmem(madwarp_spool_read(&spool), size, record, size);
            }
            g_assert_null(madwarp_spool_read(&spool));
        }
    }
    g_assert_cmpint(peak_kilobytes() - before, <, MOST_KILOBYTES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spool/iterations", iterations);
    return g_test_run();
}
