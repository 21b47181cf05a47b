// Command train trains the built-in engine, and prints its cross-validated accuracy.
// Run it from the root of the repository.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/extract/internal/nn"
	"t2l/internal/eval"
	"t2l/verify"
)

var (
	folder   = flag.String("data", "training", "the `folder` that holds threads/ and drills.txt")
	output   = flag.String("o", "extract/internal/model/weights.bin", "the weights `file`; empty only cross-validates")
	epochs   = flag.Int("epochs", 12, "how often each network sees each sentence")
	networks = flag.Int("networks", 2, "how many networks are averaged")
	mistakes = flag.Bool("v", false, "print each mistake")
	mail     = flag.String("mail", "", "the `folder` that holds the real threads, as train/NAME.mbox and dev/NAME.mbox")
	dump     = flag.String("dump", "", "only write every labelled clause to this `file`, as JSON lines")
	strip    = flag.String("strip", "", "only print the labels in this `folder` without their text, as training/enron holds them")
	check    = flag.Bool("check", false, "only check the format of the files of threads that are named as arguments")
)

const folds = 4

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *check {
		checkFiles(flag.Args())
		return
	}
	if *strip != "" {
		if err := printKeys(*strip); err != nil {
			log.Fatal(err)
		}
		return
	}
	c, err := loadCourse(*folder)
	if err != nil {
		log.Fatal(err)
	}
	if *dump != "" {
		s, err := loadSets(*folder, *mail)
		if err == nil {
			err = s.dump(*dump)
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	unseen := classifyUnseen(c)
	crossValidate(unseen)
	if *output == "" {
		return
	}
	m := trainRevisers(slices.Concat(unseen[:]...))
	m.Classifier = trainClassifier(c, *networks, *epochs)
	if err := os.WriteFile(*output, m.Encode(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func checkFiles(paths []string) {
	for _, path := range paths {
		threads, err := corpus.LoadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d threads\n", path, len(threads))
	}
}

// without returns the items that are not in a fold.
func without[T any](items []T, fold int) []T {
	var rest []T
	for i, item := range items {
		if i%folds != fold {
			rest = append(rest, item)
		}
	}
	return rest
}

// classifyUnseen classifies each fold with a classifier that was trained on the others.
func classifyUnseen(c course) [folds][]classified {
	var unseen [folds][]classified
	var arena nn.Arena
	for fold := range folds {
		classifier := trainClassifier(c.without(fold), 1, *epochs)
		for _, threads := range [][]*corpus.Thread{c.threads, c.background[:c.backgroundSize()]} {
			for i := fold; i < len(threads); i += folds {
				unseen[fold] = append(unseen[fold], classified{threads[i], classifier.Classify(&arena, feature.Read(&threads[i].Thread))})
			}
		}
	}
	return unseen
}

// crossValidate prints the score of each family of files, and of all.
func crossValidate(unseen [folds][]classified) {
	scores := map[string]*eval.Scores{"all": {}}
	var arena nn.Arena
	for fold, threads := range unseen {
		m := trainRevisers(slices.Concat(without(unseen[:], fold)...))
		for _, t := range threads {
			family := family(t.Thread)
			if family == "" {
				continue
			}
			if scores[family] == nil {
				scores[family] = &eval.Scores{}
			}
			units := t.fresh()
			m.Revise(&arena, units)
			rows := verify.Check(&t.Thread.Thread, model.Candidates(units), verify.Options{}).Rows()
			scores[family].Add(t.Case(), rows)
			scores["all"].Add(t.Case(), rows)
		}
	}
	if *mistakes {
		fmt.Println(scores["all"].Misses)
	}
	for _, family := range slices.Sorted(maps.Keys(scores)) {
		fmt.Printf("%-10s%v\n", family, scores[family])
	}
}
