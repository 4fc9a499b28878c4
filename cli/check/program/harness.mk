# Builds the harness program of one subprocess, in a scratch folder that `madwarp check` or `madwarp bench` has
# laid out. Symbolic links keep the user's paths, and their spaces, out of make:
#
#   process        the directory, which is only read      package        madwarp's sources and headers
#   NAME/group     the subprocess's P directory           lib            the run time
#
# Variables: CC; NAME; MATRIX, the source that madevent links; DEFINES, for host.F; QUICK, flags that save build time
# where speed does not matter; PORTABLE, if the program is to run where there is no gfortran.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := $(NAME)/program

# Until a launch writes the run_card's flags into make_opts, the card's default stands in.
GLOBAL_FLAG = -O
include process/Source/make_opts
include process/Source/MODEL/makeinc.inc
compile = $(FC) $(FFLAGS) -w -I. $(own_includes) -Iprocess/Source -c -o $@ $<
# Source has the includes of the first P directory, so the subprocess's own come before it.
$(NAME)/host.o $(NAME)/get_channel_cut.o: own_includes = -I$(NAME)/group

# $(call reuse,PRODUCT,SOURCES,OTHERWISE): what a launch has built is used as long as it is up to date. An attached
# directory may have compiled it with reduced optimisation, and so gives nothing that is timed.
may_reuse = $(or $(QUICK),$(if $(wildcard process/lib/madwarp/notes),,yes))
reuse = $(if $(and $(may_reuse),$(wildcard $1)),$(if $(shell find -L $2 -newer $1),$3,$1),$3)

vertex_sources = $(wildcard process/Source/DHELAS/*.f)
vertex_objects = $(if $(QUICK),externals.o vertices.o,$(patsubst %.f,DHELAS/%.o,$(notdir $(vertex_sources))))
vertices := $(call reuse,process/lib/libdhelas.a,$(vertex_sources),$(vertex_objects))
matrix := $(call reuse,$(NAME)/group/$(MATRIX:.f=.o),$(NAME)/group/$(MATRIX),$(NAME)/matrix.o)
model = $(addprefix MODEL/,$(filter-out lha_read.o printout.o,$(MODEL)))
sampler = DiscreteSampler.o StringCast.o
run_time = -Llib -lmadwarp -Wl,-rpath,'$$ORIGIN' -Wl,-rpath,'$$ORIGIN/../lib' $(if $(PORTABLE),$(static_fortran))
# gfortran's own -static-libgfortran leaves libquadmath shared.
static_fortran = $(wildcard $(foreach name,gfortran quadmath,$(shell $(FC) -print-file-name=lib$(name).a)))
static_fortran += -static-libgcc -Wl,--as-needed

$(NAME)/program: $(addprefix $(NAME)/,subject.o host.o get_channel_cut.o) $(matrix) $(model) $(sampler) dot.o $(vertices)
	$(FC) $(FFLAGS) -Wl,--gc-sections -o $@ $^ libmadwarp_harness.a libmadwarp_kernels.a $(run_time)

$(NAME)/subject.o: $(NAME)/subject.c
	$(CC) -Ipackage -Ipackage/bridge -c -o $@ $<

$(NAME)/host.o: package/cli/check/program/host.F
	$(compile) $(DEFINES) -J$(NAME)

$(NAME)/matrix.o: $(NAME)/group/$(MATRIX) DiscreteSampler.o
	$(compile) $(MATRIX_FLAG) $(QUICK)

DHELAS/%.o: process/Source/DHELAS/%.f
	@mkdir -p $(@D)
	$(compile) $(ALOHA_FLAG)

# One file builds in less than half the time, but lets the compiler inline what it cannot in madevent.
vertices.f: $(filter-out %/aloha_functions.f,$(vertex_sources))
	awk 1 $^ >$@

vertices.o: vertices.f
	$(compile) -Iprocess/Source/DHELAS -O1

externals.o: process/Source/DHELAS/aloha_functions.f
	$(compile) $(QUICK)

# The link makes the model include this folder's param_card.inc. Routines that nothing calls are dropped.
MODEL/%.f: process/Source/MODEL/%.f
	@mkdir -p $(@D)
	ln -s ../$< $@

MODEL/%.o: MODEL/%.f
	$(compile) -O0 -ffunction-sections -Iprocess/Source/MODEL

DiscreteSampler.o: StringCast.o
$(sampler): %.o: process/Source/%.f
	$(compile) -O0

# The command has copied these two functions out of their files.
dot.o: dot.f
	$(compile)

$(NAME)/get_channel_cut.o: $(NAME)/get_channel_cut.f
	$(compile) $(QUICK)
