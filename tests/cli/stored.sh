#!/usr/bin/env bash
# Files that earlier releases wrote, one for each version of the format. Never write them again.
stored=$(realpath "$(dirname "$0")/stored")
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/helper.sh"

learn_fruit
for model in "$stored"/model-*.vln; do
    run check "$model"
    for table in words pairs sections similar; do
        run export fruit.vln $table -o fresh.tsv
        run export "$model" $table
        same "$out" fresh.tsv
    done
done

run dump "$stored/space.scm" --all -o fresh.scm
for space in "$stored"/space-*.vln; do
    run check "$space"
    run dump "$space" --all
    same <(sort "$out") <(sort fresh.scm)
    run incoming "$space" '(Concept "a")' '(Concept "b")'
    printed '(BagLink (ConceptNode "a") (ConceptNode "b"))'
done
