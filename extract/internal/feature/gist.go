package feature

import (
	"slices"
	"strings"
	"time"

	"t2l/extract/internal/lexicon"
	"t2l/extract/internal/nn"
	wording "t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// Gist is what a clause is about, in a form that is quick to compare.
type Gist struct {
	Clause
	// stems has the clause's content words, and around those of the sentences beside it.
	stems, around []stem
	topic         [lexicon.TopicWidth]float32
	// words holds the unit vectors of the first few content words.
	words [][lexicon.TopicWidth]float32
	// accepted has the content words of the proposal that the clause accepts.
	accepted []stem
	// terms holds the clause's days and figures, and nearTerms also those of the sentences beside it.
	terms, nearTerms []term
	// signs are the clause's own, and nearSigns those of the sentences beside it.
	signs, nearSigns signs
	subject          wording.Topic
	verb             string
	// named is what the clause picks out of a list, and excepted what it leaves out, as in "all fine except the date".
	named, excepted selection
}

type stem struct {
	key    uint32
	weight float32
}

type term struct {
	kind  termKind
	value uint32
	// unit is the word that a quantity counts, and label the content word before it, as in "phase 2".
	unit, label uint32
	day         time.Time
	aside       bool
}

type termKind int

const (
	day termKind = iota
	hour
	money
	percentage
	quantity
	termKinds
)

var (
	// contentCues are the cue classes whose words also say what a clause is about.
	contentCues          = []uint32{0, cue("period"), cue("hour"), cue("count"), cue("percent")}
	itCue                = cue("it")
	moneyCue, percentCue = cue("money"), cue("percent")
)

// NewGist sums up a clause.
func NewGist(c Clause) *Gist {
	g := &Gist{Clause: c, stems: c.appendStems(nil), terms: c.appendTerms(nil), signs: c.findSigns(wordings)}
	g.subject, g.verb = wording.TopicOf(c.opening(), nil), wording.Verb(c.opening())
	g.named, g.excepted = c.selections()
	c.AddTopic(g.topic[:])
	nn.Normalise(g.topic[:], 1)
	for _, token := range c.Tokens[c.From:c.To] {
		if token.isContent() && token.Entry != 0 && len(g.words) < mostAligned {
			g.words = append(g.words, [lexicon.TopicWidth]float32{})
			token.Entry.AddTo(g.words[len(g.words)-1][:], 1.0/lexicon.TopicLength)
		}
	}
	for _, s := range c.Turn.Sentences[max(0, c.Index-2):min(c.Index+2, len(c.Turn.Sentences))] {
		if s.Paragraph == c.Paragraph {
			g.around, g.nearTerms = s.Whole().appendStems(g.around), s.Whole().appendTerms(g.nearTerms)
			g.nearSigns |= s.Whole().findSigns(wordings[:nearWordings])
		}
	}
	return g
}

// Accepting returns the gist with what it takes over from a proposal: its subject, and
// any kind of term that the clause does not state itself.
func (g *Gist) Accepting(proposal *Gist) *Gist {
	both := *g
	both.accepted, both.terms, both.nearTerms = proposal.stems, slices.Clone(g.terms), slices.Concat(g.nearTerms, proposal.nearTerms)
	both.subject = g.subject.With(proposal.subject)
	both.nearSigns |= proposal.nearSigns
	for _, theirs := range proposal.terms {
		if !slices.ContainsFunc(g.terms, func(own term) bool { return own.kind == theirs.kind }) {
			both.terms = append(both.terms, theirs)
		}
	}
	return &both
}

func (t Token) isContent() bool {
	return (t.Entry == 0 || t.Entry >= commonest) && (t.role == plain || t.role == properName) && slices.Contains(contentCues, t.Cue)
}

// mostCompared bounds the stems and terms of a clause, which may be a whole pasted table.
const mostCompared = 48

// mostAligned bounds the words that are compared by meaning.
const mostAligned = 8

func (c Clause) appendStems(stems []stem) []stem {
	for i := c.From; i < c.To && len(stems) < mostCompared; i++ {
		if token := c.Tokens[i]; token.isContent() {
			if key := hash(prose.Stem(c.Words[i].Text)); !hasStem(stems, key) {
				stems = append(stems, stem{key, token.Entry.Rarity()})
			}
		}
	}
	return stems
}

func hasStem(stems []stem, key uint32) bool {
	for _, s := range stems {
		if s.key == key {
			return true
		}
	}
	return false
}

func (c Clause) appendTerms(terms []term) []term {
	span := prose.Covering(c.Words[c.From:c.To])
	for _, mention := range c.Dates {
		if span.Overlaps(mention.Span) && len(terms) < mostCompared {
			value := uint32(mention.Day.YearDay())
			if mention.Day.IsZero() {
				value = hash(strings.ToLower(mention.Of(c.Text())))
			}
			terms = append(terms, term{kind: day, value: value, day: mention.Day, aside: mention.Aside})
		}
	}
	for i := c.From; i < c.To && len(terms) < mostCompared; i++ {
		if token := c.Tokens[i]; token.role == number || token.role == plain && token.Cue == countCue {
			terms = append(terms, c.figureAt(i))
		}
	}
	return terms
}

var countCue = cue("count")

func (c Clause) figureAt(i int) term {
	text, before, after := c.Words[i].Text, prose.At(c.Words, i-1), prose.At(c.Words, i+1)
	figure := term{kind: quantity, value: hash(strings.ReplaceAll(text, ",", "")), unit: hash(prose.Stem(after)), aside: before == "not"}
	if i > 0 && c.Tokens[i-1].isContent() && !c.Words[i-1].IsMark() {
		figure.label = hash(prose.Stem(before))
	}
	switch {
	case cues[before] == moneyCue || cues[after] == moneyCue:
		figure.kind = money
	case cues[after] == percentCue:
		figure.kind = percentage
	case strings.Contains(text, ":") || strings.HasSuffix(text, "am") || strings.HasSuffix(text, "pm") || after == "am" || after == "pm":
		figure.kind = hour
	}
	return figure
}

func daysBetween(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

// AddTopic adds to sum the vectors of the clause's content words, the rarer ones with more weight.
func (c Clause) AddTopic(sum []float32) {
	for _, token := range c.Tokens[c.From:c.To] {
		if token.isContent() {
			token.Entry.AddTo(sum, token.Entry.Rarity())
		}
	}
}

// HasSum reports whether the clause names money or a percentage.
func (c Clause) HasSum() bool {
	return slices.ContainsFunc(c.Tokens[c.From:c.To], func(t Token) bool { return t.Cue == moneyCue || t.Cue == percentCue })
}

// AppendTerms appends whether the clause has a day, an hour, a sum, a percentage and a quantity.
func (g *Gist) AppendTerms(x []float32) []float32 {
	var has [termKinds]float32
	for _, t := range g.terms {
		has[t.kind] = max(has[t.kind], Flag(!t.aside))
	}
	return append(x, has[:]...)
}

func dot(a, b *[lexicon.TopicWidth]float32) float32 {
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// Flag is 1 for true and 0 for false.
func Flag(b bool) float32 { return float32(truth(b)) }
