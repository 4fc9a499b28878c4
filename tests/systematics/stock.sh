#!/usr/bin/env bash
# `madwarp systematics` against MadGraph's own Python and the real LHAPDF, on the same files.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
wanted long "systematics against MadGraph's" || finish
need_madgraph
. "$srcdir/tests/lib/downstream.sh"
export LHAPDF_DATA_PATH=$PWD/pdfs PYTHONDONTWRITEBYTECODE=1
same_text() { python3 "$srcdir/tests/systematics/same_text.py" "$@"; }

# other_set NAME GRID MEMBERS LINE...: a set from another of Pythia's grids, with those lines of metadata.
other_set() {
    local central=pdfs/$1/$1_0000.dat
    mkdir "pdfs/$1" && cp "$tools/share/Pythia8/pdfdata/$2_0000.dat" "$central" &&
        python3 "$srcdir/tests/lib/error_members.py" "$central" "$3" &&
        printf '%s\n' "NumMembers: $3" 'Format: lhagrid1' 'DataVersion: 1' "${@:4}" \
            "Flavors: [$(grep -m 1 -A 3 '^---' "$central" | tail -n 1 | xargs | sed 's/ /, /g')]" >"pdfs/$1/$1.info"
}

make_sets() {
    make_pdf_set 10 &&
        other_set hessian NNPDF31_lo_as_0118 7 'SetIndex: 900000' 'ErrorType: Hessian+as' 'ErrorConfLevel: 90' \
            'SetDesc: "Two subgrids. mem=0 => central;' '  x < 1 > 0"' 'ForcePositive: 2' 'AlphaS_Type: ipol' \
            'AlphaS_Qs: [1.65, 2.5, 4.92, 4.92, 20,' '  91.2, 3000] # with a threshold' \
            'AlphaS_Vals: [0.33, 0.27, 0.213, 0.214, 0.15, 0.118, 0.08]' &&
        sed -i '1i AlphaS_Vals: [0.35, 0.28, 0.22, 0.221, 0.155, 0.12, 0.081]' pdfs/hessian/hessian_0006.dat &&
        other_set symmetric NNPDF31_lo_as_0130 3 'SetIndex: 910000' 'SetDesc: analytic' 'ErrorType: symmhessian' \
            'Extrapolator: nearest' 'ForcePositive: 1' 'AlphaS_Type: analytic' 'AlphaS_OrderQCD: 4' \
            'AlphaS_Lambda4: 0.29' 'AlphaS_Lambda5: 0.21' &&
        sed -i '1i AlphaS_OrderQCD: 2' pdfs/symmetric/symmetric_0002.dat &&
        sed -i '1i Extrapolator: continuation' pdfs/symmetric/symmetric_0001.dat
}

# excerpt DIR COUNT [PATTERN]: the header and the first events that match.
excerpt() {
    gzip -cd "$1/Events/run_01/unweighted_events.lhe.gz" | awk -v count="$2" -v pattern="${3:-}" '
        /^<event/ { event = ""; is_inside = 1 }
        is_inside { event = event $0 "\n" }
        !is_inside { print }
        /^<\/event/ { is_inside = 0; if (event ~ pattern && count-- > 0) printf "%s", event }'
}

make_events() {
    local card='use_syst=True systematics_program=none nevents=500' lead=1000822080
    launched tops "$card" 'generate p p > t t~' &&
        launched jets "$card" 'define j = g u d~' 'define p = g u d~' 'generate p p > w+' 'add process p p > w+ j' \
            'add process p p > w+ j j' || return
    excerpt tops 120 >tops.lhe && excerpt tops 12 >few.lhe && excerpt jets 25 '<asrwt> +[1-9]' >mlm.lhe &&
        grep -Eq '<pdfrwt beam="."> +[23] ' mlm.lhe || return
    sed 's/^2212 2212/2212 -2212/' mlm.lhe >antiproton.lhe
    sed 's/^2212 2212/11 2212/; s/1\s*= lpp1/0 = lpp1/' mlm.lhe >one_proton.lhe
    sed "s/^2212 2212/$lead $lead/" mlm.lhe >lead.lhe
    sed '/= lpp1/a 82 = nb_proton1\n126 = nb_neutron1' mlm.lhe >ion.lhe
    sed '/= systematics_arguments/c 0.5 1 = sys_scalefact\n1 2 = sys_alpsfact\nerrorset\&\&hessian 3 = sys_pdf' \
        mlm.lhe >syscalc.lhe
    sed -E '/<pdfrwt beam="1"/s/E[-+]0[0-9]/E-10/' few.lhe >small_x.lhe
    sed -E 's/.*= (event_norm)/sum = \1/; s/.*= (dynamical_scale_choice)/3 = \1/' few.lhe >sum.lhe
    sed 's/^2212 2212/-2212 2212/; s/.*= pdlabel.*/lhapdf = pdlabel/; s/.*= lhaid.*/247003 = lhaid/' few.lhe >member.lhe
}
check "PDF sets are made" make_sets || finish
check "events are made" make_events || finish

