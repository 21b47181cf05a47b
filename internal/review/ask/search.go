package ask

import (
	"cmp"
	"slices"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
)

// hit is a quotation that bears on a question.
type hit struct {
	quotation
	score     float64
	unmatched []string
}

// How strongly a term is present in a quotation, by where it stands.
const (
	inOwnWords  = 1.0
	inStory     = 0.9
	inSubject   = 0.65
	inParagraph = 0.55
	inThread    = 0.25
	// asSynonym scales any of those.
	asSynonym = 0.8
)

const (
	// leastCoverage is the share of a question that a quotation must meet.
	leastCoverage   = 0.42
	passageCoverage = 0.75
	// nearBest is the share of the best score that another hit needs to be shown beside it.
	nearBest = 0.8
	// rivalThread is the share that a hit from another thread needs.
	rivalThread = 0.93
	mostShown   = 4
	// mostListed is the limit for a question that names only people, which all their rows answer equally.
	mostListed = 12
)

// search returns the hits, the best first.
func search(q Question, mail []commitments.Thread) []hit {
	var hits []hit
	for _, t := range mail {
		hits = append(hits, newInquiry(q, read(t)).hits()...)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), b.row.Written.Compare(a.row.Written)) })
	return hits
}

// best keeps the hits that come near the first, one for each story, and a passage only if no row is as good.
func best(hits []hit) []hit {
	var kept []hit
	for _, h := range hits {
		if h.score < nearBest*hits[0].score || len(kept) >= mostShown && h.score < hits[0].score || len(kept) == mostListed {
			break
		}
		if h.thread != hits[0].thread && h.score < rivalThread*hits[0].score {
			continue
		}
		if !slices.ContainsFunc(kept, func(better hit) bool { return better.displaces(h) }) {
			kept = append(kept, h)
		}
	}
	return kept
}

// bestOfEach lets no words that are without prejudice crowd out the open ones, which are what is owed.
func bestOfEach(hits []hit) []hit {
	kept := best(hits)
	if len(kept) == 0 || !kept[0].isReserved() {
		return kept
	}
	open := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.isReserved() || h.score < nearBest*hits[0].score })
	return append(best(open), slices.DeleteFunc(kept, func(h hit) bool { return !h.isReserved() })...)
}

func (h hit) isReserved() bool { return evidence.IsWithoutPrejudice(h.thread.Marking) }

func (h hit) stands() bool { return h.passage == nil && h.thread.latest(h.row).Ticked }

func (h hit) displaces(worse hit) bool {
	if h.isOnlyAttached() && worse.isOnlyAttached() {
		return worse.score < rivalThread*h.score
	}
	if h.passage != nil || worse.passage != nil {
		return h.passage == nil
	}
	return h.thread == worse.thread && h.thread.latest(h.row).ID == worse.thread.latest(worse.row).ID
}

// inquiry is a question as it applies to one thread, where some of its words are people's names.
type inquiry struct {
	Question
	*readThread
	people, topics []term
	unmatched      []string
}

func newInquiry(q Question, t *readThread) inquiry {
	in := inquiry{Question: q, readThread: t}
	for _, term := range q.terms {
		isName := slices.ContainsFunc(t.people, func(person thread.Address) bool { return names(term.word, person) })
		if isName && (term.proper || term.acts || !t.isTopic(term)) {
			in.people = append(in.people, term)
			continue
		}
		in.topics = append(in.topics, term)
		if !term.isCommon() && presence(term, t.anywhere) == 0 {
			in.unmatched = append(in.unmatched, term.written)
		}
	}
	return in
}

// isTopic tells the castings that are ordered from Castings Ltd.
func (r *readThread) isTopic(t term) bool {
	return r.subject[t.stem] || slices.ContainsFunc(r.quotations, func(q quotation) bool { return q.passage == nil && q.own[t.stem] && !names(t.word, q.author) })
}

func (in inquiry) hits() []hit {
	fit := in.fit()
	var hits []hit
	for _, q := range in.quotations {
		coverage := in.coverage(q)
		// Mail has many sentences, and some will share a word or two with any question.
		if coverage < leastCoverage || q.passage != nil && (coverage < passageCoverage || len(in.unmatched) > 0 || in.byKind(q) < 1) {
			continue
		}
		if score := fit * coverage * in.bySpeaker(q) * in.byKind(q) * in.byStatus(q); score > 0 {
			hits = append(hits, hit{q, score, in.unmatched})
		}
	}
	return hits
}

// fit says how likely the thread is to be the one that is meant. It is not if it lacks a name that
// the question gives, half of a compound, or most of what is particular in the question.
func (in inquiry) fit() float64 {
	fit, balance := 1.0, len(in.people)
	isParticular := func(t term) bool { return !t.isCommon() && !t.proper }
	for i, t := range in.topics {
		held := presence(t, in.anywhere) > 0
		switch {
		case t.proper && !in.spells(t.word):
			return 0
		case t.isCommon():
		case t.follows && i > 0 && isParticular(t) && isParticular(in.topics[i-1]) && held != (presence(in.topics[i-1], in.anywhere) > 0) && balance < 2:
			return 0
		case held:
			balance++
		default:
			// A longer word is a rarer one, and so more of a loss.
			fit, balance = fit*min(0.8, 4/float64(len(t.word))), balance-1
		}
	}
	// To share only the verb of "Who is booking the flights?" is to be about something else.
	sharesThing := slices.ContainsFunc(in.topics, func(t term) bool { return t.thing && !t.isCommon() && presence(t, in.anywhere) > 0 })
	return either(balance < 0 || balance == 0 && fit < 1 && !sharesThing, 0, fit)
}

