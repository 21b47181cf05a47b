package verify

import (
	"strings"

	"t2l/internal/lang/cue"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// otherCopy is how another copy of a message reads.
type otherCopy struct {
	// own and quoted hold the wording of each sentence that it has.
	own, quoted map[string]bool
	// added is a sentence of its own that the kept copy lacks, and weighty one that could bear on any promise.
	added, weighty string
}

// differenceInCopies says how another copy of the message tells against these words, or is "".
func (e excerpt) differenceInCopies() string {
	if len(e.turn.OtherCopies) == 0 || e.order >= len(e.turn.Own) { // Past Own lie an attachment's words.
		return ""
	}
	for _, other := range e.turn.copies.get(e.turn.readCopies) {
		for _, sentence := range e.touched() {
			// A copy is read apart from its thread, so an answer typed into a quotation may show there as quoted.
			if key := wording(sentence); !other.own[key] && (!other.quoted[key] || e.answers == "") {
				if other.added == "" {
					return "lacks these words"
				}
				return "reads " + other.added
			}
		}
		if other.weighty != "" {
			return "reads " + other.weighty
		}
	}
	return ""
}

func (t *turn) readCopies() (copies []otherCopy) {
	kept := wordings(t.Message)
	for i := range t.OtherCopies {
		m := &t.OtherCopies[i]
		other := otherCopy{own: wordings(m), quoted: map[string]bool{}}
		for _, sentence := range sentencesOf(m) {
			if kept[wording(sentence)] {
				continue
			}
			if other.added == "" {
				other.added = sentence.cited()
			}
			words := sentence.words()
			if other.weighty == "" && (cue.Disclaimer(words) != nil || cue.Change(words) != nil || cue.Hedge(words) != nil || cue.HasSum(cue.Figures(words, nil))) {
				other.weighty = sentence.cited()
			}
		}
		for j := range m.History {
			for key := range wordings(&m.History[j]) {
				other.quoted[key] = true
			}
		}
		copies = append(copies, other)
	}
	return copies
}

func sentencesOf(m *thread.Message) (sentences []excerpt) {
	for _, own := range m.Own {
		sentences = append(sentences, excerpt{&passage{text: own.Text}, prose.Span{End: len(own.Text)}}.touched()...)
	}
	return sentences
}

func wordings(m *thread.Message) map[string]bool {
	all := map[string]bool{}
	for _, sentence := range sentencesOf(m) {
		all[wording(sentence)] = true
	}
	return all
}

var emphasis = strings.NewReplacer("*", "", "_", "")

// wording is a sentence without what gateways and lists change: links, marks of emphasis, and where lines break.
func wording(sentence excerpt) string {
	var kept strings.Builder
	for word := range strings.FieldsSeq(prose.Normalise(sentence.Of(sentence.text))) {
		if !strings.Contains(word, "://") {
			kept.WriteString(emphasis.Replace(strings.TrimRight(word, ".")))
		}
	}
	return kept.String()
}
