package main

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"log"
	"os"
	"path/filepath"
	"strings"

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
		if isHeldOut(t) {
			s.held = append(s.held, t)
		} else {
			s.train = append(s.train, t)
		}
	}
	return s, errors.Join(inventedErr, trainErr, devErr)
}

// isHeldOut picks one everyday deal in eight by its subject, so that adding threads moves no other.
func isHeldOut(t *corpus.Thread) bool {
	return family(t) == "deals" && crc32.ChecksumIEEE([]byte(t.Subject))%8 == 0
}

// family is the name of a thread's file, less its number.
func family(t *corpus.Thread) string {
	name, _, _ := strings.Cut(t.ID, "-")
	return name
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
