# Has each compilation leave a note of what its object was made from. `madwarp attach` copies this file to
# lib/madwarp, and makes Source/make_opts include it, as all of the directory's makefiles include that.
MADWARP_NOTE := $(dir $(lastword $(MAKEFILE_LIST)))madwarp note
%.o %.mod: override private FC := $(MADWARP_NOTE) $(FC)
%.o: override private CXX := $(MADWARP_NOTE) $(CXX)
