#!/usr/bin/env bash
# What the reader makes of edited Fortran: what gfortran makes of it, or a quick refusal that names the place.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

ulimit -Sv 2000000

# refused PATTERN FILE SED_SCRIPT [TEXT]: the example's first process, with that edit and TEXT appended to the file.
refused() {
    rm -rf edited && cp -R "$srcdir/examples/top_pairs" edited && chmod -R u+w edited
    echo P1_gg_ttx >edited/SubProcesses/subproc.mg
    sed -Ei "$3" "edited/$2"
    printf '%s\n' "${4:-}" >>"edited/$2"
    exits 1 "not compiled: [^:]+:[0-9]+: .*$1" timeout 60 madwarp compile edited --output kernels --backend reference
}
matrix=SubProcesses/P1_gg_ttx/matrix1.f
sizes=SubProcesses/P1_gg_ttx/process.inc

# inserted PATTERN STATEMENT...: after the colour sum.
inserted() {
    printf '      %s\n' "${@:2}" | sed -E 's/^ {6}([0-9]{2}) /\1    /' >statements
    refused "$1" "$matrix" '/MATRIX1 = MATRIX1\/3D0/r statements'
}

# with_factor PATTERN STATEMENT...: the body of a function of X, which varies, that multiplies an amplitude.
with_factor() {
    refused "$1" Source/DHELAS/quark_vertices.f \
        '/SUBROUTINE FFV1_0/,/^ +END *$/s/^ +END *$/      VERTEX = VERTEX*FACTOR(DBLE(VERTEX))\n&/
         /SUBROUTINE FFV1_0/,/IMPLICIT NONE/s/IMPLICIT NONE/&\n      REAL*8 FACTOR/' \
        "$(printf '      %s\n' 'FUNCTION FACTOR(X)' 'IMPLICIT REAL*8 (A-H,O-Z)' "${@:2}" END |
            sed -E 's/^ {6}([0-9]{2}) /\1    /')"
}

check "output" inserted 'cannot read the statement' 'WRITE(*,*) MATRIX1'
check "an unknown routine" inserted 'reweight is neither' 'CALL REWEIGHT(MATRIX1)'
check "a cut inside the matrix element" inserted 'p is used here' 'IF (P(0,3) .GT. 500D0) MATRIX1 = 0D0'
check "a choice of helicities" inserted 'nhel is used here' 'IF (NHEL(3) .EQ. 1) MATRIX1 = 0D0'
check "a function of the result" inserted 'amplitudes are used here' 'MATRIX1 = SQRT(MATRIX1)'
check "a store that madevent would miss" inserted 'is set here' 'MDL_MT = 100D0'
check "a factor after the helicity sum" refused 'does more than' "$matrix" 's|ANS/IDEN|2*ANS/IDEN|'
check "a cut after the helicity sum" refused 'does more than' "$matrix" \
    's|.*ANS/IDEN|&\n      IF (P(0,3) .GT. 500D0) ANS = 0D0|'
check "a routine that is handed the sum" refused 'does more than' "$matrix" 's|.*ANS/IDEN|&\n      CALL WEIGH(ANS)|'
check "memory from event to event" with_factor 'from one event to the next' 'SAVE OLD' 'FACTOR = OLD' 'OLD = X'
check "the same through a COMMON block" with_factor 'is set here' 'COMMON /A/ OLD' 'FACTOR = OLD' 'OLD = 1D0'
check "a loop that the event ends" with_factor 'length of a loop' 'FACTOR = X' 'DO WHILE (FACTOR .GT. 1)' \
    'FACTOR = FACTOR/2' ENDDO
check "the same with a jump" with_factor 'jumps back' 'FACTOR = X' '10 FACTOR = FACTOR/2' 'IF (FACTOR .GT. 1) GOTO 10'
check "an integer that the event sets" with_factor 'before it is set' 'N = 1' 'IF (X .GT. 1) N = 2' 'FACTOR = N'
check "a section with gaps as an argument" with_factor 'has gaps' 'DIMENSION A(2,2)' 'A = X' 'CALL FILL(A(1,:))'
check "single precision" with_factor 'single-precision' 'FACTOR = REAL(X)'
check "a stop" with_factor 'cannot read the statement' 'IF (X .GT. 1) STOP' 'FACTOR = 1'

repeated() { yes "$2" | head -n "$1"; }
check "the limit on legs" refused 'limits of 1 and 20' "$matrix" \
    "0,/INCLUDE 'process.inc'/s//PARAMETER (NEXTERNAL=21, LMAXCONFIGS=3)/; /DATA NHEL/,+4d"
check "the limit on helicities" refused 'limits of 1 and 65536' "$matrix" \
    "0,/INCLUDE 'process.inc'/s//PARAMETER (NEXTERNAL=4, NINCOMING=2, NCOMB=65537, LMAXCONFIGS=3)/; /DATA NHEL/,+4d"
