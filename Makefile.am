# One non-recursive build. Each folder adds its own part in its local.am.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_srcdir) -I$(top_srcdir)/bridge $(GPU_CPPFLAGS)
AM_CFLAGS = -std=gnu11 -ffp-contract=off $(WARN_CFLAGS)
AM_FCFLAGS = $(WARN_FCFLAGS)

# Every object is position-independent, so one compilation serves the shared and the static library.
%.lo: AM_LIBTOOLFLAGS = --tag=disable-static

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
TESTS =
check_LIBRARIES =
check_PROGRAMS =
libmadwarp_hooks_a_SOURCES =
nobase_dist_pkgdata_DATA =
noinst_LTLIBRARIES =
noinst_PROGRAMS =
pkglib_LIBRARIES =

# The run time, which needs libc and libm alone.
noinst_LTLIBRARIES += libmadwarp.la
libmadwarp_la_SOURCES =
libmadwarp_la_LIBADD = -lm -ldl -lpthread
libmadwarp_la_LDFLAGS = -rpath /usr/lib -version-info 0:0:0 -export-symbols-regex '^madwarp_'

# The build-time tool, which uses GLib. All but main() is in a library that the tests link too.
noinst_PROGRAMS += madwarp
madwarp_SOURCES = cli/commands/main.c
madwarp_CPPFLAGS = $(libcommand_la_CPPFLAGS)
madwarp_LDADD = libcommand.la libmadwarp.la
madwarp_LDFLAGS = -static
noinst_LTLIBRARIES += libcommand.la
libcommand_la_SOURCES = cli/support/glib_additions.h
libcommand_la_CPPFLAGS = $(AM_CPPFLAGS) $(GLIB_CFLAGS) $(JSON_GLIB_CFLAGS)
libcommand_la_LIBADD = $(JSON_GLIB_LIBS) $(GLIB_LIBS) -lm

# Like the shared library, the installed archive shows only names with our prefix, so none meets one of the user's.
all-local: sealed/libmadwarp.a
CLEANFILES += sealed/libmadwarp.a sealed/madwarp.o
sealed/libmadwarp.a: libmadwarp.la
	@$(MKDIR_P) sealed
	$(AM_V_GEN)$(LD) -r -o sealed/madwarp.o --whole-archive .libs/libmadwarp.a
	@$(OBJCOPY) --wildcard --keep-global-symbol='madwarp_*' sealed/madwarp.o
	@$(AR) rcs $@ sealed/madwarp.o

# Libtool cannot install under a path that has a space, so these rules install these. The -rpath above only
# tells it to build a shared library.
install-exec-local: sealed/libmadwarp.a madwarp$(EXEEXT) madwarp-events$(EXEEXT)
	$(MKDIR_P) "$(DESTDIR)$(bindir)" "$(DESTDIR)$(libdir)" "$(DESTDIR)$(pkglibdir)"
	$(INSTALL_PROGRAM) madwarp-events$(EXEEXT) "$(DESTDIR)$(pkglibdir)"
	$(INSTALL_PROGRAM) madwarp$(EXEEXT) "$(DESTDIR)$(bindir)"
	$(INSTALL_DATA) sealed/libmadwarp.a .libs/libmadwarp.so.*.*.* "$(DESTDIR)$(libdir)"
	cp -Pf .libs/libmadwarp.so .libs/libmadwarp.so.? "$(DESTDIR)$(libdir)"

uninstall-local:
	rm -f "$(DESTDIR)$(pkglibdir)/madwarp-events$(EXEEXT)"
	rm -f "$(DESTDIR)$(bindir)/madwarp$(EXEEXT)" "$(DESTDIR)$(libdir)"/libmadwarp.a "$(DESTDIR)$(libdir)"/libmadwarp.so*

include base/local.am
include plan/local.am
include compiler/local.am
include backends/local.am
include bridge/local.am
include vector_inc/local.am
include physics/local.am
include events/local.am
include fortran_iface/local.am
include cli/local.am
include plugin/local.am
include docs/local.am
include examples/local.am
include bench/local.am
include tests/local.am
