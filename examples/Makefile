# Builds the examples against an installed madwarp. Copy this folder, and run make in the copy. Set
# PKG_CONFIG_PATH to PREFIX/lib/pkgconfig if pkg-config does not look there.
ifeq ($(origin CC),default)
CC = gcc
endif
FC = gfortran
CFLAGS = -O2
FFLAGS = -O2
COMPILE_OPTIONS =

MADWARP = "$$(pkg-config --variable=bindir madwarp)/madwarp"
MADWARP_CFLAGS := $(shell pkg-config --cflags madwarp)
MADWARP_LIBS := $(shell pkg-config --libs madwarp) -Wl,-rpath,"$$(pkg-config --variable=libdir madwarp)"

KERNELS = kernels/libmadwarp_kernels.a
VERTICES = $(wildcard top_pairs/Source/DHELAS/*.f)
PROCESSES = $(wildcard top_pairs/SubProcesses/P*/* top_pairs/Source/*.inc)
SCALAR = top_pairs/Source/model.f $(VERTICES) top_pairs/SubProcesses/helicity_sum.f \
         top_pairs/SubProcesses/P1_gg_ttx/matrix1.f

all: generator angles

$(KERNELS): $(VERTICES) $(PROCESSES)
	$(MADWARP) compile top_pairs --output kernels $(COMPILE_OPTIONS)

generator: top_pairs/generator.f90 $(SCALAR) $(KERNELS)
	$(FC) $(FFLAGS) $(MADWARP_CFLAGS) -o $@ $^ $(MADWARP_LIBS)

angles: angles.c $(KERNELS)
	$(CC) $(CFLAGS) $(MADWARP_CFLAGS) -o $@ $^ $(MADWARP_LIBS) -lm

clean:
	rm -rf generator angles kernels

.PHONY: all clean
