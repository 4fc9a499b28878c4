#!/usr/bin/env bash
# The includes of the whole tree run in one direction, and the lower rooms of a job know nothing of madevent.
. "$(dirname "$0")/../lib/tap.sh"

# From the top down. A file belongs to the longest of these that its path starts with, and may include files of
# that room, of the rooms after it, and bridge/madwarp.h.
rooms='tests/ bench/ examples/
    cli/commands/ cli/check/ cli/reweight/ cli/link/ cli/runs/ cli/trust/ cli/kernels/ cli/cache/ cli/directory/ cli/support/ cli/check/program/
    compiler/compiler. compiler/recycled/ compiler/emit/ compiler/passes/ compiler/rule. compiler/regroup. compiler/reader/
    compiler/intermediate. compiler/outline/ compiler/calculus. compiler/network. compiler/process. compiler/fortran/
    compiler/scalar. compiler/workspace.
    fortran_iface/fbridge/ fortran_iface/driver/
    fortran_iface/driver/pipeline. fortran_iface/driver/routes. fortran_iface/driver/evaluator.
    fortran_iface/driver/comparison. fortran_iface/driver/helicities. fortran_iface/driver/queue.
    fortran_iface/driver/entries. fortran_iface/standins/ fortran_iface/host/
    events/program/ events/reweight/ events/systematics/ events/pdf_files/ events/ events/file/ physics/ bridge/
    backends/choice. backends/cuda/ backends/hip/ backends/reference/ backends/simd/ backends/gpu/ backends/codelet.
    backends/kernel/ backends/lanes backends/simd/places. backends/gpu/places. backends/gpu/work. backends/gpu/task_format.
    backends/schedule/ backends/
    vector_inc/ plan/ base/'

# sources TREE: the C files in the folders that take part in the build.
sources() {
    local folders=("$1"/*/local.am)
    folders=("${folders[@]#"$1"/}")
    (cd "$1" && find "${folders[@]%/*}" -name '*.[ch]' | sort)
}

# includes_run_down TREE: prints each include that does not.
includes_run_down() {
    local files
    mapfile -t files < <(sources "$1")
    (cd "$1" && awk -v list="$rooms" '
        function level(path,    i, found) {
            for (i in room)
                if (index(path, room[i]) == 1 && (!found || length(room[i]) > length(room[found])))
                    found = i
            return found + 0
        }
        function complain(text) { print text; faults++ }
        BEGIN {
            split(list, room)
            for (i = 1; i < ARGC; i++) {
                is_ours[ARGV[i]] = 1
                if (!level(ARGV[i]))
                    complain(ARGV[i] " is in no room")
            }
        }
        /^[ \t]*#[ \t]*include[ \t]*["<]/ {
            split($0, part, /["<>]/)
            target = part[2]
            # The compiler looks in bridge/ too, for the public header.
            if (("bridge/" target) in is_ours)
                target = "bridge/" target
            if (target ~ /\.\.\//)
                complain(FILENAME " includes " target ": write the path from the top")
            if (!(target in is_ours) || target == "bridge/madwarp.h")
                next
            checked++
            if (level(target) < level(FILENAME))
                complain(FILENAME " includes " target ", which is above it")
        }
        END { print checked + 0, "includes were checked"; exit faults || !checked }' "${files[@]}" </dev/null)
}

check "every include stays in its room or goes down" includes_run_down "$srcdir"

# refuses FILE LINE MESSAGE: a small tree that passes no longer does once FILE has that line.
refuses() {
    rm -rf tree && mkdir -p tree/{base,bridge,cli/support,fortran_iface/{driver,host},physics,attic} &&
        touch tree/{base/a.h,bridge/{madwarp,inner}.h,cli/support/a.h,fortran_iface/driver/{pipeline,queue}.h,fortran_iface/host/a.h} &&
        touch tree/{base,bridge,cli,fortran_iface,physics,attic}/local.am &&
        printf '#include "%s"\n' base/a.h madwarp.h >tree/physics/a.c && includes_run_down tree &&
        echo "$2" >>"tree/$1" && exits 1 "$3" includes_run_down tree
}
check "one that goes up is found" refuses physics/a.c '#include "fortran_iface/host/a.h"' 'physics/a.c includes .* above'
check "also in angle brackets" refuses base/a.h '#  include <cli/support/a.h>' 'base/a.h includes cli/support/a.h'
check "also by a relative path" refuses base/a.h '#include "../cli/support/a.h"' 'write the path from the top'
check "also by way of the public header's folder" refuses base/a.h '#include "inner.h"' 'includes bridge/inner.h'
check "also between the driver's steps" \
    refuses fortran_iface/driver/queue.h '#include "fortran_iface/driver/pipeline.h"' 'queue.h includes .* above'
check "a folder that is no room is found" refuses attic/a.c '' 'attic/a.c is in no room'

# needs_no_madevent FOLDER...: their objects ask for no name of the Fortran's, and for none of a job's.
needs_no_madevent() {
    local objects
    mapfile -t objects < <(cd "$builddir" && find "$@" -name 'libmadwarp_hooks_a-*.o')
    (cd "$builddir" && nm --print-file-name --undefined-only "${objects[@]}") >needed && grep -q ' memcpy$' needed &&
        ! grep -E ' ([a-z][a-z0-9_]*_|madwarp_(job|host|stock|dimensions|standin).*)$' needed
}
check "physics/, events/ and base/ use no COMMON block and no routine of madevent" needs_no_madevent physics events base
check "the stand-ins' hooks fail that test" exits 1 'U to_collider_' needs_no_madevent fortran_iface/standins events
finish
