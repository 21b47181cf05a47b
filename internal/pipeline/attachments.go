package pipeline

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/store"
	"t2l/mailbox/thread"
)

const (
	// mostJudged is how many bytes of a file's text the engine reads: about 20 pages.
	mostJudged = 60_000
	// mostFromAFile keeps pages of standard terms from burying the mail's rows.
	mostFromAFile = 25
)

// attached returns what the built-in engine finds in a thread's attachments, which no model sees. The warnings name what was not read.
func (p *Pipeline) attached(t *thread.Thread) (claims []candidate.Candidate, warnings []string) {
	if p.SkipAttachments {
		return nil, nil
	}
	seen := map[string]bool{}
	unread := map[string][]string{}
	var reasons []string
	for i := range t.Messages {
		m := &t.Messages[i]
		for _, file := range m.Attachments {
			hash, _ := file.Digest()
			if seen[hash] && hash != "" {
				continue
			}
			seen[hash] = true
			found, reason := p.judgeFile(m, file)
			claims = append(claims, found...)
			if reason != "" && unread[reason] == nil {
				reasons = append(reasons, reason)
			}
			unread[reason] = append(unread[reason], "“"+file.Name+"”")
		}
	}
	for _, reason := range reasons {
		const mostNames = 20
		names := strings.Join(unread[reason][:min(len(unread[reason]), mostNames)], ", ")
		if more := len(unread[reason]) - mostNames; more > 0 {
			names += fmt.Sprintf(" and %d more", more)
		}
		warnings = append(warnings, fmt.Sprintf("Attached, and unread or read only in part: %s (%s).", names, reason))
	}
	return claims, warnings
}

// judgeFile has the engine read a file as if it were a message from its sender.
func (p *Pipeline) judgeFile(m *thread.Message, file thread.Attachment) (claims []candidate.Candidate, unread string) {
	hash, _ := file.Digest()
	text := file.Text()
	letter := thread.Message{ID: store.Digest(m.ID, hash), From: m.From, To: m.To, Cc: m.Cc, Date: m.Date, Subject: strings.TrimSuffix(file.Name, path.Ext(file.Name))}
	unread, room := text.Unread, mostJudged
	for _, page := range text.Pages {
		if len(page.Text) > room {
			page.Text = page.Text[:max(0, strings.LastIndex(page.Text[:room], "\n\n"))]
			unread, room = "only its first 60,000 characters were searched for commitments", len(page.Text)
		}
		room -= len(page.Text)
		if page.Text != "" {
			letter.Own = append(letter.Own, thread.Passage{Text: page.Text})
		}
	}
	if letter.Own == nil {
		return nil, unread
	}
	builtIn := Pipeline{Engine: extract.NewBuiltin(), State: p.State, ReadOnly: p.ReadOnly}
	result, err := builtIn.recallOrExtract(context.Background(), &thread.Thread{ID: letter.ID, Subject: letter.Subject, Messages: []thread.Message{letter}})
	if err != nil {
		return nil, err.Error()
	}
	for _, found := range result.Candidates {
		if found.Status == candidate.Superseded {
			found.Status = candidate.Firm
		}
		if !found.Minor {
			claims = append(claims, candidate.Candidate{MessageID: m.ID, Attachment: file.Name, Status: found.Status, Quote: found.Quote})
		}
	}
	if len(claims) > mostFromAFile {
		isFirm := func(c candidate.Candidate) bool { return c.Status == candidate.Firm }
		firm := slices.DeleteFunc(slices.Clone(claims), func(c candidate.Candidate) bool { return !isFirm(c) })
		claims = append(firm, slices.DeleteFunc(claims, isFirm)...)[:mostFromAFile]
		unread = fmt.Sprintf("only %d of its commitments are rows", mostFromAFile)
	}
	return claims, unread
}
