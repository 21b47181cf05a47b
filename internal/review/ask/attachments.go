package ask

import (
	"maps"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/review/commitments"
	"t2l/mailbox/thread"
	"t2l/verify"
)

// readAttachments takes the rows and sentences in a message's files. Each also answers to its file's name and its heading.
func (r *readThread) readAttachments(turn int, quotable bool) {
	m := r.turns[turn]
	for i, page := range m.AttachedPages() {
		hash, _ := page.File.Digest()
		if r.files[hash+page.Label] {
			continue
		}
		r.files[hash+page.Label] = true
		name, first := spacedName(page.File.Name), len(r.quotations)
		r.readPassage(verify.Place{Turn: turn, Passage: len(m.Own) + i}, thread.Passage{Text: page.Text}, nil, quotable)
		r.spelt.WriteString(commitments.Fold(" " + name + " " + page.Text))
		addStems(r.anywhere, prose.Words(name))
		headings := headingsOf(page.Text)
		for j := range r.quotations[first:] {
			q := &r.quotations[first+j]
			above := headings[strings.LastIndexByte(page.Text[:q.start], '\n')+1]
			linked := stemsOf(name + " " + above.columns)
			maps.Copy(linked, q.linked)
			q.linked, q.section = linked, stemsOf(above.section)
			if q.passage != nil {
				q.passage.Attachment, q.passage.Page, q.passage.Heading = page.File.Name, page.Label, above.columns
			}
		}
	}
}

// isOnlyAttached reports words in a file that nobody has ticked. There a price or a period answers as well as a promise does.
func (q quotation) isOnlyAttached() bool {
	return q.passage != nil && q.passage.Attachment != "" || q.row.Attachment != "" && !q.thread.latest(q.row).Ticked
}

var spacedName = strings.NewReplacer("_", " ", ".", " ").Replace

// heading is the last short line above a paragraph, and the first row of its table.
type heading struct{ section, columns string }

// headingsOf returns those of a page's paragraphs, by where each starts.
func headingsOf(text string) map[int]heading {
	const longest = 40
	headings, at := map[int]heading{}, 0
	var current heading
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		isRow := strings.Contains(paragraph, " | ")
		if !isRow {
			current.columns = ""
		}
		headings[at], at = current, at+len(paragraph+"\n\n")
		switch {
		case isRow && current.columns == "" && !strings.ContainsAny(paragraph, "0123456789"):
			current.columns = paragraph
		case !isRow && len(paragraph) <= longest && !strings.HasSuffix(paragraph, "."):
			current.section = paragraph
		}
	}
	return headings
}

// Unread names the attachments that may hold an answer, but of which nothing could be read.
func Unread(mail []commitments.Thread) (warnings []string) {
	const most = 5
	for _, t := range mail {
		for _, m := range t.Mail.Turns() {
			for _, file := range m.Attachments {
				if text := file.Text(); text.Pages == nil && len(warnings) < most {
					warnings = append(warnings, "The attachment “"+file.Name+"” is unread: "+text.Unread+".")
				}
			}
		}
	}
	return warnings
}
