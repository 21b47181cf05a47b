package feature

import (
	wording "t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
)

// Compare appends measures of how g bears on an earlier clause.
func (g *Gist) Compare(x []float32, earlier *Gist) []float32 {
	x = g.compareWords(x, earlier)
	x = g.compareTerms(x, earlier)
	x = g.compareStructure(x, earlier)
	x = g.compareSubjects(x, earlier)
	x = (g.nearSigns &^ g.signs).appendTo(g.AppendSigns(x), nearWordings)
	return append(earlier.AppendSigns(x), Flag(g.Tokens[g.From].Cue == itCue))
}

func (g *Gist) compareSubjects(x []float32, earlier *Gist) []float32 {
	now, then := g.subject, earlier.subject
	return append(x, Flag(now.Matches(then)), Flag(now.Touches(then)), Flag(now.Contrasts(then)), Flag(now.Apart(then)), Flag(now.OtherDeeds(then)),
		Flag(now.DiffersByLabel(then)), Flag(now.SharesLabel(then)), Flag(now.Reports(then)), Flag(now.IsEmpty()), Flag(then.IsEmpty()),
		Flag(g.verb != "" && g.verb == earlier.verb))
}

// Likeness is the weight of the content words that two clauses share.
func (g *Gist) Likeness(other *Gist) float32 {
	return max(shared(g.stems, other.stems), shared(g.stems, other.accepted), shared(g.accepted, other.stems))
}

func (g *Gist) compareWords(x []float32, earlier *Gist) []float32 {
	common, own, theirs := shared(g.stems, earlier.stems), total(g.stems), total(earlier.stems)
	now, then := g.Turn.contents(), earlier.Turn.contents()
	closest, forwards, backwards := g.align(earlier)
	return append(x, common, 2*common/own, 2*common/theirs, 2*dot(&g.topic, &earlier.topic),
		shared(earlier.stems, g.around)-common, shared(g.stems, earlier.around)-common, shared(g.around, earlier.around)/2,
		shared(g.stems, earlier.accepted), shared(g.accepted, earlier.stems), shared(g.accepted, earlier.accepted),
		shared(g.around, earlier.accepted)/2, 2*closest, 2*forwards, 2*backwards, min(own, 6)/3, min(theirs, 6)/3,
		2*then.share(g.stems), 2*now.share(earlier.stems), shared(g.stems, now.subject), shared(earlier.stems, now.subject))
}

// align matches each content word with the nearest in meaning of the other clause. It returns the likeness
// of the closest two different words, and the mean likeness of each clause's matches.
func (g *Gist) align(other *Gist) (closest, forwards, backwards float32) {
	const same = 0.97
	var own, theirs [mostAligned]float32
	for i := range g.words {
		for j := range other.words {
			cosine := dot(&g.words[i], &other.words[j])
			own[i], theirs[j] = max(own[i], cosine), max(theirs[j], cosine)
			if cosine < same {
				closest = max(closest, cosine)
			}
		}
	}
	for i := range mostAligned {
		forwards += own[i] / float32(max(len(g.words), 1))
		backwards += theirs[i] / float32(max(len(other.words), 1))
	}
	return closest, forwards, backwards
}

func (g *Gist) compareTerms(x []float32, earlier *Gist) []float32 {
	var had, has, kept [termKinds]bool
	var ruledOut, recalled, mentioned, recounted, relabelled, overdue bool
	var moved int
	for _, now := range g.terms {
		has[now.kind] = has[now.kind] || !now.aside
	}
	for _, then := range earlier.terms {
		if then.aside {
			continue
		}
		had[then.kind] = true
		mentioned = mentioned || g.Turn.contents().values[then.value]
		overdue = overdue || !then.day.IsZero() && daysBetween(then.day, g.Turn.Message.Date) > 0
		for _, now := range g.terms {
			kept[then.kind] = kept[then.kind] || now.value == then.value && !now.aside
			if then.kind == quantity && now.kind == quantity && now.value != then.value {
				recounted, relabelled = recounted || now.unit == then.unit, relabelled || now.label == then.label && now.label != 0
			}
			if moved == 0 && !now.aside && !now.day.IsZero() && !then.day.IsZero() {
				moved = daysBetween(then.day, now.day)
			}
		}
		for _, near := range g.nearTerms {
			if near.value == then.value {
				ruledOut, recalled = ruledOut || near.aside, true
			}
		}
	}
	var altered float32
	for kind := range termKinds {
		differs := Flag(had[kind] && has[kind] && !kept[kind])
		x = append(x, Flag(kept[kind]), differs, Flag(had[kind] && !has[kind]), Flag(has[kind] && !had[kind]))
		altered += differs
	}
	return append(x, Flag(ruledOut), Flag(recalled), Flag(mentioned), Flag(recounted), Flag(relabelled), Flag(overdue), Flag(altered > 1),
		Flag(moved < 0), float32(min(max(moved, -moved), 60))/30, Flag(len(g.terms) == 0), Flag(len(earlier.terms) == 0))
}

// contents is what a whole message mentions.
type contents struct {
	stems, values map[uint32]bool
	numbers       map[int]bool
	subject       []stem
}

func (t *Turn) contents() *contents {
	if t.summary != nil {
		return t.summary
	}
	c := &contents{stems: map[uint32]bool{}, values: map[uint32]bool{}, numbers: map[int]bool{}}
	for _, s := range t.Sentences {
		for _, stem := range s.Whole().appendStems(nil) {
			c.stems[stem.key] = true
		}
		for _, term := range s.Whole().appendTerms(nil) {
			c.values[term.value] = true
		}
		for _, number := range wording.ItemNumbers(s.Whole().opening()) {
			c.numbers[number] = true
		}
	}
	for _, word := range prose.Words(t.Message.Subject) {
		if len(c.subject) < mostCompared {
			c.subject = append(c.subject, stem{key: hash(prose.Stem(word.Text))})
		}
	}
	t.summary = c
	return c
}

// share returns how much of the weight of some stems the message has.
func (c *contents) share(stems []stem) float32 {
	var weight float32
	for _, s := range stems {
		weight += s.weight * Flag(c.stems[s.key])
	}
	return weight / total(stems)
}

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
