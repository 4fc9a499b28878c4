# Has each compilation try the cache, and leave a note of what its object was made from. `madwarp attach` copies this
# file to lib/madwarp, and makes Source/make_opts include it, as all of the directory's makefiles include that.
MADWARP_NOTE := $(dir $(lastword $(MAKEFILE_LIST)))madwarp note
%.o %.mod: override private FC := $(MADWARP_NOTE) $(FC)
%.o: override private CXX := $(MADWARP_NOTE) $(CXX)

# Unless they are told which plugin to load, ar and ranlib each load all that are installed. With LLVM's, that is nine
# tenths of their time. The archive is the same.
ifeq ($(origin AR) $(strip $(value CREATELIB)),default $$(AR) cru $$(1) $$(2) ranlib $$(1))
MADWARP_COMPILER := $(FC)
CREATELIB = $(AR) $(addprefix --plugin=,$(wildcard $(shell $(MADWARP_COMPILER) -print-file-name=liblto_plugin.so))) crus $1 $2
endif
