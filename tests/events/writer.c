/* The writer's bytes depend on the text alone, and a write that fails leaves the old file and nothing else.
 */
#include "events/file/writer.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <zlib.h>

enum { LENGTH = 3 << 20 | 12345 };

static char text[LENGTH];

static int write_text(const char *path, int threads, size_t step, size_t length, madwarp_error *error)
{
    madwarp_writer *writer = madwarp_writer_open(path, threads, error);
    if (!writer)
        return -1;
    for (size_t done = 0; done < length; done += step)
        madwarp_writer_add(writer, text + done, MIN(step, length - done), NULL);
    return madwarp_writer_finish(writer, error);
}

static GBytes *bytes_of(const char *path)
{
    char *bytes;
    size_t size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

/* It must be the folder's only file. */
static void check_and_remove(const char *path, size_t length)
{
    g_autofree char *read = g_malloc(length + 1);
    gzFile file = gzopen(path, "r");
    g_assert_cmpint(gzread(file, read, (unsigned)length + 1), ==, length);
    g_assert_cmpint(gzdirect(file), !=, g_str_has_suffix(path, ".gz"));
    g_assert_cmpint(gzclose(file), ==, Z_OK);
    g_assert_cmpmem(read, length, text, length);
    g_assert_cmpint(g_remove(path), ==, 0);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    g_assert_null(g_dir_read_name(folder));
}

static void same_bytes(const void *path)
{
    g_assert_cmpint(write_text(path, 1, LENGTH, LENGTH, NULL), ==, 0);
    g_autoptr(GBytes) first = bytes_of(path);
    for (int threads = 2; threads <= 5; threads += 3) {
        g_assert_cmpint(write_text(path, threads, 777 * (size_t)threads, LENGTH, NULL), ==, 0);
        g_autoptr(GBytes) again = bytes_of(path);
        g_assert_true(g_bytes_equal(first, again));
    }
    check_and_remove(path, LENGTH);
}

/* A short text fails only when the file is closed. */
static void full_disk(const void *path)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t length = 3000; length <= LENGTH; length *= 1000) {
        madwarp_error error;
        g_assert_cmpint(write_text(path, 1, 100, 100, NULL), ==, 0);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, usual.rlim_max});
        const int status = write_text(path, 2, 1000, length, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        g_assert_cmpint(status, ==, -1);
        g_assert_nonnull(strstr(error.message, path));
        check_and_remove(path, 100);
    }
}

static void bad_targets(void)
{
    madwarp_error error;
    g_assert_null(madwarp_writer_open("missing/events.lhe", 1, &error));
    g_assert_nonnull(strstr(error.message, "No such file"));
    g_assert_null(madwarp_writer_open(".", 1, &error));
    g_assert_nonnull(strstr(error.message, "not a regular file"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t index = 0; index < LENGTH; index++)
        text[index] = (char)g_rand_int_range(random, '0', '9');
    g_test_add_data_func("/writer/same-bytes/plain", "events.lhe", same_bytes);
    g_test_add_data_func("/writer/same-bytes/compressed", "events.lhe.gz", same_bytes);
    g_test_add_data_func("/writer/full-disk/plain", "events.lhe", full_disk);
    g_test_add_data_func("/writer/full-disk/compressed", "events.lhe.gz", full_disk);
    g_test_add_func("/writer/bad-targets", bad_targets);
    const int status = g_test_run();
    g_rmdir(folder);
    return status;
}
