/* What the command reads in a directory's Fortran, and the includes that it edits. */
#include "cli/directory/card_variables.h"
#include "cli/directory/matrix_source.h"
#include "cli/support/files.h"
#include "compiler/fortran/file.h"

#include <glib/gstdio.h>
#include <unistd.h>

static char *top;

static char *write_file(const char *name, const char *text)
{
    char *path = g_build_filename(top, name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static void assert_holds(const char *path, const char *wanted)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, wanted);
}

static void test_routines_and_integers(void)
{
#define DOT                                                                                                  \
    "      REAL*8 FUNCTION\n     & DOT(P)\n      PARAMETER (OLD_SIZE=3, SIZE = 1 6)\n      END FUNCTION\n"
    g_autofree char *path =
        write_file("dot.f", "c     function dot(size=2)\n      function dot2(p)\n      end\n" DOT
                            "      subroutine s\n      end");
    g_autoptr(fortran_file) file = fortran_file_read(path);
    g_assert_cmpstr(fortran_file_routine(file, "dot"), ==, DOT);
    g_assert_cmpstr(fortran_file_routine(file, "s"), ==, "      subroutine s\n      end");
    g_assert_cmpstr(fortran_file_routine(file, "do"), ==, "");
    g_assert_cmpint(fortran_file_integer(file, "size", -1), ==, 16);
    g_assert_cmpint(fortran_file_integer(file, "width", -1), ==, -1);
}

static void test_matrix_source(void)
{
    g_autofree char *own =
        write_file("matrix2_orig.f", "      SUBROUTINE SMATRIX2(P,\n     $ RHEL, ANS)\n"
                                     "C     GOODHEL(NCOMB,2)\n      LOGICAL GOODHEL(NCOMB, MAXSPROC)\n"
                                     "      END\n");
    g_free(write_file("matrix2_optim.f",
                      "      SUBROUTINE MATRIX2(P)\n      DATA (NHEL(I,1),I=0,2) /7,-1,\n     $ 1/\n"
                      "      DATA (NHEL(I,2),I=0,2) /9, 0,-2/\n      END\n"));
    const subprocess of = {.number = "2", .source = own};
    g_autoptr(matrix_source) original = matrix_source_read(&of, NULL),
                             linked = matrix_source_read_linked(&of, NULL);
    g_assert_true(!original->recycled && linked->recycled);
    g_assert_cmpint(original->goodhel, ==, GOODHEL_BY_SUBPROCESS);
    g_assert_cmpuint(original->argument_count, ==, 3);
    const int rows[] = {-1, 1, 0, -2};
    g_assert_cmpuint(linked->legs, ==, 2);
    g_assert_cmpmem(linked->helicities->data, linked->helicities->len * sizeof(int), rows, sizeof rows);

    g_free(write_file("matrix2_optim.f", "subroutine matrix2(p)\nend\n"));
    g_autoptr(matrix_source) free_form = matrix_source_read_linked(&of, NULL);
    g_assert_nonnull(free_form->refusal);
}

static void test_card_variables(void)
{
#define STOCK "c     Settings\n      integer lpp(2) ! added by hand\nc     added by somebody\n"
#define USERS "      DOUBLE PRECISION\n     $  MY_OWN  ! added by autodef\n"
    g_autofree char *declarations =
        write_file("Source/run.inc", STOCK
                   "      CHARACTER MADWARP_BACKEND(0:100)  ! added by autodef\n"
                   "C     START USER COMMON BLOCK\n      COMMON/USER_CUSTOM_RUN/MADWARP_BACKEND\n"
                   "C     STOP USER COMMON BLOCK\n" USERS "      INTEGER NB_WARP  ! added by autodef\n"
                   "C     START USER COMMON BLOCK\n      COMMON/USER_CUSTOM_RUN/MY_OWN\n     $ ,NB_WARP\n"
                   "C     STOP USER COMMON BLOCK\n");
    g_autofree char *values =
        write_file("Source/run_card.inc",
                   "      MADWARP_BACKEND =\n     $ 'cpp'\n      MY_OWN = 2D0\n      NB_WARP = 3\n");
    const attachment place = {.source = &(directory){.path = top}};
    for (int call = 0; call < 2; call++) {
        g_assert_true(card_variables_remove(&place, NULL));
        assert_holds(declarations, STOCK USERS "      COMMON/USER_CUSTOM_RUN/MY_OWN\n");
        assert_holds(values, "      MY_OWN = 2D0\n");
    }

    /* From MadGraph 3.6 on, this key is its own. */
    g_free(write_file("Source/vector.inc", "      PARAMETER (WARP_SIZE=1)\n"));
    g_free(write_file("Source/run_card.inc", "      NB_WARP = 3\n      FLOATING_TYPE = 'd'\n"));
    g_assert_true(card_variables_remove(&place, NULL));
    assert_holds(values, "      NB_WARP = 3\n");
}

static void test_removal_follows_no_link(void)
{
    g_autofree char *kept = write_file("Source/kept", ""), *folder = g_build_filename(top, "work", NULL);
    g_autofree char *link = g_build_filename(folder, "link", NULL);
    g_assert_true(g_mkdir(folder, 0700) == 0 && symlink("../Source", link) == 0);
    g_assert_true(files_remove(folder, NULL));
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
    assert_holds(kept, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    top = files_make_scratch(NULL);
    g_autofree char *source = g_build_filename(top, "Source", NULL);
    g_mkdir(source, 0700);
    g_test_add_func("/fortran/routines-and-integers", test_routines_and_integers);
    g_test_add_func("/fortran/matrix-source", test_matrix_source);
    g_test_add_func("/fortran/card-variables", test_card_variables);
    g_test_add_func("/files/removal-follows-no-link", test_removal_follows_no_link);
    const int status = g_test_run();
    files_remove_scratch(top);
    return status;
}
