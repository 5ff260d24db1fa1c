#!/usr/bin/env bash
# The three styles of table, and where they go.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

printf '%s\n' '=1+1 @a +b' '-c 1,5 "d" e;f' >signs.txt
run learn signs.txt --tokenized -o signs.vln

run export signs.vln words -o words.tsv
printed_nothing
holds words.tsv '"d"|1' '+b|1' '-c|1' '1,5|1' '=1+1|1' '@a|1' 'e;f|1'

run export signs.vln words -o words.CSV
holds words.CSV word,count '"""d""",1' "'+b,1" "'-c,1" '"1,5",1' "'=1+1,1" "'@a,1" '"e;f",1'

# A negative score is a number, and is not guarded.
{ repeat 4 '=a b' && repeat 4 'c d' && printf '=a d\nc b\n'; } >short.txt
run learn short.txt --tokenized -o short.vln
run export short.vln pairs --word =a -o pairs.csv
holds pairs.csv left,right,count,mi "'=a,b,4,0.678072" "'=a,d,1,-1.321928"

{ repeat 10 '中国人 é' && printf 'x\033[2J y\xc2\x9b\n'; } >wide.txt
run learn wide.txt --tokenized --keep-case -o wide.vln
exits_on_terminal 0 export wide.vln words
printed 'word    count' \
    'é          10' \
    '中国人     10' \
    'x?[2J       1' \
    'y??         1'

# Control characters reach a pipe, but never a terminal.
run tokenize wide.txt --tokenized --keep-case
same "$out" wide.txt
exits_on_terminal 0 tokenize wide.txt --tokenized
printed_among 'x?[2j y??'
exits_on_terminal 1 similar wide.vln 'x[2J'
printed_among 'valence: nearest spellings: x?[2J'
exits_on_terminal 1 learn wide.txt -o -
printed 'valence: a .vln file is binary, and standard output is a terminal'

# A replaced file keeps its mode, and a link stays a link.
chmod 600 words.tsv
ln -s words.tsv link
run export short.vln words --word b -o link
holds words.tsv 'b|5'
[[ -L link && $(stat -c %a words.tsv) == 600 ]] || fail "the link or the mode is lost"

# A reader that leaves early ends the program, with no message.
repeat 50000 'more than a pipe holds' >long.txt
status=0
env --default-signal=PIPE "$valence" tokenize long.txt --tokenized 2>"$err" | head -n 1 >"$out" ||
    status=$?
((status == 128 + 13)) || fail "exit status $status, not that of SIGPIPE"
printed 'more than a pipe holds'
said_nothing