check "the limit on amplitudes" refused 'limit of 500000 amplitudes' "$sizes" 's/NGRAPHS *= *3/NGRAPHS=500001/'
check "the limit on colour flows" refused 'limit of 3000 colour flows' "$matrix" 's/JAMP\(NCOLOR,1\)/JAMP(NCOLOR,1501)/'
check "the limit on a leg's helicities" refused 'limit of 16 helicities' "$matrix" \
    "0,/INCLUDE 'process.inc'/s//PARAMETER (NEXTERNAL=1, NCOMB=17, NCOLOR=2, LMAXCONFIGS=3)/
     /DATA NHEL/,+4c\      DATA NHEL /$(seq -s , 17)/"

# with_call PATTERN ARGUMENT...: a process of ten legs, whose first amplitude has those arguments.
with_call() {
    {
        printf '      %s\n' 'DO I = 1, 10' 'CALL VXXXXX(P(0,I),ZERO,NHEL(I),1,W(1,I))' ENDDO 'CALL VERTEX('
        printf '     $ %s\n' "${@:2}" | sed 's/$/,/; $s/$/ AMP(1))/'
    } >statements
    refused "$1" "$matrix" \
        "s/INCLUDE 'process.inc'/PARAMETER (NEXTERNAL=10, NCOMB=1, NCOLOR=2, NDIAGS=3, NGRAPHS=3, LMAXCONFIGS=3, NWAVEFUNCS=10)/
         /DATA CF/r statements
         /DATA NHEL/,+4c\      DATA NHEL /10*1/"
}
check "the limit on a vertex's legs" with_call 'vertex passes the limit of 9 legs' 'W(1,'{1..10}')'
check "nine pass it, and leave a leg over" with_call 'does not fit into a tree diagram' 'W(1,'{1..9}')'
check "a leg that is used twice" with_call 'uses a leg twice' 'W(1,'{1,2,1}')'
check "the limit on arguments" with_call 'limit of 128 arguments' {1..128}
check "the limit on arrays" with_factor 'limit of [0-9]+ elements' 'DIMENSION A(1000,1000,1000)' 'A = 0'
check "a loop that never ends" with_factor 'limit of [0-9]+ steps' '10 GOTO 10'
check "a calculation that never ends" with_factor 'limit of [0-9]+ steps' 'DO I = 1, 2000000000' 'X = X*X + I' ENDDO
check "a routine that calls itself" with_factor 'calls nest deeper' 'FACTOR = FACTOR(X)'
check "a file that includes itself" refused 'INCLUDEs nest deeper' "$sizes" '' "      INCLUDE 'process.inc'"
mapfile -t lines < <(repeated 300 'IF (.TRUE.) THEN' && repeated 300 ENDIF)
check "the limit on blocks" inserted 'blocks nest deeper' "${lines[@]}"
check "the limit on parentheses" refused 'expression nests deeper' "$matrix" \
    "s|MATRIX1/3D0|$(repeated 2000 '\n     $ (' | tr -d '\n')|"
too_large() {
    truncate -s 300M edited/Source/DHELAS/large.f
    exits 1 'limit of 256 MB' madwarp compile edited --output kernels --backend reference
}
check "the limit on files" too_large

# Those arrays are hardly touched, so they take address space and little memory.
ulimit -Sv 9000000
check "the limit on memory" with_factor 'limit of 4 GB' 'PARAMETER (N=60000000)' 'DIMENSION A(N), B(N), C(N), D(N), E(N)' \
    {A,B,C,D,E}'(1) = X' 'FACTOR = 1'

ulimit -Sv hard
need_madgraph
check "gg>tt is generated" generated process 'generate g g > t t~' || finish
vertex=process/Source/DHELAS/FFV1_0.f
sed -i 's/^      COMPLEX\*16 VERTEX/&, EVERYTHING/; s|^      VERTEX = .*|&*EVERYTHING(0.99D0*SIN(DIMAG(F2(1))/20))|' "$vertex"
cat "$srcdir/tests/check/constructs.f" >>"$vertex"
has_constructs() { grep -c 'EVERYTHING' "$vertex" | grep -x 2 && agrees process --points 500; }
check "jumps, arrays, COMMON blocks, IMPLICIT and intrinsics mean what they do to gfortran" has_constructs

# Each edit changes nothing where momenta and masses are near 1 GeV.
check "u u~ > e+ e- g is generated" generated scales 'generate u u~ > e+ e- g'
at_end() { sed -i "s|^      END *\$|      $2\n&|" "scales/Source/DHELAS/$1.f"; }
at_end FFV1_0 'VERTEX = VERTEX/(1D0+(DBLE(V3(1))/3D3)**4)'
check "a form factor with a scale of its own is kept" agrees scales --points 20
at_end FFV2_3 'IF (M3.GT.50D0.AND.M3.LT.95D0) V3(3:6) = 2*V3(3:6)'
check "so is a branch on a propagator's mass" agrees scales --points 20

sed -i 's/$/\r/; s/^      \(CALL\)/\t\L\1/' process/SubProcesses/P1_gg_ttx/matrix1_orig.f "$vertex"
check "so do tabs, lower case and DOS line ends" agrees process

sed -i 's|^ *ANS=ANS/DBLE(IDEN)|&*P(0,1)|' process/SubProcesses/P1_gg_ttx/template_matrix1.f
check "an edit of the frame for recycled code is refused" prints 'SKIP.*template_matrix1.f:[0-9]+: ' madwarp check process
finish
