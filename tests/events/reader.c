/* The reader finds every event in bounded memory, and no file that is cut short or damaged passes for a whole
 * one. */
#include "events/file/reader.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#define HEADER "<LesHouchesEvents>\n<!-- no <event> yet -->\n<init>\n1 2\n</init>\n"
#define EVENT "<event>\n 1 1 0.5 91 0.007 0.118\n 23 -1 0 0 0 0 0 0 0 91 91 0 9\n</event>\n"
#define CLOSING "</LesHouchesEvents>\n"

static char *path;

static void write_plain(const char *text, size_t length)
{
    FILE *file = fopen(path, "w");
    g_assert_cmpint(fwrite(text, 1, length, file), ==, length);
    fclose(file);
}

static void add_member(const char *text, int repeats)
{
    gzFile file = gzopen(path, "a1");
    while (repeats--)
        gzputs(file, text);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

/* The number of events, which must all be EVENT, or -1. */
static long read_all(madwarp_error *error)
{
    madwarp_reader *reader = madwarp_reader_open(path, error);
    if (!reader)
        return -1;
    madwarp_block block = {0};
    size_t count = 0;
    int found;
    while ((found = madwarp_reader_next_block(reader, &block, 1000)) > 0) {
        g_assert_cmpint(block.first_number, ==, count + 1);
        for (size_t index = 0; index < block.count; index++, count++) {
            const madwarp_span event = madwarp_span_trim(madwarp_block_event(&block, index));
            g_assert_cmpmem(event.start, madwarp_span_length(event), EVENT, strlen(EVENT) - 1);
        }
    }
    *error = *madwarp_reader_error(reader);
    madwarp_block_free(&block);
    madwarp_reader_close(reader);
    return found < 0 ? -1 : (long)count;
}

static void assert_refused(const char *message)
{
    madwarp_error error;
    g_assert_cmpint(read_all(&error), ==, -1);
    if (!g_str_has_prefix(error.message, path) || !strstr(error.message, message))
        g_error("wanted '%s' in '%s'", message, error.message);
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void many_members(void)
{
    enum { MANY = 200000, MOST_KILOBYTES = 8 << 10 };
    write_plain("", 0);
    add_member(HEADER, 1);
    add_member(EVENT, MANY);
    add_member("<!-- between events -->\n" EVENT CLOSING, 1);
    const long before = peak_kilobytes();
    madwarp_error error;
    g_assert_cmpint(read_all(&error), ==, MANY + 1);
    g_assert_cmpint(peak_kilobytes() - before, <, MOST_KILOBYTES);
    madwarp_reader *reader = madwarp_reader_open(path, &error);
    g_assert_cmpstr(madwarp_reader_header(reader), ==, HEADER);
    madwarp_reader_close(reader);
}

static void plain_cut_anywhere(void)
{
    static const char WHOLE[] = HEADER EVENT EVENT CLOSING;
    const size_t second = strlen(HEADER EVENT), last = strlen(HEADER EVENT EVENT);
    for (size_t length = 1; length < last + strlen("</LesHouchesEvent"); length++) {
        write_plain(WHOLE, length);
        const bool is_in_second = length >= second + strlen("<event") && length < last - 1;
        assert_refused(is_in_second     ? ", event 2: the file is cut short"
                       : length >= last ? "after event 2"
                                        : "event");
    }
}

static void job_cut_anywhere(void)
{
    for (size_t length = 0; length <= 2 * strlen(EVENT); length++) {
        write_plain(EVENT EVENT, length);
        const bool is_whole = length % strlen(EVENT) == 0 || (length + 1) % strlen(EVENT) == 0;
        madwarp_error error;
        g_assert_cmpint(read_all(&error), ==, is_whole ? (long)((length + 1) / strlen(EVENT)) : -1);
    }
}

static void compressed_cut_or_damaged(void)
{
    write_plain("", 0);
    add_member(HEADER EVENT EVENT CLOSING, 1);
    g_autofree char *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t length = 1; length < size; length++) {
        write_plain(bytes, length);
        assert_refused(length > 1 ? "cut short" : "not a Les Houches");
    }
    bytes[size - 5] ^= 1;
    write_plain(bytes, size);
    assert_refused("damaged");
}

static void foreign(void)
{
    static const char *const CASES[][2] = {
        {"HepMC::Version 3.02.05\nE 1 2 3\n", "before event 1: this is not a Les Houches event file"},
        {"<html>\n<body>Not found</body>\n</html>\n", "this is not a Les Houches event file"},
        {"<LesHouchesEvents>\n" EVENT CLOSING, "no <init> block"},
        {HEADER "<eventgroup>\n" EVENT "</eventgroup>\n" CLOSING, "groups"},
        {HEADER EVENT "<event>\n 1 1\n" EVENT CLOSING, "event 2: the next event begins"},
        {HEADER EVENT "<event>\n 1 1 0" EVENT CLOSING, "event 2: the next event begins"},
        {HEADER EVENT " 1 1\n</event>\n" CLOSING, "after event 1: an event ends that never began"},
        {HEADER EVENT CLOSING HEADER EVENT CLOSING, "after event 1: a second header"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(CASES); index++) {
        write_plain(CASES[index][0], strlen(CASES[index][0]));
        assert_refused(CASES[index][1]);
    }
    write_plain("", 0);
    add_member("<a line without an end ", 1 << 20);
    assert_refused("longer than 16 MB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    close(g_file_open_tmp(NULL, &path, NULL));
    g_test_add_func("/reader/many-members", many_members);
    g_test_add_func("/reader/plain-cut-anywhere", plain_cut_anywhere);
    g_test_add_func("/reader/job-cut-anywhere", job_cut_anywhere);
    g_test_add_func("/reader/compressed-cut-or-damaged", compressed_cut_or_damaged);
    g_test_add_func("/reader/foreign", foreign);
    const int status = g_test_run();
    g_remove(path);
    g_free(path);
    return status;
}
