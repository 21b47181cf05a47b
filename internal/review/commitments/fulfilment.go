package commitments

import (
	"slices"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// report is a sentence that says that something has happened.
type report struct {
	Words
	turn  int
	from  thread.Address
	topic cue.Topic
	// performed is news from whoever acted, and received from whoever gained. Both may be set.
	performed, received bool
}

var (
	performances = english.Phrases("performances")
	receipts     = english.Phrases("receipts")
	unfinished   = english.Phrases("unfinished")
)

func (r *reader) findReports() []report {
	var reports []report
	for i, m := range r.turns {
		if i == 0 || m.Hearsay() || m.Automatic || r.isLookAlike(m.From) {
			continue
		}
		for _, passage := range m.Own {
			for _, span := range prose.Sentences(passage.Text) {
				sentence := span.Of(passage.Text)
				words := prose.Words(sentence)
				found := report{turn: i, from: m.From, performed: performances.In(words), received: receipts.In(words)}
				if !found.performed && !found.received || isInDoubt(words) {
					continue
				}
				found.Words = Words{Quote: prose.Collapse(sentence), MessageID: m.ID, From: m.From.String(), Written: m.Date}
				found.topic = r.newsTopic(words)
				reports = append(reports, found)
			}
		}
	}
	return reports
}

func isInDoubt(words []prose.Word) bool {
	return unfinished.In(words) || cue.Negation(words) != nil || cue.Question(words) != nil || cue.Hedge(words) != nil || cue.Hearsay(words) != nil
}

// fulfilment returns the later words that best suggest that a row has been carried out, or nil.
func (r *reader) fulfilment(row verify.Row, d debt) *Words {
	topic := r.topic(row)
	var best *Words
	most := 0
	for _, later := range r.reports {
		byDebtor := r.sideOf(later.from) == r.sideOf(d.people[0])
		if later.turn <= row.Place.Turn || d.known && (byDebtor && !later.performed || !byDebtor && !later.received) {
			continue
		}
		if shared := topic.Shared(later.topic); shared > most && concerns(later.topic, topic) && !r.fitsBetter(later, shared) {
			best, most = &later.Words, shared
		}
	}
	return best
}

func (r *reader) topic(row verify.Row) cue.Topic {
	return cue.TopicOf(prose.Words(row.Quote+" "+r.byID[row.Accepts].Quote), r.names)
}

// newsTopic stops at a "for" that follows a thing: to send the invoice for the pumps is not to send the pumps.
func (r *reader) newsTopic(words []prose.Word) cue.Topic {
	if end := slices.IndexFunc(words, func(word prose.Word) bool { return word.Text == "for" }); end > 0 {
		if head := cue.TopicOf(words[:end], r.names); len(head.Things) > 0 || slices.Contains(head.Deeds, "invoice") {
			return head
		}
	}
	return cue.TopicOf(words, r.names)
}

var sums = english.Set("money stems")

// concerns requires a thing in common, and no other deed. "The pumps have arrived" does not report paying for them.
func concerns(news, promise cue.Topic) bool {
	if len(news.Things) == 0 || len(promise.Things) == 0 || !news.Touches(promise) {
		return false
	}
	if slices.Contains(promise.Deeds, "pay") {
		return slices.Contains(news.Deeds, "pay") || slices.ContainsFunc(news.Things, func(thing string) bool { return sums[thing] })
	}
	return len(news.Deeds) == 0 || len(promise.Deeds) == 0 ||
		slices.ContainsFunc(news.Deeds, func(deed string) bool { return slices.Contains(promise.Deeds, deed) })
}

// fitsBetter reports that the news has more in common with some other promise.
func (r *reader) fitsBetter(news report, shared int) bool {
	return slices.ContainsFunc(r.Rows, func(other verify.Row) bool {
		_, done := r.Done[other.ID]
		return (other.Ticked || done) && other.Place.Turn < news.turn && r.topic(other).Shared(news.topic) > shared
	})
}
