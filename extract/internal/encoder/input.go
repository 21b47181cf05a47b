package encoder

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/extract/internal/feature"
	"t2l/internal/lang/prose"
)

// Input is a sentence, and the few words that it may depend on, as the encoder sees them.
// The training script is given these, so it cannot read mail differently from the product.
type Input struct {
	Pieces []int
	// Traits has a set of bits for each piece.
	Traits []uint32
	// starts has the place of each word's first piece, and then that of the closing separator.
	starts []int
}

// The traits tell what a vocabulary in lower case cannot. The last is followed by a bit for each role of a word.
const (
	capitalised uint32 = 1 << iota
	fromOwnTurn
	fromOtherTurn
	firstTurn
	listItem
	amongColleagues
	endOfTurn
	followsOtherSide
	afterSignOff
	firstRole

	traits = 24
)

const (
	// mostPieces is the length of the longest input. Longer sentences are tables and small print.
	mostPieces = 128
	// A sentence is given context, up to mostContext pieces, until it has roomyPieces: the short ones need it most.
	roomyPieces, mostContext = 26, 16
	// tellingWords is the length under which a sentence, such as a greeting, is no use as context.
	tellingWords = 5
)

// NewInput prepares one sentence of a thread. It reports false if the sentence is too long.
func NewInput(s *feature.Sentence) (Input, bool) {
	if len(s.Words) > mostPieces {
		return Input{}, false
	}
	var in, own Input
	own.addWords(s, 0)
	in.add(special(opening), setting(s))
	if context, room := contextOf(s), min(roomyPieces-len(own.Pieces), mostContext); context != nil && room >= tellingWords {
		in.addContext(context, s, room)
	}
	for _, start := range append(own.starts, len(own.Pieces)) {
		in.starts = append(in.starts, len(in.Pieces)+start)
	}
	in.Pieces, in.Traits = append(in.Pieces, own.Pieces...), append(in.Traits, own.Traits...)
	in.add(special(separator), 0)
	return in, len(in.Pieces) <= mostPieces
}

// Span returns the range of pieces that a clause of the sentence covers.
func (in *Input) Span(c feature.Clause) (from, to int) { return in.starts[c.From], in.starts[c.To] }

func (in *Input) add(piece int, traits uint32) {
	in.Pieces, in.Traits = append(in.Pieces, piece), append(in.Traits, traits)
}

func (in *Input) addWords(s *feature.Sentence, common uint32) {
	for i, word := range s.Words[:min(len(s.Words), mostPieces)] {
		first, _ := utf8.DecodeRuneInString(word.Of(s.Text()))
		bits := common | when(unicode.IsUpper(first), capitalised) | firstRole<<s.Tokens[i].Role()
		in.starts = append(in.starts, len(in.Pieces))
		for _, piece := range split(word.Text) {
			in.add(piece, bits)
		}
	}
}

// addContext keeps the start of the context, which shows who is to do what, and its closing mark.
func (in *Input) addContext(context, s *feature.Sentence, room int) {
	source := fromOwnTurn
	if context.Turn != s.Turn {
		source = fromOtherTurn
	}
	var words Input
	words.addWords(context, source)
	for i, piece := range words.Pieces {
		if i < room-1 || i == len(words.Pieces)-1 {
			in.add(piece, words.Traits[i])
		}
	}
	in.add(special(separator), source)
}

// setting returns the traits of a sentence as a whole.
func setting(s *feature.Sentence) uint32 {
	turn := s.Turn
	return when(turn.Index == 0, firstTurn) | when(s.ListItem, listItem) | when(turn.IsInternal(), amongColleagues) |
		when(s.Index >= len(turn.Sentences)-2, endOfTurn) | when(s.AfterSignOff, afterSignOff) |
		when(turn.Parent != nil && turn.Parent.Party != turn.Party, followsOtherSide)
}

// contextOf returns a list item's heading, or the sentence before, or at the start of a passage what it seems to answer.
func contextOf(s *feature.Sentence) *feature.Sentence {
	const reach = 12
	for _, above := range slices.Backward(s.Turn.Sentences[max(0, s.Index-reach):s.Index]) {
		heading := strings.HasSuffix(above.Text(), ":")
		if above.Passage == s.Passage && (heading || len(above.Words) >= tellingWords) && (!s.ListItem || !above.ListItem) {
			return above
		}
	}
	for turn, steps := s.Turn.Parent, 0; turn != nil && steps < reach; turn, steps = turn.Parent, steps+1 {
		if turn.Message.From != s.Turn.Message.From {
			return pointOf(turn, s)
		}
	}
	return nil
}

// pointOf guesses which sentence of a turn a reply is to: one that it quotes, a question, one with figures, or the first.
func pointOf(turn *feature.Turn, reply *feature.Sentence) *feature.Sentence {
	const mostRivals = 60
	var point *feature.Sentence
	highest, quoted := 0, prose.Normalise(reply.Passage.Answers)
	for _, s := range turn.Sentences[:min(len(turn.Sentences), mostRivals)] {
		if len(s.Words) < tellingWords {
			continue
		}
		rank := 1
		if quoted != "" && strings.Contains(quoted, prose.Normalise(s.Text())) {
			rank += 4
		}
		if strings.HasSuffix(s.Text(), "?") {
			rank += 2
		}
		if len(s.Dates) > 0 || strings.ContainsAny(s.Text(), "£$€%") {
			rank++
		}
		if rank > highest {
			point, highest = s, rank
		}
	}
	return point
}

func when(holds bool, trait uint32) uint32 {
	if holds {
		return trait
	}
	return 0
}
