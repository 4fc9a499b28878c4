# shellcheck shell=bash
# Other systems than this one, for shell tests. Source it after tap.sh.

: "${srcdir:?source tap.sh first}" "${builddir:?}"

# need_conda NAME PACKAGE...: sets $conda to a folder with those packages of conda-forge's, or ends the test. The
# folders are kept in XDG_CACHE_HOME/madwarp/conda. $conda_tool is what the names of its compilers start with.
need_conda() {
    conda=${XDG_CACHE_HOME:-$HOME/.cache}/madwarp/conda/$1-$(cksum <<<"$*" | cut -d ' ' -f 1)
    # shellcheck disable=SC2034
    conda_tool=$conda/bin/x86_64-conda-linux-gnu
    [[ $(uname -m) == x86_64 ]] || { skip "cases that need ${*:2}" "they are for x86-64" && finish; }
    mkdir -p "${conda%/*}"
    (
        flock 9
        [[ -e $conda/installed ]] || { rm -rf "$conda" &&
            micromamba create --quiet --yes --prefix "$conda" -c conda-forge "${@:2}" && touch "$conda/installed"; }
    ) 9>"$conda.lock" >conda.log 2>&1 </dev/null ||
        unavailable "cases that need ${*:2}" "micromamba did not install them: $(tail -n 1 conda.log)"
}

# path_without FOLDER PATTERN...: fills FOLDER with the system's programs and madwarp, but for those that match.
path_without() {
    local pattern
    mkdir "$1" && ln -s /usr/bin/* "$1" && ln -sf "$builddir/madwarp" "$1" || return
    ln -sf "$(python3 -c 'import sys; print(sys.executable)')" "$1/python3"
    for pattern in "${@:2}"; do find "$1" -name "$pattern" -delete; done
}

# newest_glibc FILE...: the newest version of glibc's symbols that any of them asks for.
newest_glibc() {
    objdump -p "$@" | grep -Eo '\bGLIBC_[0-9.]+' | sort -V | tail -n 1
}

# configure_in FOLDER OPTION...: the link keeps a space in the path of the sources from Autoconf.
configure_in() {
    mkdir "$1" && ln -s "$srcdir" "$1/source" && (cd "$1" && source/configure --quiet "${@:2}")
}

need_separate_build() {
    [[ ! -e $srcdir/config.status ]] || { skip "other builds" "this needs a build outside the source folder" && finish; }
}
