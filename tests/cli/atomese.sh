#!/usr/bin/env bash
# Each form of Atomese that is read, and that its dump reads back the same.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

# reads TEXT LINE...: the lines are the dump, in any order.
reads() {
    printf '%s' "$1" >in.scm
    run dump in.scm -o once.scm
    sort once.scm >sorted
    holds sorted "${@:2}"
    run dump once.scm
    sort "$out" | same - sorted
}

a='(ConceptNode "a")' b='(ConceptNode "b")' k='(PredicateNode "k")'
truth='(PredicateNode "*-TruthValueKey-*")'

# has TEXT VALUE: the text gives a's key k that value.
has() {
    reads "$1" "(ConceptNode \"a\" (alist (cons $k $2)))" "$k"
}

reads "(Concept \"a\")$a(List)" "$a" '(ListLink )'
reads $'\xef\xbb\xbf#! x !# #| #| x |# |#\r\n(List ; x\r\n(Concept\xc2\xa0"a"))' "(ListLink $a)"
reads '(Concept "\"\\\q\x41;;\n\x0;\xdcff;")' '(ConceptNode "\"\\qA;\n\x0;\xdcff;")'
said 'OpenCog will misread'
reads $'(Concept "a\nb\\tc")' '(ConceptNode "a\nb|c")'
reads '(Number "1.0, -0") (Number 1e0 -0) (Number 0.1)' \
    '(NumberNode "0.100000000000000006")' '(NumberNode "1 -0")'
reads "(Type 'Concept) (Type \"ConceptNode\") (Type Concept)" '(TypeNode "ConceptNode")'
reads "(Tag \"a\") (Tag $a)" "(TagLink $a)" '(TagNode "a")'
reads "(Set $b $a $b) (Set $b $b $a)" "(SetLink $a $b $b)"
reads '(Lambda (Variable "x") (Variable "x")) (Lambda (Variable "y") (Variable "y"))' \
    '(LambdaLink (VariableNode "x") (VariableNode "x"))'
reads "(State $k $a) (State $k $b)" "$a" "(StateLink $k $b)"

reads '(Enzyme "a") (EnzymeNode "a") (Binds (Enzyme "a"))' '(Binds (Enzyme "a"))'
said 'Binds is not a known type'
reads "(declare-type 'PairLink 'SetLink) (Pair $b $a)" \
    "(PairLink $a $b)" "(declare-type 'PairLink 'SetLink)"
reads '(use-modules (opencog)) (setlocale LC_ALL "") (define C ConceptNode)
    (define-public x (C "a")) (List x x)' "(ListLink $a $a)"

for value in '(FloatValue 0.5 -0 inf nan #x7ff8000000000001)' '(StringValue "" "x")' \
    '(BoolValue 1 0)' '(VoidValue)' '(LinkValue (QueueValue) (UnisetValue (FloatValue)))' "$k"; do
    has "(cog-set-value! $a $k $value)" "$value"
done
has "(cog-set-values! $a (alist (cons $k (BoolValue #xA #t))))" '(BoolValue 1 0 1 0 1)'
has "(Concept \"a\" (alist (cons $k (VoidValue)) (cons $k (stv 1 0))))" '(FloatValue 1 0)'
has "(cog-update-value! $a $k (FloatValue 1)) (cog-update-value! $a $k (FloatValue 1"$'\n2))' \
    '(FloatValue 2 2)'
for nothing in '#f' "'()"; do
    reads "(cog-set-value! $a $k (VoidValue)) (cog-set-value! $a $k $nothing)" "$a" "$k"
done
reads "(List (stv 1 0) (Concept \"a\" (ctv 1 0 7)))" \
    "(ConceptNode \"a\" (alist (cons $truth (FloatValue 1 0 7))))" \
    "(ListLink $a (alist (cons $truth (FloatValue 1 0))))" "$truth"
echo "(cog-set-tv! $a (SimpleTruthValue 1 0)) (Concept \"a\" (av 3 2 1))" >in.scm
run dump in.scm --all
printed_among "(cog-set-value! $a $truth (FloatValue 1 0))"

reads "(List $a) $b (cog-extract! $a) (cog-extract! $b) (cog-extract! $k)" "(ListLink $a)"
reads "(List $a $b) (cog-extract-recursive! $a)" "$b"
reads "(Set (List $a)) (cog-atomspace-clear) $b" "$b"
reads "(ping) (cog-incoming-set $b) (cog-value $a $k) (cog-proxy-close)" "$a" "$k"
