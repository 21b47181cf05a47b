package verify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// Clues say cheaply, with no engine, which threads are worth giving to Join. They prove nothing.
type Clues struct {
	// Between holds each two parties of which one wrote to the other, in order, with a space between.
	Between []string
	// Promised holds the things, days, sums and numbers of what may be promises, and Later those of
	// words that change, refuse or report something. Both are sorted.
	Promised, Later []string
}

// mostPairs leaves out the further readers of a message to a crowd.
const mostPairs = 8

// CluesOf reads a thread's.
func CluesOf(t *thread.Thread) Clues {
	c := newChecker(t, Options{}, Decisions{})
	between, promised, later := prose.Set{}, prose.Set{}, prose.Set{}
	for _, turn := range keep(c.turns, c.mayCross) {
		for _, key := range turn.audience() {
			if key != turn.party && len(between) < mostPairs {
				between[min(key, turn.party)+" "+max(key, turn.party)] = true
			}
		}
		for sentence := range turn.sentences() {
			if g := c.termsIn(sentence); len(g.days) > 0 || cue.HasSum(g.figures) || cue.Undertaking(sentence.words()) != nil {
				heading := cue.MatterOf(prose.Words(turn.Subject), c.names)
				addClues(promised, c.matterOf(sentence).With(heading).Things, g, c.marksAt(sentence))
			}
		}
	}
	for _, s := range c.sequels() {
		addClues(later, s.matter.Heads, s.recalled, s.marks)
	}
	return Clues{slices.Sorted(maps.Keys(between)), slices.Sorted(maps.Keys(promised)), slices.Sorted(maps.Keys(later))}
}

// exact starts a clue that is a day, a sum or a number.
const exact = "#"

func addClues(clues prose.Set, things []string, g gist, marks cue.Marks) {
	for _, thing := range things {
		clues[thing] = true
	}
	for _, mention := range g.days {
		if !mention.Day.IsZero() {
			clues[exact+mention.Day.Format("Jan2")] = true
		}
	}
	// A part payment may share no word or sum with its promise.
	if slices.Contains(g.topic.Deeds, "pay") && cue.HasMoney(g.figures) {
		clues["pay"] = true
	}
	for _, sum := range cue.Sums(g.figures) {
		clues[fmt.Sprint(exact, sum.Value)] = true
	}
	for kind, numbers := range marks {
		if cue.IsReference(kind) {
			clues[exact+kind+numbers[0]] = true
		}
	}
}

// BearsOn measures how much of what the thread changes, refuses or reports may have been promised in another.
func (c Clues) BearsOn(earlier Clues) int {
	const exactWeight = 4
	score := 0
	for _, clue := range c.Later {
		if _, found := slices.BinarySearch(earlier.Promised, clue); found && strings.HasPrefix(clue, exact) {
			score += exactWeight
		} else if found {
			score++
		}
	}
	return score
}

// Cites reports later words with a day, a sum or a number, which can prove what they bear on.
func (c Clues) Cites() bool {
	return slices.ContainsFunc(c.Later, func(clue string) bool { return strings.HasPrefix(clue, exact) })
}
