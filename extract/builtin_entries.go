package extract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// spelt is a thread in which each list entry, table row and minute is a plain sentence, as the model knows them.
type spelt struct {
	thread *thread.Thread
	// byMessage holds the sentences that were put in, by their message's id.
	byMessage map[string][]rewording
	// bySentence holds the index of each.
	bySentence map[candidate.Words]int
}

// rewording is a sentence that stands for some words of the mail.
type rewording struct {
	prose.Span
	sentence, quote string
	// minute marks an action that the writer puts down for somebody. It is a proposal, whatever the model makes of it.
	minute bool
}

func spellOut(t *thread.Thread) spelt {
	s := spelt{new(*t), map[string][]rewording{}, map[candidate.Words]int{}}
	s.thread.Messages = s.reword(t.Messages)
	return s
}

// leftOver is what ends an entry's line, and is no part of it.
var leftOver = regexp.MustCompile(`^[,;|│ \t]*(?m:(?:and)?$)`)

func (s spelt) reword(messages []thread.Message) []thread.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		m.Own, m.History = slices.Clone(m.Own), s.reword(m.History)
		for j, passage := range m.Own {
			var text strings.Builder
			done := 0
			for _, r := range rewordings(m, passage.Text) {
				text.WriteString(strings.ReplaceAll(passage.Text[min(done, r.Start):r.Start], "|", "") + r.sentence)
				done, r.quote = r.End+len(leftOver.FindString(passage.Text[r.End:])), prose.Collapse(r.Of(passage.Text))
				if r.sentence != "" {
					s.bySentence[candidate.Words{MessageID: m.ID, Quote: r.sentence}] = len(s.byMessage[m.ID])
					s.byMessage[m.ID] = append(s.byMessage[m.ID], r)
				}
			}
			m.Own[j].Text = text.String() + passage.Text[done:]
		}
	}
	return messages
}

// rewordings returns, in order, a sentence for each entry and minute, and nothing for the leads and headings that went into them.
func rewordings(m *thread.Message, text string) []rewording {
	layout := prose.LayOut(text)
	minutes := minutesIn(m, text, layout)
	var found []rewording
	for _, span := range layout.Sentences {
		entry, isEntry := layout.EntryAt(span.Start)
		under := layout.EntriesUnder(span.Start)
		switch minute, isMinute := minutes[span]; {
		case isMinute:
			found = append(found, rewording{Span: span, sentence: "Please " + minute + ".", minute: true})
		case isEntry && entry.Bound:
			found = append(found, rewording{Span: span, sentence: sentenceOf(entry, text)})
		case len(under) > 0 && under[0].Bound:
			found = append(found, rewording{Span: span})
		case wholeList.MatchString(span.Of(text)):
			lead, entries, _ := strings.Cut(span.Of(text), "\n")
			entries = strings.TrimPrefix(bullets.ReplaceAllString("\n"+entries, ", "), ",")
			found = append(found, rewording{Span: span, sentence: prose.Collapse(strings.TrimRight(lead, ": ") + entries)})
		}
	}
	return found
}

// wholeList finds a list that is one sentence with its heading.
var (
	wholeList = regexp.MustCompile(`^.*: *` + bullets.String())
	bullets   = regexp.MustCompile(`\n\s*(?:[^\pL\pN\s]|\(?\w\w?[.)])\s`)
)

var listPointers = english.Phrases("pointers to a list")

func sentenceOf(entry prose.Entry, text string) string {
	lead, words := strings.TrimRight(prose.Collapse(entry.Lead.Of(text)), ":.?*_-… "), prose.Collapse(entry.Of(text))
	if entry.Cells != nil {
		words = strings.Join(prose.Texts(text, entry.Cells), ", ")
	}
	completes, said := entry.Completes, prose.Words(lead)
	if pointer := listPointers.Find(said); pointer != nil && pointer[len(pointer)-1].End == len(lead) {
		lead, completes = strings.TrimSpace(lead[:pointer[0].Start]), pointer[0].Text == "do"
	}
	if completes && len(words) > 1 && words[1] >= 'a' && words[0] <= 'Z' {
		words = strings.ToLower(words[:1]) + words[1:]
	}
	if lead != "" && !completes {
		lead += ":"
	}
	return strings.TrimSpace(lead+" "+strings.TrimRight(words, ".")) + "."
}

// original returns the rewording that a quote is the whole or a clause of, or nil.
func (s spelt) original(messageID, quote string) *rewording {
	all := s.byMessage[messageID]
	i, whole := s.bySentence[candidate.Words{MessageID: messageID, Quote: quote}]
	if !whole {
		// "Agreed." is more likely a sentence of its own than the end of an entry.
		i = slices.IndexFunc(all, func(r rewording) bool { return strings.Count(quote, " ") > 1 && strings.Contains(r.sentence, quote) })
	}
	if i < 0 {
		return nil
	}
	return &all[i]
}

// restore puts the mail's own words back into what the model found, and adds the minutes that it passed over.
func (s spelt) restore(found []candidate.Candidate) []candidate.Candidate {
	claimed, listedIn := map[*rewording]bool{}, map[string]string{}
	for i := range found {
		c := &found[i]
		if r := s.original(c.MessageID, c.Quote); r != nil {
			c.Quote, claimed[r], listedIn[c.ID] = r.quote, true, c.MessageID
			if r.minute {
				*c = candidate.Candidate{ID: c.ID, MessageID: c.MessageID, Status: candidate.Proposed, Quote: c.Quote}
			}
		}
		for _, words := range slices.DeleteFunc([]*candidate.Words{c.Withdrawn, c.Done, c.Objected}, func(w *candidate.Words) bool { return w == nil }) {
			if r := s.original(words.MessageID, words.Quote); r != nil {
				words.Quote = r.quote
			}
		}
	}
	for i := range found {
		// Entries share the words of their lead, which makes one look like a change to another.
		if c := &found[i]; listedIn[c.ID] != "" && listedIn[c.ReplacedBy] == c.MessageID {
			c.Status, c.ReplacedBy, c.Doubt = candidate.Firm, "", ""
		}
	}
	for _, m := range s.thread.Messages {
		for i, r := range s.byMessage[m.ID] {
			if id := fmt.Sprint("minute", len(found)); r.minute && !claimed[&s.byMessage[m.ID][i]] {
				found, listedIn[id] = append(found, candidate.Candidate{ID: id, MessageID: m.ID, Status: candidate.Proposed, Quote: r.quote}), m.ID
			}
		}
	}
	return withWholeYeses(found, listedIn)
}

// withWholeYeses lets "All agreed" answer every proposed entry of the message, where the model linked it to some.
func withWholeYeses(found []candidate.Candidate, listedIn map[string]string) []candidate.Candidate {
	proposed, linked := map[string][]string{}, map[[2]string]bool{}
	for _, c := range found {
		linked[[2]string{c.ID, c.Accepts}] = true
		if listedIn[c.ID] != "" && c.Status == candidate.Proposed {
			proposed[c.MessageID] = append(proposed[c.MessageID], c.ID)
		}
	}
	for _, yes := range found {
		list := listedIn[yes.Accepts]
		if list == "" || linked[[2]string{yes.ID, "all of " + list}] || !cue.TakesAll(prose.Words(yes.Quote)) {
			continue
		}
		linked[[2]string{yes.ID, "all of " + list}] = true
		for _, yes.Accepts = range proposed[list] {
			if !linked[[2]string{yes.ID, yes.Accepts}] {
				found = append(found, yes)
			}
		}
	}
	return found
}
