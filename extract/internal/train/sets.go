package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"

	"t2l/extract/internal/corpus"
	"t2l/internal/eval"
)

// sets divides the labelled threads by their use.
type sets struct {
	train []*corpus.Thread
	// dev is real mail and held is invented. Neither is trained on.
	dev, held []*corpus.Thread
}

func loadSets(folder, mail string) (sets, error) {
	if mail == "" {
		return sets{}, errors.New("name the folder of real mail with -mail; training/README.md says where it comes from")
	}
	invented, inventedErr := corpus.Load(filepath.Join(folder, "threads"))
	train, trainErr := loadReal(folder, mail, "train")
	dev, devErr := loadReal(folder, mail, "dev")
	s := sets{train: train, dev: dev}
	for _, t := range invented {
		if t.IsHeldOut() {
			s.held = append(s.held, t)
		} else {
			s.train = append(s.train, t)
		}
	}
	return s, errors.Join(inventedErr, trainErr, devErr)
}

func loadReal(folder, mail, part string) ([]*corpus.Thread, error) {
	threads, lost, err := corpus.LoadReal(filepath.Join(folder, "enron", part+".jsonl"), filepath.Join(mail, part))
	if lost > 0 {
		log.Printf("%s: the words of %d labels are no longer read as their sender's own", part, lost)
	}
	return threads, err
}

func printKeys(folder string) error {
	cases, err := eval.Load(folder)
	if err != nil {
		return err
	}
	for _, c := range cases {
		key, err := corpus.NewKey(c)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(key); err != nil {
			return err
		}
	}
	return nil
}
