package feature

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// findParent returns the turn that a message replies to. Without a reply link it is the one before.
func findParent(earlier []*Turn, references []string) *Turn {
	for _, turn := range slices.Backward(earlier) {
		if len(references) > 0 && turn.Message.ID == references[len(references)-1] {
			return turn
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	return earlier[len(earlier)-1]
}

// mostPeople bounds the work on mail to a crowd.
const mostPeople = 20

// reached reports whether the sender of another turn was sent this one.
func (t *Turn) reached(other *Turn) bool {
	return slices.ContainsFunc(t.people, func(person thread.Address) bool { return person.Email == other.Message.From.Email })
}

// IsInternal reports whether the message stayed within its sender's party.
func (t *Turn) IsInternal() bool {
	for _, person := range t.people {
		if party.Key(person) != t.Party {
			return false
		}
	}
	return len(t.people) > 1
}

var thanksCue = cue("thanks")

// markSignOff marks the sentences after the first short line, past the opening, that holds thanks or the sender's name.
func (t *Turn) markSignOff() {
	const longest = 4
	closes := func(token Token) bool { return token.role == senderName || token.Cue == thanksCue }
	for i := 1; i < len(t.Sentences); i++ {
		before := t.Sentences[i-1]
		endsLine := strings.HasPrefix(before.Passage.Text[before.End:], "\n")
		signs := i > 1 && endsLine && len(before.Tokens) <= longest && slices.ContainsFunc(before.Tokens, closes)
		t.Sentences[i].AfterSignOff = signs || before.AfterSignOff
	}
}

var listMarker = regexp.MustCompile(`^\s*\(?(\d{1,2}|[a-h])[.)]\s`)

// listNumber returns the number of the list entry that holds text[at], counting a as 1. It is 0 outside a numbered list.
func listNumber(text string, at int) int {
	line := text[strings.LastIndexByte(text[:at], '\n')+1:]
	marker := listMarker.FindStringSubmatch(line)
	if marker == nil {
		return 0
	}
	number, err := strconv.Atoi(marker[1])
	if err != nil {
		return int(marker[1][0]-'a') + 1
	}
	return number
}

var exceptions = english.Set("signs of an exception")

// numbers is a set of list numbers.
type numbers uint32

func (n numbers) has(number int) bool { return number > 0 && n>>number&1 != 0 }

// citedNumbers returns the small numbers that may name list entries, before and after any word of exception.
func (c Clause) citedNumbers() (cited, excepted numbers) {
	const longestList = 20
	into := &cited
	for i := c.From; i < c.To; i++ {
		if exceptions[c.Words[i].Text] {
			into = &excepted
		}
		if c.Tokens[i].role != number || c.figureAt(i).kind != quantity {
			continue
		}
		first, last, isRange := strings.Cut(c.Words[i].Text, "-")
		if !isRange {
			last = first
		}
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		for n := from; n > 0 && n <= to && to <= longestList; n++ {
			*into |= 1 << n
		}
	}
	return cited, excepted
}

// Answers reports whether the clause was written directly below a quotation of all or much of an earlier one.
func (g *Gist) Answers(earlier *Gist) bool {
	const shortest = 12
	if g.answers == "" {
		return false
	}
	text := prose.Normalise(earlier.Quote())
	return strings.Contains(g.answers, text) || len(g.answers) >= shortest && strings.Contains(text, g.answers)
}

// compareStructure appends how the two clauses stand in the thread: reply links, readers, quotations and list numbers.
func (g *Gist) compareStructure(x []float32, earlier *Gist) []float32 {
	now, then := g.Turn, earlier.Turn
	distance := now.Index - then.Index
	days := now.Message.Date.Sub(then.Message.Date).Hours() / 24
	n := earlier.Number
	return append(x,
		Flag(distance == 0), Flag(distance == 1), Flag(distance == 2), float32(min(distance, 8))/4, float32(min(max(days, 0), 20))/10,
		Flag(now.Parent == then), Flag(now.Parent != nil && now.Parent.Parent == then), Flag(then.reached(now)), Flag(now.reached(then)),
		Flag(now.Party == then.Party), Flag(now.Message.From == then.Message.From), Flag(now.IsInternal()),
		Flag(g.answers != ""), Flag(g.Answers(earlier)),
		Flag(earlier.ListItem), Flag(n > 0 && g.Number == n), Flag(n > 0 && g.Number > 0 && g.Number != n),
		Flag(g.cited.has(n)), Flag(g.excepted.has(n)), Flag(n > 0 && g.cited != 0 && !g.cited.has(n)),
		Flag(!g.cited.has(n) && now.contents().cited.has(n)),
		Flag(earlier.Index+3 >= len(then.Sentences)), Flag(earlier.IsQuestion()))
}
