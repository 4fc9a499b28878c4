# Links madwarp into one P directory's madevent. `madwarp attach` copies this file to lib/madwarp, and makes
# SubProcesses/makefile include it. gensym and madevent_forhel stay as they are.

# Stock's own recipe runs, with `madwarp link` in front of the compiler. That sees the whole command, and does
# nothing if neither it, its files nor the settings have changed.
MADWARP_LINK := ../../lib/madwarp/madwarp link $(FC)
.PHONY: madwarp_always
$(PROG): madwarp_always
$(PROG): override private FC := $(MADWARP_LINK)
