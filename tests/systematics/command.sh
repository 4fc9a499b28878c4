#!/usr/bin/env bash
# `madwarp systematics` with neither MadGraph nor LHAPDF, on a set and events that are written here.
. "$(dirname "$0")/../lib/tap.sh"
export LHAPDF_DATA_PATH=$PWD/pdfs::

# Member m has x g = (m + 1) log10(Q), and alpha_s is 0.4 - 0.1 log10(Q).
mkdir -p pdfs/small
printf '%s\n' 'Interpolator: logcubic' 'Extrapolator: continuation' >pdfs/lhapdf.conf
echo '500 small 1' >pdfs/pdfsets.index
printf '%s\n' 'SetDesc: small' 'SetIndex: 500' 'NumMembers: 3' 'Flavors: [21]' 'ErrorType: replicas' 'AlphaS_Type: ipol' \
    'AlphaS_Qs: [10, 100, 1000]' 'AlphaS_Vals: [0.3, 0.2, 0.1]' >pdfs/small/small.info
for member in 0 1 2; do
    printf '%s\n' 'Format: lhagrid1' --- '0.001 0.01 0.1 1' '10 100 1000' 21 \
        $((member + 1)){,,,}" $((2 * member + 2)) $((3 * member + 3))" --- |
        sed '6,9s/ /\n/g' >pdfs/small/small_000$member.dat
done

# events COUNT
events() {
    printf '%s\n' '<LesHouchesEvents version="3.0">' '<header>' '<MGRunCard>' ' lhapdf = pdlabel' ' 500 = lhaid ! small' \
        ' True = use_syst' " ['--mur=0.1,1', '--muf=1,10', '--dyn=-1'] = systematics_arguments" '</MGRunCard>' '</header>' \
        '<init>' '2212 2212 6500 6500 0 0 500 500 -4 1' '8 0 8 1' '</init>'
    awk -v count="$1" 'BEGIN { for (n = 0; n < count; n++) {
        scale = 100 + n / 7
        print "<event>\n3 1 8 100 0.0075 0.2"
        print "21 -1 0 0 501 502 0 0 65 65 0 0 1\n21 -1 0 0 502 501 0 0 -65 65 0 0 1\n25 1 1 2 0 0 0 0 0 130 130 0 0"
        print "<mgrwt>\n<rscale> 2 " scale "</rscale>\n<asrwt>0</asrwt>"
        for (beam = 1; beam <= 2; beam++) print "<pdfrwt beam=\"" beam "\"> 1 21 0.01 " scale "</pdfrwt>"
        print "<totfact>1</totfact>\n</mgrwt>\n</event>" } }'
    echo '</LesHouchesEvents>'
}
events 1 >one.lhe
events 2000 >many.lhe

has_weights() {
    prints 'scale variation: \+406% -' madwarp systematics one.lhe out.lhe --from_card &&
        diff <(awk '/^<wgt/ { print $3 + 0 }' out.lhe) <(printf '%s\n' 18 40.5 18 8 32 72) &&
        grep -F '<weight id="6" MUR="1.0"  MUF="1.0"  PDF="502" > PDF=500 MemberID=2 </weight>' out.lhe
}
check "the weights are those worked out by hand" has_weights

with_cores() { madwarp systematics many.lhe "$1.lhe.gz" --dyn=-1,2,4 --nb_core="$1" --result="$1.log"; }
ignores_threads() { with_cores 1 && with_cores 5 && cmp 1.lhe.gz 5.lhe.gz && cmp 1.log 5.log; }
check "the threads change neither a byte of the file nor a digit of the summary" ignores_threads

joins_parts() {
    madwarp systematics many.lhe first.lhe --dyn=-1,2,4 --stop_event=700 &&
        madwarp systematics many.lhe second.lhe --dyn=-1,2,4 --start_event=700 &&
        cat first.lhe second.lhe | cmp - <(gzip -cd 1.lhe.gz)
}
check "parts join to the whole" joins_parts

