package corpus

import (
	"fmt"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/prose"
)

// Ratio counts successes among tries.
type Ratio struct{ Right, Of int }

func (r *Ratio) count(right bool) {
	r.Of++
	if right {
		r.Right++
	}
}

// Value is the share of successes, or 0 without any tries.
func (r Ratio) Value() float64 { return float64(r.Right) / float64(max(r.Of, 1)) }

// Score measures an engine's candidates against labels, before any verification.
// A candidate counts as ticked if it is firm and has no doubt.
type Score struct {
	Precision, Recall, Found, Status, Changes, Acceptances Ratio
	// Mistakes describes each wrong tick, missed tick and missed change.
	Mistakes []string
}

func (s *Score) String() string {
	return fmt.Sprintf("precision %.3f  recall %.3f  found %.3f  status %.3f  changes %.3f  acceptances %.3f  (%d firm)",
		s.Precision.Value(), s.Recall.Value(), s.Found.Value(), s.Status.Value(), s.Changes.Value(), s.Acceptances.Value(), s.Recall.Of)
}

func ticked(c candidate.Candidate) bool { return c.Status == candidate.Firm && c.Doubt == "" }

// Add scores one thread's candidates.
func (s *Score) Add(t *Thread, candidates []candidate.Candidate) {
	hits := map[string][]candidate.Candidate{}
	for _, c := range candidates {
		var under []candidate.Status
		right := true
		for _, item := range t.Items {
			if item.Status != Withdrawal && t.covers(c.MessageID, c.Quote, &item) {
				hits[item.ID], hits[item.Repeats] = append(hits[item.ID], c), append(hits[item.Repeats], c)
				under, right = append(under, item.Status), right && item.allows(candidate.Firm)
			}
		}
		if ticked(c) {
			s.tally(&s.Precision, right && len(under) > 0, fmt.Sprintf("%s: ticked %v: %s", t.ID, under, c.Quote))
		}
	}
	for i := range t.Items {
		if item := &t.Items[i]; item.Repeats == "" && item.Status != Withdrawal {
			s.addItem(t, item, hits[item.ID], candidates)
		}
	}
}

func (s *Score) tally(r *Ratio, right bool, mistake string) {
	if r.count(right); !right {
		s.Mistakes = append(s.Mistakes, mistake)
	}
}

func (s *Score) addItem(t *Thread, item *Item, hits, all []candidate.Candidate) {
	pointsAt := func(id, want string) bool {
		return slices.ContainsFunc(all, func(c candidate.Candidate) bool { return c.ID == id && t.covers(c.MessageID, c.Quote, t.Item(want)) })
	}
	if isTicked := slices.ContainsFunc(hits, ticked); item.Status == candidate.Firm && (isTicked || item.Also == nil) {
		s.tally(&s.Recall, isTicked, t.ID+": not ticked: "+t.quote(item))
	}
	if len(hits) > 0 || !item.allows(None) {
		s.Found.count(len(hits) > 0)
	}
	if len(hits) == 0 && item.Status != candidate.Superseded {
		return
	}
	if len(hits) > 0 {
		s.Status.count(slices.ContainsFunc(hits, func(c candidate.Candidate) bool { return item.allows(c.Status) }))
	}
	if item.Accepts != "" {
		s.Acceptances.count(slices.ContainsFunc(hits, func(c candidate.Candidate) bool { return pointsAt(c.Accepts, item.Accepts) }))
	}
	if change := item.ReplacedBy + item.Withdrawn; item.Status == candidate.Superseded && item.Also == nil && t.Item(change) != nil {
		s.tally(&s.Changes, slices.ContainsFunc(hits, func(c candidate.Candidate) bool {
			return pointsAt(c.ReplacedBy, change) || c.Withdrawn != nil && t.covers(c.Withdrawn.MessageID, c.Withdrawn.Quote, t.Item(change))
		}), t.ID+": change missed: "+t.quote(item)+" -> "+t.quote(t.Item(change)))
	}
}

func (i *Item) allows(status candidate.Status) bool {
	return i.Status == status || slices.Contains(i.Also, status)
}

func (t *Thread) quote(item *Item) string {
	return prose.Collapse(item.Of(t.Messages[item.Message].OwnText()))
}

// covers reports whether a quote holds an item, or is a good part of it.
func (t *Thread) covers(messageID, quote string, item *Item) bool {
	if t.Messages[item.Message].ID != messageID {
		return false
	}
	core := func(text string) string { return text[len(text)/10 : len(text)-(len(text)+9)/10] }
	want := t.quote(item)
	return strings.Contains(quote, core(want)) || strings.Contains(want, core(quote)) && 10*len(quote) >= 3*len(want)
}
