package letter

import (
	"cmp"
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
)

// provenance is the note's last line. Neither a call nor a chaser belongs to the thread.
func (o *outline) provenance() string {
	if o.chases || len(o.brief.Noted()) > 0 {
		return "Prepared with t2l from the sender’s own records."
	}
	return "Prepared with t2l from the messages of this thread."
}

// coveringNote keeps each paragraph on one line, so that a phone can wrap it to its own width.
// Package mailbox knows a sent note by its first and last sentences, so those may not change.
func coveringNote(o *outline) string {
	kind := "letter"
	if o.Memo {
		// The note is an email, even where it carries a memo.
		kind = "memo"
		email := *o
		email.Memo = false
		email.chooseVoices()
		o = &email
	}
	opening := "I attach a " + kind + " that records the following from our emails:"
	if len(o.items) == 0 {
		opening = "I attach a " + kind + " about our emails. " + nothingAgreed
	}
	if len(o.record()) > 0 {
		opening = "I attach a " + kind + " for you to confirm."
	}
	invitation := o.invitation("me")
	if o.chases {
		opening, invitation = "I attach a letter about what is outstanding by my records:", o.Wording.Invitation
	}
	paragraphs := []string{lines(o.brief.Reservation()), lines(o.salutation()), opening}
	for _, s := range o.sections {
		if s.title == evidence.OpenTitle {
			paragraphs = append(paragraphs, "The "+kind+" also lists, separately, what is still open.")
			continue
		}
		if o.needsTitles() {
			paragraphs = append(paragraphs, lines(o.title(s)))
		}
		n := narrator{outline: o}
		for _, it := range s.items {
			paragraphs = append(paragraphs, oneLine(strings.TrimPrefix(it.number+". ", ". ")+it.heading+" "+n.tell(it))+it.plainTable())
		}
	}
	paragraphs = append(paragraphs, o.notedParagraphs()...)
	if o.Ask {
		paragraphs = append(paragraphs, o.question())
	}
	signature := o.Sender.Name
	if o.userSigns {
		signature = cmp.Or(o.brief.SignsAs(), signature)
	}
	paragraphs = append(paragraphs,
		invitation+" This is not a complete record, and recording a statement neither accepts it nor waives any right.",
		lines("Kind regards,", signature), o.provenance())
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n"
}

// question asks for what the other side's items lack, in one sentence.
func (o *outline) question() string {
	var undated, unowned []string
	for _, it := range o.items {
		row, ticked := o.rows[it.ID]
		if !ticked || it.Author.Party == o.brief.Sender().Party {
			continue
		}
		who, when := Lacks(row)
		if who {
			unowned = append(unowned, it.number)
		}
		if when && it.Due == "" {
			undated = append(undated, it.number)
		}
	}
	var asks []string
	if len(undated) > 0 {
		asks = append(asks, "when to expect "+itemList(undated))
	}
	if len(unowned) > 0 {
		asks = append(asks, "who will deal with "+itemList(unowned))
	}
	if len(asks) == 0 {
		return ""
	}
	return "Could you tell me " + strings.Join(asks, ", and ") + "?"
}

func itemList(labels []string) string {
	if len(labels) == 1 {
		return "item " + labels[0]
	}
	return "items " + series(labels)
}
