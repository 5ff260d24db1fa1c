#!/usr/bin/env bash
# The rules of docs/text.md.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

# tokens TEXT [OPTION...], where TEXT has printf's escapes
tokens() {
    printf '%b' "$1" >text
    run tokenize text "${@:2}"
}

tokens "Mr. O'Brien didn't pay \$3.50 for the well-known\nsoup -- at 10:30! Was it\r\ngood?"
printed "mr . o'brien didn't pay \$ 3.50 for the well - known soup -- at 10:30 !" 'was it good ?'

tokens 'A title\n\nJ. R. Smith, e.g. here, etc. and so am I. "Help!" she said. "Go." Well... no.'
printed 'a title' 'j . r . smith , e . g . here , etc . and so am i .' '" help ! " she said .' \
    '" go . "' 'well ... no .'

tokens '« Bonjour ! » dit-il. « Va. » Il part.\n\n» Suite. Er ging. »Halt!«'
printed '« bonjour ! » dit - il .' '« va . »' 'il part .' '» suite .' 'er ging .' '» halt ! «'

tokens '値は３．１４だ．次。「はい。」यह है।वह ٣٫١٤ مرحبا؟ نعم'
printed '値 は ３．１４ だ ．' '次 。' '「 は い 。 」' 'यह है ।' 'वह ٣٫١٤ مرحبا ؟' 'نعم'

# A decomposed accent, a curly apostrophe, a soft hyphen and a no-break space.
tokens 'CAFE\xcc\x81 Don\xe2\x80\x99t co\xc2\xadop\xc2\xa0STRAßE ΟΔΟΣ'
printed "café don't coop straße οδος"
tokens 'CAFE\xcc\x81 Tea' --keep-case
printed 'CAFÉ Tea'

tokens 'Well-known  U.S.\tmen. Go\r\n\r\n中国 人\rlast' --tokenized
printed 'well-known u.s. men. go' '中国 人' 'last'

# One text, saved in many ways.
echo 'Un café noir.' >clean
printf '\xef\xbb\xbfUn café\r\nnoir.' >windows
printf '\xff\xfe' | cat - <(iconv -f UTF-8 -t UTF-16LE clean) >notepad
iconv -f UTF-8 -t WINDOWS-1252 clean >legacy
printf 'Un caf\xff\xc3\xa9 noir.' >stray
gzip -k clean
zstd -q clean
for way in clean windows notepad clean.gz clean.zst - 'legacy --encoding windows-1252' \
    'notepad --encoding windows-1252' 'stray --skip-invalid'; do
    read -ra arguments <<<"$way"
    run tokenize "${arguments[@]}" <clean
    printed 'un café noir .'
done

mkdir -p books/b books/.git
printf 'third' >books/b/x
printf 'second' >books/a
printf 'first' >books/Z
printf 'hidden' | tee books/.a books/.git/x >books/old.vln
touch books/empty
run tokenize books clean -o tokens.txt
printed_nothing
holds tokens.txt first second third 'un café noir .'

# With little memory the text is read in many chunks.
repeat 3000 'Dr. Who said « oui ! » then. » Fin ３．１。' >long
run tokenize long -o whole
run tokenize long -o chunked --memory 1M
same whole chunked
