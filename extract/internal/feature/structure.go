package feature

import (
	"slices"
	"strings"

	wording "t2l/internal/lang/cue"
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

// setting tells a sentence that opens a reply from others, and whether the message before asked or quoted anything.
func (s *Sentence) setting() uint32 {
	if s.Turn.Parent == nil {
		return 0
	}
	opens := s.Index <= 1 || s.answers != ""
	return uint32(1 + truth(opens) + 2*truth(s.Turn.Parent.asks))
}

// selection is list entries, by number or by their words.
type selection struct {
	numbers []int
	stems   []stem
}

func (s selection) has(number int) bool { return slices.Contains(s.numbers, number) }

// selections splits a clause at any word of exception.
func (c Clause) selections() (named, excepted selection) {
	rest, exception := wording.SplitException(c.opening())
	named.numbers, excepted.numbers = wording.ItemNumbers(rest), wording.ItemNumbers(exception)
	if len(exception) > 0 {
		from := slices.Index(c.Words, exception[0])
		excepted.stems = Clause{c.Sentence, from, from + len(exception)}.appendStems(nil)
	}
	return named, excepted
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
		Flag(g.named.has(n)), Flag(g.excepted.has(n)), Flag(n > 0 && g.named.numbers != nil && !g.named.has(n)),
		Flag(!g.named.has(n) && now.contents().numbers[n]), shared(g.excepted.stems, earlier.stems), Flag(g.excepted.stems != nil),
		Flag(earlier.Index+3 >= len(then.Sentences)), Flag(earlier.IsQuestion()))
}
