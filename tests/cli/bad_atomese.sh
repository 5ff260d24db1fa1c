#!/usr/bin/env bash
# Each refusal of Atomese gives the file, the line, the column and the cause.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

# refuses TEXT MESSAGE: the text is on the second line.
refuses() {
    printf '(Concept "fine")\n%s' "$1" >bad.scm
    exits 1 load bad.scm -o bad.vln
    said "bad.scm:2:$2"
    [[ ! -e bad.vln ]] || fail "a space was left behind"
}

a='(Concept "a")'
refuses '(Concept "é"))' '14: this ")" closes nothing'
refuses "(List $a" '1: the text ends before this expression does'
refuses '(Concept "a)' '10: the text ends before this string does'
refuses '#! x' '1: the text ends before this comment does'
refuses '(define' '1: the text ends before this expression does'
refuses '()' '1: expected a type or a command'
refuses 'cat' '1: expected an atom or a command, not cat'
refuses '(Concept “a”)' '10: a ConceptNode needs a name in plain double quotes'
refuses '(Concept "a" "b")' '14: expected ")", a truth value or an alist, not a string'
refuses '(Concept "\xD800;")' '11: \xD800; is no character'
refuses "(List '(1))" '7: expected an atom, not a quoted list'
refuses '(List (FloatValue 1))' '7: expected an atom, not FloatValue'
refuses '(Number "one")' "9: a NumberNode's name must be numbers"
refuses '(Type 3)' '7: expected the name of a type'
refuses '(List (stv 0,5 1))' '12: expected a number that a double can hold, not "0,5"'
refuses '(List (stv 1e999 1))' '12: expected a number that a double can hold'
refuses '(List (alist (List)))' '14: expected (cons KEY VALUE), not List'
refuses "(cog-set-value! $a $a)" '44: expected a value, not ")"'
refuses "(cog-set-value! $a $a (BoolValue 2))" '56: expected 0, 1 or #x'
refuses "(cog-set-value! $a $a (StringValue x))" '58: expected a string in double quotes'
refuses "(cog-set-tv! $a (av 1 2 3))" '28: expected a FloatValue, not av'
refuses "(cog-set-value! $a $a $a) (cog-update-value! $a $a (FloatValue 1))" \
    '60: numbers can be added only to a FloatValue'
refuses "(List (State $a (List))) (State $a (Set))" '37: a StateLink cannot replace'
refuses '(AtomSpace "top")' '1: Valence cannot store anything of type AtomSpace'
refuses "(cog-execute! $a)" '1: "cog-execute!" is Scheme that Valence does not run'
refuses "#;$a" '1: "#;" is Scheme'
refuses '(define (f x) x)' '1: define can name only an atom or a type, not a procedure'
refuses '(define n 0)' '11: expected an atom or a type for define to name, not 0'
refuses "(define x $a) (cog-extract! x) (List x)" '49: the atom that x names has been deleted'
refuses "(declare-type 'A 'Nope)" '18: there is no type Nope'
refuses "(declare-type 'a 'Node)" '1: "a" cannot name a type'
refuses "(declare-type 'A 'Node 'Link)" '1: A needs from 1 to 64 parents'
refuses "(declare-type 'List 'Node)" '1: List already names a type'
refuses "$(printf '(List %.0s' {0..10000})" '60001: expressions can nest at most 10000 deep'