replaces_weights() {
    cp out.lhe again.lhe && madwarp systematics again.lhe again.lhe --dyn=-1 --pdf=small@1 &&
        grep "id='15'" again.lhe && madwarp systematics again.lhe again.lhe --mur=0.1,1 --muf=1,10 --dyn=-1 \
        --remove_wgts=all --start_id=1 && cmp again.lhe out.lhe
}
check "a file is rewritten in place, with its old weights or without" replaces_weights

as_saved() {
    sed 's/True/.TRUE./; s/lhaid/LHAID/; s/ = /\t=  /; s/$/\r/' one.lhe >saved.lhe &&
        cp -R pdfs saved && sed -i 's/$/ \r/' saved/*.* saved/small/* &&
        LHAPDF_DATA_PATH=saved:: madwarp systematics saved.lhe saved.out.lhe --from_card &&
        diff <(sed '1,/<.MGRunCard>/d' saved.out.lhe) <(sed '1,/<.MGRunCard>/d' out.lhe)
}
check "letter case, spacing and line ends do not matter" as_saved

# refuses STATUS MESSAGE EDIT [OPTION...]: a file that is to be rewritten stays as it was, and nothing is left beside it.
refuses() {
    rm -rf bad && mkdir bad && sed "$3" many.lhe >bad/in.lhe && cp bad/in.lhe before &&
        exits "$1" "$2" madwarp systematics bad/in.lhe bad/in.lhe --dyn=-1 "${@:4}" && cmp bad/in.lhe before &&
        [[ $(ls -A bad) == in.lhe ]]
}
check "a file that is cut short" refuses 1 'event 1999' 25994q
check "an event without its scales" refuses 3 'event 1500: .*mgrwt' '19506s/mgrwt/other/'
check "an x above 1" refuses 3 'event 1: .*not defined' 's/21 0.01/21 1.5/'
check "a parton that the set lacks" refuses 3 'event 1: .*is zero' 's/21 0.01/5 0.01/'
check "events without use_syst" refuses 3 use_syst 's/True/False/'
check "NLO events" refuses 3 NLO '/use_syst/a 0.01 = req_acc_FO'
check "EVA" refuses 3 'lpp 3 and the PDF .eva' 's/lhapdf = pdlabel/eva = pdlabel\n3 = lpp1/'
check "a set that is not installed" refuses 3 'absent.info is neither in LHAPDF_DATA_PATH' '' --pdf=absent
check "a member that the set lacks" refuses 3 'no member 3' '' --pdf=small@3
check "a misspelt option" refuses 3 'mu_r=2. is no option' '' --mu_r=2
check "a factor that is no number" refuses 3 'muf takes positive numbers' '' --muf=1,two
check "an unknown quantity" refuses 3 'together takes' '' --together=mur,scale
check "a format with an unknown field" refuses 3 'weight_format.* not understood' '' '--weight_format=%(x)s%n'
check "a name that would break the file" refuses 3 "break the file" '' "--weight_format=a'%(id)i"
check "a summary that cannot be written" refuses 1 'cannot write none/log' '' --result=none/log
check "a summary in the events' place" refuses 1 'would overwrite' '' --result=bad/../bad/in.lhe
check "or in that of a new output" exits 1 'would overwrite' madwarp systematics many.lhe new.lhe --result=./new.lhe
check "a part of a file in its own place" refuses 1 'only a part' '' --stop_event=10
keeps_mode() {
    cp one.lhe private.lhe && chmod 640 private.lhe && madwarp systematics private.lhe private.lhe --dyn=-1 &&
        prints '^640$' stat -c %a private.lhe
}
check "a rewritten file keeps its mode" keeps_mode
check "one file is too few" exits 2 'two event files' madwarp systematics one.lhe
check "--help lists the options" prints '--together' madwarp systematics --help
finish
