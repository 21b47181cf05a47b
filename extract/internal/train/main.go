// Command train trains the built-in engine, and prints its accuracy on threads that it was not trained on.
// Run it from the root of the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"

	"t2l/extract/internal/corpus"
	"t2l/extract/internal/feature"
	"t2l/extract/internal/model"
	"t2l/extract/internal/nn"
)

var (
	folder   = flag.String("data", "training", "the `folder` that holds threads/, enron/ and drills.txt")
	mail     = flag.String("mail", "", "the `folder` that holds the real threads, as train/NAME.mbox and dev/NAME.mbox")
	output   = flag.String("o", "extract/internal/model/weights.bin", "the weights `file`")
	cache    = flag.String("cache", "", "keep the classifiers in this `folder`, and use those that are there instead of training them")
	epochs   = flag.Int("epochs", 10, "how often each network sees each sentence")
	mistakes = flag.Bool("v", false, "print each mistake on the invented threads that are held out")

	score = flag.Bool("score", false, "only score the weights file")
	dump  = flag.String("dump", "", "only write every labelled clause to this `file`, as JSON lines")
	strip = flag.String("strip", "", "only print the labels in this `folder` without their text, as training/enron holds them")
	check = flag.Bool("check", false, "only check the format of the files of threads that are named as arguments")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *check {
		return checkFiles(flag.Args())
	}
	if *strip != "" {
		return printKeys(*strip)
	}
	s, err := loadSets(*folder, *mail)
	if err != nil {
		return err
	}
	if *dump != "" {
		return s.dump(*dump)
	}
	if !*score {
		if err := trainAndSave(s.train); err != nil {
			return err
		}
	}
	m, err := readModel(*output)
	if err != nil {
		return err
	}
	report("real", m, s.dev, false)
	for _, family := range []string{"deals", "desk"} {
		report(family, m, slices.DeleteFunc(slices.Clone(s.held), func(t *corpus.Thread) bool { return t.Family() != family }), *mistakes)
	}
	return nil
}

func checkFiles(paths []string) error {
	for _, path := range paths {
		threads, err := corpus.LoadFile(path)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %d threads\n", path, len(threads))
	}
	return nil
}

func readModel(path string) (*model.Model, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return model.DecodeWithEncoder(file)
}

func trainAndSave(threads []*corpus.Thread) error {
	classifiers, err := foldClassifiers(threads)
	if err != nil {
		return err
	}
	return os.WriteFile(*output, combine(classifiers, threads).Encode(), 0o644)
}

// foldClassifiers returns, for each fold, a classifier that has not seen it.
func foldClassifiers(threads []*corpus.Thread) ([]model.Classifier, error) {
	drills, err := corpus.LoadDrills(filepath.Join(*folder, "drills.txt"))
	if err != nil {
		return nil, err
	}
	var d *data
	var classifiers []model.Classifier
	for fold := range folds {
		path := filepath.Join(*cache, fmt.Sprintf("fold-%d.bin", fold))
		m, err := readModel(path)
		if *cache == "" || errors.Is(err, fs.ErrNotExist) {
			log.Printf("training classifier %d of %d", fold+1, folds)
			if d == nil {
				d = newData(threads, drills)
			}
			m, err = &model.Model{Classifier: trainClassifier(d, fold, *epochs)}, nil
			if *cache != "" {
				err = os.WriteFile(path, m.Encode(), 0o644)
			}
		}
		if err != nil {
			return nil, err
		}
		classifiers = append(classifiers, m.Classifier)
	}
	return classifiers, nil
}

// combine trains the later stages on what each classifier makes of its unseen fold, and averages the classifiers.
func combine(classifiers []model.Classifier, threads []*corpus.Thread) *model.Model {
	var unseen []classified
	var arena nn.Arena
	for _, t := range threads {
		unseen = append(unseen, classified{t, classifiers[foldOf(t)].Classify(&arena, feature.Read(&t.Thread))})
	}
	m := trainStages(unseen)
	var tables []nn.Table
	for _, c := range classifiers {
		tables, m.Networks = append(tables, c.Linear), append(m.Networks, c.Networks...)
	}
	m.Linear = nn.MeanTable(tables)
	return m
}
