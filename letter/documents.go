package letter

import (
	"slices"
	"strings"

	"t2l/internal/proof/evidence"
	"t2l/verify"
)

// fileSays introduces words from an attachment as the file's, since its sender need not have written them.
func (n *narrator) fileSays(s *step) string {
	says := "says" + evidence.OnPage(s.Page)
	if n.last != nil && n.last.Attachment == s.Attachment {
		return "The same file " + says
	}
	return "The file " + evidence.QuotedName(s.Attachment.Name) + ", " + n.attachedTo(s.Attachment) + ", " + says
}

func (n *narrator) attachedTo(d verify.Document) string {
	return "attached to " + n.possessive(d.Sender) + " email" + strings.Replace(n.on(d.Sent), " on ", " of ", 1)
}

// nameDocuments names the files that an item refers to, unless it quotes them or they were the last to be named.
func (n *narrator) nameDocuments(it *item) (sentences []string) {
	for _, d := range it.Documents {
		isQuoted := slices.ContainsFunc(it.steps, func(s *step) bool { return s.Attachment == d })
		if !isQuoted && !slices.Contains(n.named, d) {
			sentences = append(sentences, "The file "+evidence.QuotedName(d.Name)+" was "+n.attachedTo(d)+".")
		}
	}
	if it.Documents != nil {
		n.named = it.Documents
	}
	return sentences
}

// recordDocument adds a document to the evidence once, and returns its place there, counted from 1.
func recordDocument(record *evidence.Record, d verify.Document) int {
	if d.Name == "" {
		return 0
	}
	stored := evidence.Document{Name: d.Name, SHA256: d.SHA256, MessageID: d.MessageID, From: d.Sender.Email}
	if !slices.Contains(record.Documents, stored) {
		record.Documents = append(record.Documents, stored)
	}
	return slices.Index(record.Documents, stored) + 1
}

func (it *item) quotesAFile() bool {
	return slices.ContainsFunc(it.steps, func(s *step) bool { return s.Attachment.Name != "" })
}
