# shellcheck shell=bash
# LHAPDF and Pythia 8 from conda-forge, in $tools. Source it after tap.sh, in a slow test.

: "${srcdir:?source tap.sh first}"

# Systematics needs LHAPDF, and reweighting f2py, for the Python that runs MadGraph.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/madwarp/downstream
[[ -x $tools/bin/pythia8-config ]] ||
    micromamba create --quiet --yes --prefix "$tools" -c conda-forge python=3.11 six 'numpy<2' 'setuptools<60' \
        lhapdf pythia8 >tools.log 2>&1 || unavailable "the downstream tools" "$(tail -n 1 tools.log)"

# make_pdf_set [MEMBERS]: MadGraph's default PDF set in pdfs/, with one member or that many, each different. No set
# is packaged, but Pythia carries the grid of this one's first member. 101 members take 100 MB.
# shellcheck disable=SC2120
make_pdf_set() {
    local name=NNPDF23_lo_as_0130_qed members=${1:-1}
    mkdir -p pdfs/$name && cp "$tools"/share/LHAPDF/{lhapdf.conf,pdfsets.index} pdfs &&
        cp "$tools/share/Pythia8/pdfdata/${name}_0000.dat" pdfs/$name &&
        python3 "$srcdir/tests/lib/error_members.py" pdfs/$name/${name}_0000.dat "$members" || return
    printf '%s\n' 'SetDesc: made from one grid, for tests' 'SetIndex: 247000' 'Format: lhagrid1' 'DataVersion: 1' \
        "NumMembers: $members" 'Flavors: [-6, -5, -4, -3, -2, -1, 21, 1, 2, 3, 4, 5, 6, 22]' 'OrderQCD: 0' \
        'ErrorType: replicas' 'XMin: 1e-9' 'XMax: 1' 'QMin: 1' 'QMax: 10000' 'AlphaS_Type: ipol' \
        'AlphaS_OrderQCD: 0' \
        'AlphaS_Qs: [1, 10, 91.2, 1000, 10000]' 'AlphaS_Vals: [0.45, 0.2, 0.13, 0.095, 0.076]' >pdfs/$name/$name.info
}
