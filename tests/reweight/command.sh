#!/usr/bin/env bash
# `madwarp reweight` on e+ e- > mu+ mu- through a photon, whose weights go as the square of the fine-structure constant.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/reweight/common.sh"
need_madgraph

check "a sample is made" sample ee '' 'set aewm1 130' 'generate e+ e- > mu+ mu- / z' || finish
card double 'launch --rwgt_name=double' 'set aewm1 65' 'change helicity False' launch 'set sminputs 1 scan:[260, 13]'

reweights() {
    madwarp reweight "$1" "$2" "$3" --card "${4:-double}.card" "${@:5}" && weights "$3" double | all_near 4 &&
        weights "$3" rwgt_1 | all_near 0.25 && weights "$3" rwgt_2 | all_near 100
}
check "each weight follows the coupling" reweights ee ee.lhe first.lhe double --nb_core=1
check "the header names it" grep "^<weight id='double'>set param_card sminputs 1 65.0 # orig: 130.0" first.lhe

in_place() {
    gzip <ee.lhe >own.lhe.gz && FC=false CC=false reweights ee own.lhe.gz own.lhe.gz double --nb_core=3 && gzip -cd own.lhe.gz | cmp - first.lhe
}
check "a second time nothing is built, and a compressed file is rewritten in place on threads, with the same result" in_place

as_saved() {
    printf '\xef\xbb\xbf# A card\r\n\r\nLaunch  --rwgt_name = double\r\n\tSET aEWM1 = 65 ! twice\r\nchange Helicity false\r\n' >saved.card &&
        printf 'launch\r\nset SMINPUTS 1 scan:[260, 13]' >>saved.card && sed 's/$/\r/' ee.lhe >windows.lhe &&
        reweights ee windows.lhe saved.lhe saved && cmp saved.lhe first.lhe
}
check "letter case, spacing and line ends change nothing" as_saved

unattached() {
    local before
    cp -a ee 'a plain one' && madwarp detach 'a plain one' && before=$(fingerprint 'a plain one') &&
        PYTHONDONTWRITEBYTECODE=1 reweights 'a plain one' ee.lhe plain.lhe double --backend=cppnone &&
        [[ $(fingerprint 'a plain one') == "$before" ]]
}
check "a directory need not be attached, and is then only read" unattached

text_stays_text() {
    card text 'launch --rwgt_info="</weight> & more"' 'set aewm1 65' 'set nothing 3' &&
        prints 'warning: line 3 of the reweight_card: invalid set command' madwarp reweight ee ee.lhe text.lhe --card text.card &&
        grep -F "'rwgt_1'>&lt;/weight> &amp; more</weight>" text.lhe
}
check "a description stays text, and a parameter that the model lacks gets a warning" text_stays_text

card option 'launch --rwgt_name double' 'set aewm1 65'
check "so does an option that launch lacks" prints 'warning: .--rwgt_name double. is ignored' \
    madwarp reweight ee ee.lhe option.lhe --card option.card

separate_files() {
    card separate 'change output 2.0' launch 'set aewm1 scan:[65, 260]' &&
        madwarp reweight ee first.lhe new.lhe.gz --card separate.card && ! zgrep '<wgt' new_rwgt_1.lhe.gz &&
        paste <(own_weights new_rwgt_1.lhe.gz) <(own_weights new_rwgt_2.lhe.gz) | awk '{ print $1 / $2 }' | all_near 16
}
check "output 2.0 gives each point a file" separate_files
unweighted() {
    card unweight 'change output unweight' launch 'set aewm1 65' && madwarp reweight ee ee.lhe unweighted.lhe --card unweight.card &&
        { own_weights unweighted.lhe && sed -n '/^<init>/ { n; n; p; }' unweighted.lhe; } |
        all_near "$(own_weights ee.lhe | awk 'NR == 1 { printf "%.9g", 4 * $1 }')"
}
check "output unweight gives each event, and <init>, the new cross-section" unweighted

repairs() {
    : >ee/lib/madwarp/reweight/module.so && reweights ee ee.lhe repaired.lhe
}
check "a damaged module is built again" repairs

