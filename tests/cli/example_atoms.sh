#!/usr/bin/env bash
# examples/atoms.c, whose program is the argument.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

run animals.vln
printed '(InheritanceLink (ConceptNode "dog") (ConceptNode "mammal"))' \
    '(InheritanceLink (ConceptNode "cat") (ConceptNode "mammal"))'

exits 1 none/animals.vln
said 'none/animals.vln: No such file or directory'