cat >cases <<'EOF'
defaults tops.lhe
card tops/Events/run_01/unweighted_events.lhe.gz --from_card=internal
mlm mlm.lhe --from_card=internal
card_file few.lhe --from_card=jets/Cards/run_card.dat
syscalc syscalc.lhe --from_card=internal
antiproton antiproton.lhe --alps=0.5,2
one_proton one_proton.lhe --alps=0.5,2
lead lead.lhe --alps=0.02,0.1,2
ion ion.lhe --dyn=-1,3
sum sum.lhe
member member.lhe --pdf=central,247004@1 --dyn=-1
sets mlm.lhe --pdf=errorset,hessian,symmetric,hessian@2 --dyn=-1
together mlm.lhe --mur=0.25,1 --muf=1,3 --alps=1,2 --dyn=4,-1,1 --together=mur,pdf --together=alps,dyn,muf
repeated few.lhe --pdf=central,central,247001@0,symmetric@1 --mur=2 --mur=1e-05,4 --dyn=2
extrapolated few.lhe --pdf=errorset,hessian --muf=0.001,1,2000 --mur=1,0.004,500 --dyn=-1 --together=muf,pdf --together=mur,pdf
small_x small_x.lhe --pdf=errorset,hessian --muf=0.001,1,2000 --dyn=-1 --together=muf,pdf
analytic few.lhe --pdf=central,symmetric --muf=0.001,1 --mur=1,0.01,0.003 --dyn=-1 --together=mur,muf,pdf
named few.lhe --start_id=1001 --weight_format=w%(id)i --weight_info=r%(mur).2f%(s)sf%(muf)s%(n)s%(pdf)07d_%(dyn)+i%%
shifted few.lhe --weight_format=MUR%(mur).1f_MUF%(muf)s_PDF%(pdf)i
again sets.stock.lhe --dyn=3 --pdf=central
removed sets.stock.lhe --remove_wgts=all --start_id=1 --dyn=3
kept sets.stock.lhe --remove_wgts=3,1\d,2[0-4]$ --keep_wgts=12,1.*5 --dyn=3
start tops.lhe --start_event=100 --dyn=-1
stop tops.lhe --stop_event=7 --dyn=-1
middle tops.lhe --start_event=50 --stop_event=70 --write_banner=True --dyn=-1
EOF
run_stock() { PATH=$tools/bin:$PATH python3 "$srcdir/tests/systematics/stock.py" tops "${madgraph%/bin/*}" <cases; }
check "MadGraph runs every case" run_stock

same_as_stock() {
    madwarp systematics "$2" "$1.ours.lhe.gz" "${@:3}" --result="$1.ours.log" --nb_core=3 >"$1.out" &&
        same_text "$1.ours.lhe.gz" "$1.stock.lhe" && same_text "$1.ours.log" "$1.stock.log"
}
while read -ra words; do
    check "${words[0]}: the same file and summary" same_as_stock "${words[@]}"
done <cases
check "the comparison can fail" exits 1 'differs' same_text antiproton.ours.lhe.gz one_proton.stock.lhe

# The plugin, under a Python that cannot load LHAPDF's module.
events=tops/Events/run_01/unweighted_events.lhe.gz log=tops/Events/run_01/madwarp.log
cp "$events" original.lhe.gz
attach() {
    madwarp attach tops && mkdir bare && cat >bare/lhapdf-config <<EOF && chmod +x bare/lhapdf-config
#!/bin/sh
[ "\$1" = --libdir ] && echo "$PWD/bare" || exec "$tools/bin/lhapdf-config" "\$@"
EOF
}
# in_madevent LHAPDF_CONFIG ARGUMENT...: `systematics ARGUMENT...` on the run as it first was.
in_madevent() {
    cp original.lhe.gz "$events" && rm -f "$log" &&
        printf '%s\n' "set lhapdf $1 --no_save" "systematics ${*:2}" >commands && tops/bin/madevent commands
}
serves_run() {
    in_madevent "$PWD/bare/lhapdf-config" run_01 --from_card && grep 'do_systematics by madwarp' "$log" &&
        same_text "$events" card.stock.lhe && same_text tops/Events/run_01/parton_systematics.log card.stock.log
}
serves_file() {
    prints 'PDF variation' in_madevent "$PWD/bare/lhapdf-config" "$PWD/mlm.lhe" served.lhe \
        --pdf=errorset,hessian,symmetric,hessian@2 --dyn=-1 && same_text served.lhe sets.stock.lhe
}
falls_back() {
    PATH=$tools/bin:$PATH in_madevent "$tools/bin/lhapdf-config" run_01 --dyn=-1 --pdf=central '--remove_wgts=a.{2}' &&
        grep "MadGraph's own do_systematics runs: .*regular expression" "$log" && gzip -cd "$events" | grep -c '<rwgt>'
}
is_skipped() {
    prints 'No version of lhapdf' in_madevent "$PWD/bare/missing" run_01 --from_card && cmp "$events" original.lhe.gz
}
check "the directory is attached" attach || finish
check "the plugin serves a run, without LHAPDF's Python module" serves_run
check "and a file" serves_file
shows_progress() {
    cp original.lhe.gz "$events" && printf '%s\n' "set lhapdf $PWD/bare/lhapdf-config --no_save" 'set nb_core 1 --no_save' \
        'systematics run_01 --from_card' >commands &&
        prints '1 MB of events for [^^]*\^M\^\[\[K' on_terminal tops/bin/madevent commands
}
check "a terminal shows the step's progress, which is erased" shows_progress
check "what madwarp declines goes to MadGraph's own step" falls_back
check "without LHAPDF, the step is skipped" is_skipped
finish
