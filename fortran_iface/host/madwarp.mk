# Links madwarp into each P directory's madevent. `madwarp attach` copies this file to lib/madwarp, and makes
# Source/makefile and SubProcesses/makefile include it. gensym and madevent_forhel get none of our code.

MADWARP_HOME := $(dir $(lastword $(MAKEFILE_LIST)))

# This runs while the makefile is read, so it comes before every compilation. It prints only if it fails.
ifeq (,$(filter clean% distclean,$(MAKECMDGOALS))$(findstring n,$(firstword -$(MAKEFLAGS))))
MADWARP_PROBLEM := $(shell $(MADWARP_HOME)madwarp prepare $(MADWARP_HOME)../.. 2>&1)
$(if $(MADWARP_PROBLEM),$(error $(MADWARP_PROBLEM)))
endif

ifdef PROG
# Stock's own recipe runs, with `madwarp link` in front of the compiler. That sees the whole command, and does
# nothing if neither it, its files nor the settings have changed.
MADWARP_PROGRAM := $(PROG)$(if $(CUDACPP_MAKEFILE),_fortran)
.PHONY: madwarp_always
$(MADWARP_PROGRAM): madwarp_always
$(MADWARP_PROGRAM): override private FC := $(MADWARP_HOME)madwarp $(if $(MADWARP_STOCK),link-stock,link) $(FC)
$(PROG)_forhel: override private FC := $(MADWARP_HOME)madwarp link-stock $(FC)

# What the plugin compiles in several P directories at once.
.PHONY: madwarp_objects madwarp_helicity_objects
madwarp_objects: $(SYMMETRY) $(PROCESS) $(MATRIX)
madwarp_helicity_objects: $(SYMMETRY) $(PROCESS) $(MATRIX_HEL)

# Makes madevent with either kind of makefile. With MADWARP_STOCK=1 and no older program, it is stock's.
.PHONY: madwarp_program
madwarp_program: $(PROG)$(if $(CUDACPP_MAKEFILE),_fortran_link)

# With cudacpp's makefiles a launch asks for madevent_BACKEND_link, or for madevent. Each gets the Fortran
# program, so no C++ kernel is built. Make warns when it replaces one of cudacpp's recipes.
ifdef CUDACPP_MAKEFILE
$(filter-out madevent_fortran_link,$(filter madevent madevent_%_link,$(MAKECMDGOALS))): madevent_fortran_link ; @:
endif
endif
