# Serves as SubProcesses/makefile. This host lacks what the stand-ins call, so they must be off.
include ../../Source/make_opts
PROG = madevent
VPATH = .. ../../Source ../../Source/DHELAS
OBJECTS = auto_dsig1.o matrix1.o helicity_sum.o model.o $(patsubst %.f,%.o,$(notdir $(wildcard ../../Source/DHELAS/*.f)))

$(PROG): $(OBJECTS)
	$(FC) -o $@ $(OBJECTS) -no-pie -Wl,--unresolved-symbols=ignore-all

%.o: %.f
	$(FC) -O -w -fPIC -ffixed-line-length-132 -I../../Source -c $<