// coverage returns the weighted share of the topics that a quotation meets, or 0 if it has nothing particular in common with them.
func (in inquiry) coverage(q quotation) float64 {
	if len(in.topics) == 0 {
		return either(q.passage == nil, 1, 0)
	}
	var met, all float64
	// A quotation that holds none of the words can still answer, if all that is particular stands around it and it is of the kind wanted.
	implied := in.wants != wantsAnything && in.wants != wantsPerson && q.passage == nil && in.byKind(q) == 1
	var direct, particular, asksParticular bool
	for _, t := range in.topics {
		spoken := max(inOwnWords*presence(t, q.own), inStory*presence(t, q.linked))
		if t.isSum && cue.HasSum(cue.Figures(q.words, nil)) {
			spoken = max(spoken, inStory)
		}
		level := max(spoken, inSubject*presence(t, in.subject), inParagraph*max(presence(t, q.near), presence(t, q.section)), inThread*presence(t, in.anywhere))
		weight := either(t.isCommon(), 0.5, 1)
		met, all = met+weight*level, all+weight
		direct = direct || spoken > 0
		if !t.isCommon() {
			implied = implied && level > inThread
			asksParticular, particular = true, particular || level > inThread || level > 0 && len(in.unmatched) == 0
		}
	}
	if touches := direct || implied && asksParticular; !touches || asksParticular && !particular {
		return 0
	}
	// A name that is met shows that this is the right thread.
	return (met + 0.5*float64(len(in.people))) / (all + 0.5*float64(len(in.people)))
}

func presence(t term, stems prose.Set) float64 {
	if stems[t.stem] {
		return 1
	}
	return either(slices.ContainsFunc(synonyms[t.stem], func(stem string) bool { return stems[stem] }), asSynonym, 0)
}

// bySpeaker prefers the words of whoever is asked about, and then words about them.
func (in inquiry) bySpeaker(q quotation) float64 {
	author := q.author
	if q.passage == nil {
		author = in.turns[in.latest(q.row).Place.Turn].From
	}
	// Without a topic, the speaker is all that is asked about.
	other := either(len(in.topics) == 0, 0, 0.6)
	factor := either(in.byMe && len(in.Me) > 0 && !in.isMine(author) || in.byMe && len(in.terms) == 0 && len(in.Me) == 0, other, 1)
	speakers := slices.DeleteFunc(slices.Clone(in.people), func(t term) bool { return !t.acts })
	switch {
	case len(in.people) == 0:
	case slices.ContainsFunc(speakers, func(t term) bool { return names(t.word, author) }):
	case len(speakers) > 0:
		factor *= either(slices.ContainsFunc(speakers, func(t term) bool { return q.own[t.stem] && q.row.Status == candidate.SecondHand }), 0.9, other)
	case !slices.ContainsFunc(in.people, func(t term) bool { return names(t.word, author) }):
		factor *= 0.9
	}
	return factor
}

var pricing = english.Phrases("pricing")

var hours = english.Phrases("hours")

var periods = english.Phrases("loose times")

// byKind prefers words that hold a time, a sum or a number, if that is what is asked for.
func (in inquiry) byKind(q quotation) float64 {
	const lacking = 0.55
	switch in.wants {
	case wantsTime:
		return either(len(dates.FindIn(q.words, dates.Setting{})) > 0 || hours.In(q.words) || periods.In(q.words) || slices.ContainsFunc(q.words, isCalendarWord), 1, 0.7)
	case wantsHour:
		return either(hours.In(q.words), 1, lacking)
	case wantsSum:
		return either(cue.HasSum(cue.Figures(q.words, nil)), 1, either(pricing.In(q.words), 0.7, 0))
	case wantsNumber:
		return either(len(cue.Figures(q.words, nil)) > 0, 1, lacking)
	case wantsChange:
		return either(q.row.Status == candidate.Superseded, 1, either(len(in.topics) == 0, 0, 0.75))
	default:
		return 1
	}
}

func isCalendarWord(word prose.Word) bool { return calendar[word.Text] }

// byStatus prefers what stands to what was only hoped for, asked for or remarked.
func (in inquiry) byStatus(q quotation) float64 {
	if q.isOnlyAttached() {
		return 0.85
	}
	if q.passage != nil {
		return 0.65
	}
	switch row := in.latest(q.row); {
	case row.Ticked && in.agreed && row.Accepts == "":
		return 0.88
	case row.Ticked, row.SetAside != "":
		return 1
	case row.Status == candidate.Firm, row.Status == candidate.Superseded:
		return 0.95
	case row.Status == candidate.Proposed:
		return 0.72
	}
	return 0.85
}

func either(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}
