package cue

import (
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var actsByStem = func() map[string]string {
	byStem := map[string]string{}
	for verb, noun := range english.Meanings("names of acts") {
		byStem[prose.Stem(verb)] = noun
	}
	return byStem
}()

// ActNoun returns "handover" for "hand" and "start" for "begins", or "" for a verb that has no such noun.
func ActNoun(verb string) string { return actsByStem[prose.Stem(verb)] }