# refuses PATTERN EVENTS CARD [DIR]: nothing is written, even in place.
refuses() {
    cp "$2" given.lhe && exits 2 "$1" madwarp reweight "${4:-ee}" given.lhe given.lhe --card "$3.card" && cmp given.lhe "$2" &&
        ! ls given.lhe.*
}
# changed EVENT PARTICLE FIELD VALUE
changed() {
    awk -v event="$1" -v line=$(($2 + 1)) -v field="$3" -v value="$4" \
        '/^<event/ { events++; start = NR } events == event && NR == start + line { $field = value == "flip" ? -$field : value } 1' ee.lhe
}
changed 7 3 1 15 >tau.lhe
check "an event of no subprocess stops it" refuses 'event 7: no subprocess of the directory is -11 11 > 15 13' tau.lhe double
changed 9 1 13 flip >flipped.lhe
check "so does one whose matrix element is zero" refuses 'event 9: its matrix element is zero' flipped.lhe double
head -c -900 ee.lhe >short.lhe
check "and a file that is cut short" refuses 'given.lhe.*event' short.lhe double
head -c 3000 ee.lhe >short.lhe
check "also in its header" refuses 'cut short in its header' short.lhe double
sed '/= nevents/s/200/many/' ee.lhe >damaged.lhe
check "or whose run_card is damaged" refuses 'the header of given.lhe is damaged: many' damaged.lhe double
with_little_room() {
    (ulimit -f 100 && exits 2 'cannot write own.lhe: File too large' madwarp reweight ee own.lhe own.lhe --card double.card --nb_core=1)
}
fills_disk() {
    cp ee.lhe own.lhe && with_little_room && cmp own.lhe ee.lhe && ! ls own.lhe.*.part
}
check "a full disk leaves the file as it was" fills_disk
sed 's|^generate e+ e- > mu+ mu- / z|generate e+ e- > mu+ mu-|' ee.lhe >other.lhe
check "and the events of another process" refuses "not of this directory's process" other.lhe double
card mass launch 'set mass 13 1'
check "a new mass needs output 2.0" refuses 'event 1: rwgt_1 changes the mass.*change output 2.0' ee.lhe mass
check "which never replaces the input" refuses 'would replace the events' ee.lhe unweight
check "nor is its file reweighted again" refuses 'comes from .change output' unweighted.lhe double
card nothing 'change output unweight' 'change allow_missing_finalstate True' 'change process e+ e- > ta+ ta- / z' launch
if wanted long "weights that are all 0"; then
    check "weights that are all 0 are not unweighted" exits 2 'nothing to unweight' madwarp reweight ee ee.lhe none.lhe --card nothing.card
fi
sed '/# aEWM1/Id' ee/Cards/param_card.dat >partial_card.dat && card partial 'launch --rwgt_info=partial' "$PWD/partial_card.dat"
check "a param_card must be whole" refuses 'partial_card.dat has no .sminputs 1' ee.lhe partial
card numbered 'launch --rwgt_name=1' 'set aewm1 65'
check "a number is no name beside rwgt_1" refuses 'would be confused' first.lhe numbered
sed "s|^</initrwgt>|<weightgroup name='scales'>\n<weight id=\"low\" MUR=\"0.5\"> </weight>\n</weightgroup>\n&|" first.lhe >scales.lhe
card low 'launch --rwgt_name=low' 'set aewm1 65'
check "nor is that of a systematic weight" refuses 'would be confused' scales.lhe low
card process 'change process e+ e- > nothing' launch
check "MadGraph's error about another process is shown" refuses 'does not generate.*No particle nothing in model$' ee.lhe process
card boost 'change boost True' launch
check "what madwarp does not take is named" refuses 'boost.card, line 1: madwarp does not take .change boost' ee.lhe boost
card typo launch no_such_card.dat
check "so is a card that is not there" refuses 'line 2: .no_such_card.dat. is no file' ee.lhe typo
card scan launch 'set aewm1 scan:[1,'
check "and a scan that is no list" refuses 'launch 1 of the reweight_card' ee.lhe scan

mkdir -p stored/rw_me && touch stored/rw_me/rwgt.pkl && card stored 'change rwgt_dir stored' launch
check "matrix elements that MadGraph has stored are left to it" refuses 'stored holds matrix elements' ee.lhe stored
rm 'a plain one/madevent.tar.gz'
check "so is a directory that cannot show itself unedited" refuses 'madevent.tar.gz, which shows' ee.lhe double 'a plain one'

edited() {
    sed -i 's/^\( *MATRIX1 = \)0.D0/\11D-3/' ee/SubProcesses/P*/matrix1_orig.f && refuses 'matrix1_orig.f is edited' ee.lhe double
}
check "an edited matrix element is refused, although its kernel was built" edited
finish
