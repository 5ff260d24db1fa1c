#!/usr/bin/env bash
# Each failure names its cause, exits with 1, and leaves the files as they were.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

learn_fruit
echo 'old results' >old.tsv

snapshot() {
    find . -type f -exec cksum {} + | sort
}

# refuses MESSAGE ARGUMENT...
refuses() {
    local before
    before=$(snapshot)
    exits 1 "${@:2}"
    said "$1"
    [[ $(snapshot) == "$before" ]] || fail "a file was changed or left behind"
}

# refuses_text MESSAGE ARGUMENT...
refuses_text() {
    refuses "$1" learn fruit.txt "${@:2}" -o fruit.vln
    refuses "$1" tokenize fruit.txt "${@:2}" -o old.tsv
}

touch empty
mkdir folder
printf 'one\ntwo\0three' >binary
printf 'one\ntwo\ncaf\xe9 noir' >latin
printf 'caf\xc3' >unfinished
gzip <fruit.txt | head -c -9 >short.gz
zstd <fruit.txt | head -c -9 >short.zst
cp fruit.txt plain.gz
cp fruit.txt plain.zst
printf 'One\n\nTwo' >lonely

refuses_text 'missing: No such file or directory' missing
refuses_text 'empty is empty' empty
refuses_text 'standard input is empty' - </dev/null
refuses_text 'folder holds no text files' folder
refuses_text 'binary:2: a NUL byte, so this is a binary file' binary --skip-invalid
refuses_text 'latin:3: byte 0xE9 is not valid UTF-8' latin
said '--encoding'
said '--skip-invalid'
refuses_text 'unfinished:1: byte 0xC3 is not valid UTF-8' unfinished
refuses_text 'unknown encoding "runic"' --encoding runic
refuses_text 'short.gz: the compressed data is cut short' short.gz
refuses_text 'short.zst: the compressed data is cut short' short.zst
refuses_text 'plain.gz: the compressed data is not gzip' plain.gz
refuses_text 'plain.zst: zstd cannot read it' plain.zst
refuses 'lonely: no sentence has two words' learn lonely -o fruit.vln
refuses 'latin:3: byte 0xE9' similar fruit.vln --pairs latin -o old.tsv
refuses '"pear" is not in fruit.vln' similar fruit.vln apple pear -o old.tsv

# damage OFFSET: copies the model with one byte changed.
damage() {
    cp fruit.vln bad.vln
    printf '\xa5' | dd of=bad.vln bs=1 seek="$1" conv=notrunc status=none
}

refuses 'missing: No such file or directory' info missing
refuses 'empty is empty, not a .vln file' similar empty apple
refuses 'standard input is not a .vln file' similar - apple <old.tsv
refuses 'folder: Is a directory' similar folder apple
refuses 'fruit.txt is not a .vln file' similar fruit.txt apple
head -c -8 fruit.vln >bad.vln
refuses 'bad.vln is damaged: it is cut short' export bad.vln words -o old.tsv
damage 8
refuses 'from a newer release' info bad.vln
damage 40
refuses 'column words.start fails its checksum' export bad.vln words -o old.tsv
size=$(stat -c %s fruit.vln)
for ((offset = 16; offset < size; offset += 211)); do
    damage "$offset"
    exits 1 check bad.vln
    said 'bad.vln is damaged'
done

refuses 'folder/none/m.vln: No such file or directory' learn fruit.txt -o folder/none/m.vln
refuses './fruit.txt is an input' learn fruit.txt -o ./fruit.txt
refuses 'fruit.vln is an input' export fruit.vln words -o fruit.vln
refuses 'old.tsv exists and is not a .vln file' learn -o old.tsv fruit.txt
cp fruit.vln model
run learn fruit.txt --tokenized --window 2 -o model
run info model
printed_among 'window|2'

refuses '/dev/full: No space left on device' learn fruit.txt -o /dev/full
out=/dev/full exits 1 export fruit.vln words
said 'standard output: No space left on device'
out=/dev/full exits 1 --help
said 'standard output: No space left on device'
repeat 200 'more than a kilobyte' >long
(
    ulimit -f 1
    export VALENCE_DEVICE=cpu # a driver's own files would meet the limit first
    refuses 'fruit.vln: File too large' learn long -o fruit.vln
    refuses 'old.tsv: File too large' tokenize long -o old.tsv
)

refuses_text 'there is no device "cuda:99"' --device cuda:99
VALENCE_DEVICE=opencl:99 refuses_text 'there is no device "opencl:99"'
VALENCE_DEVICE=opencl:99 run devices
grep -q '^cpu' "$out" || fail "the devices are not listed"

refuses_text 'is out of memory' --memory 1K
said 'try a larger --memory'
