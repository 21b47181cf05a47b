package feature

import (
	"math"
	"slices"
	"strings"

	"t2l/extract/internal/lexicon"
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
	// signs and nearSigns tell which of linkCues the clause and its surroundings have.
	signs, nearSigns uint32
}

type stem struct {
	key    uint32
	weight float32
}

type term struct {
	kind  termKind
	value uint32
	// unit is the word that a quantity counts.
	unit  uint32
	aside bool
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
	linkCues = []uint32{cue("change"), cue("drop"), cue("sorry"), cue("same"), cue("not"), cue("agree"), cue("yes"), cue("it")}
	// contentCues are the cue classes whose words also say what a clause is about.
	contentCues          = []uint32{0, cue("period"), cue("hour"), cue("count"), cue("percent")}
	itCue                = cue("it")
	negation             = uint32(1) << slices.Index(linkCues, cue("not"))
	moneyCue, percentCue = cue("money"), cue("percent")
)

// NewGist sums up a clause.
func NewGist(c Clause) *Gist {
	g := &Gist{Clause: c, stems: c.appendStems(nil), terms: c.appendTerms(nil), signs: c.findSigns()}
	for _, token := range c.Tokens[c.From:c.To] {
		if token.isContent() {
			token.Entry.AddTo(g.topic[:], token.Entry.Rarity())
			if token.Entry != 0 && len(g.words) < mostAligned {
				g.words = append(g.words, [lexicon.TopicWidth]float32{})
				token.Entry.AddTo(g.words[len(g.words)-1][:], 1.0/lexicon.TopicLength)
			}
		}
	}
	length := float32(math.Sqrt(float64(dot(&g.topic, &g.topic)))) + 1e-6
	for i := range g.topic {
		g.topic[i] /= length
	}
	for _, s := range c.Turn.Sentences[max(0, c.Index-2):min(c.Index+2, len(c.Turn.Sentences))] {
		if s.Paragraph == c.Paragraph {
			g.around, g.nearTerms = s.Whole().appendStems(g.around), s.Whole().appendTerms(g.nearTerms)
			g.nearSigns |= s.Whole().findSigns()
		}
	}
	return g
}

// Accepting returns the gist with what it takes over from a proposal: its subject, and
// any kind of term that the clause does not state itself.
func (g *Gist) Accepting(proposal *Gist) *Gist {
	both := *g
	both.accepted, both.terms = proposal.stems, slices.Clone(g.terms)
	for _, theirs := range proposal.terms {
		if !slices.ContainsFunc(g.terms, func(own term) bool { return own.kind == theirs.kind }) {
			both.terms = append(both.terms, theirs)
		}
	}
	return &both
}

// kinship returns how close in meaning the closest two different words of two clauses are.
func (g *Gist) kinship(other *Gist) float32 {
	var closest float32
	for i := range g.words {
		for j := range other.words {
			if cosine := dot(&g.words[i], &other.words[j]); cosine < 0.97 {
				closest = max(closest, cosine)
			}
		}
	}
	return closest
}

func (t Token) isContent() bool {
	return (t.Entry == 0 || t.Entry >= commonest) && (t.role == plain || t.role == properName) && slices.Contains(contentCues, t.Cue)
}

// mostCompared bounds the stems and terms of a clause, which may be a whole pasted table.
const mostCompared = 48

// mostAligned bounds the words that are compared by meaning.
const mostAligned = 6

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

func (c Clause) findSigns() uint32 {
	var signs uint32
	for _, token := range c.Tokens[c.From:c.To] {
		if i := slices.Index(linkCues, token.Cue); i >= 0 {
			signs |= 1 << i
		}
	}
	return signs
}

func (c Clause) appendTerms(terms []term) []term {
	span := prose.Covering(c.Words[c.From:c.To])
	for _, mention := range c.Dates {
		if span.Overlaps(mention.Span) && len(terms) < mostCompared {
			value := uint32(mention.Day.YearDay())
			if mention.Day.IsZero() {
				value = hash(strings.ToLower(mention.Of(c.Text())))
			}
			terms = append(terms, term{kind: day, value: value, aside: mention.Aside})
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

func dot(a, b *[lexicon.TopicWidth]float32) float32 {
	var sum float32
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// Likeness is the weight of the content words that two clauses share.
func (g *Gist) Likeness(other *Gist) float32 { return shared(g.stems, other.stems) }

func shared(a, b []stem) float32 {
	var weight float32
	for _, s := range a {
		if hasStem(b, s.key) {
			weight += s.weight
		}
	}
	return min(weight, 3)
}

func total(stems []stem) float32 {
	weight := float32(0.3)
	for _, s := range stems {
		weight += s.weight
	}
	return weight
}

// Compare appends measures of how g bears on an earlier clause.
func (g *Gist) Compare(x []float32, earlier *Gist) []float32 {
	common, distance := g.Likeness(earlier), g.Turn.Index-earlier.Turn.Index
	x = append(x, common, 2*common/total(g.stems), 2*common/total(earlier.stems), 2*dot(&g.topic, &earlier.topic),
		shared(earlier.stems, g.around)-common, shared(g.stems, earlier.around)-common, shared(g.around, earlier.around)/2,
		shared(g.stems, earlier.accepted), shared(g.accepted, earlier.stems), shared(g.accepted, earlier.accepted),
		shared(g.around, earlier.accepted)/2, 2*g.kinship(earlier), Flag(g.Tokens[g.From].Cue == itCue), Flag(len(g.terms) == 0),
		Flag(len(earlier.terms) == 0), Flag(earlier.signs&negation != 0),
		min(total(g.stems), 6)/3, min(total(earlier.stems), 6)/3,
		Flag(distance == 1), Flag(distance == 2), float32(min(distance, 8))/4,
		Flag(g.Turn.Party == earlier.Turn.Party), Flag(g.Turn.Message.From == earlier.Turn.Message.From))
	for i := range linkCues {
		x = append(x, float32(g.signs>>i&1), float32((g.nearSigns&^g.signs)>>i&1))
	}
	return g.compareTerms(x, earlier)
}

func (g *Gist) compareTerms(x []float32, earlier *Gist) []float32 {
	var had, has, kept [termKinds]bool
	var ruledOut, recalled, recounted bool
	for _, now := range g.terms {
		has[now.kind] = has[now.kind] || !now.aside
	}
	for _, then := range earlier.terms {
		if then.aside {
			continue
		}
		had[then.kind] = true
		for _, now := range g.terms {
			kept[then.kind] = kept[then.kind] || now.value == then.value && !now.aside
			recounted = recounted || then.kind == quantity && now.unit == then.unit && now.value != then.value
		}
		for _, near := range g.nearTerms {
			if near.value == then.value {
				ruledOut, recalled = ruledOut || near.aside, true
			}
		}
	}
	for kind := range termKinds {
		x = append(x, Flag(kept[kind]), Flag(had[kind] && has[kind] && !kept[kind]), Flag(had[kind] != has[kind]))
	}
	return append(x, Flag(ruledOut), Flag(recalled), Flag(recounted))
}

// Flag is 1 for true and 0 for false.
func Flag(b bool) float32 { return float32(truth(b)) }
