package verify

import (
	"path"
	"slices"
	"strings"
	"time"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/mailbox/thread"
)

// Document is a file that was attached to a message.
type Document struct {
	Name, SHA256 string
	MessageID    string
	Sender       Person
	Sent         time.Time
}

// attachedFile is a Document that has not been opened.
type attachedFile struct {
	thread.Attachment
	turn *turn
}

func (c *checker) document(f attachedFile) Document {
	hash, _ := f.Digest()
	return Document{f.Name, hash, f.turn.ID, c.person(f.turn.From), f.turn.Date}
}

var (
	attachedWords = english.Phrases("says attached")
	documentKinds = english.Meanings("kinds of document")
)

// mostNamed keeps a drawing set from swamping its item.
const mostNamed = 3

// documentsOf returns the files that a term's words refer to, if every recipient got them.
func (b *compiler) documentsOf(t *term) (documents []Document) {
	for _, s := range t.steps {
		for _, f := range b.referredFiles(s.excerpt) {
			if !b.mayShow(f.turn) {
				continue
			}
			if d := b.document(f); d.SHA256 != "" && !slices.ContainsFunc(documents, func(known Document) bool { return known.SHA256 == d.SHA256 }) {
				documents = append(documents, d)
			}
		}
	}
	return documents
}

// referredFiles returns the files that words name, or that they call by their kind ("your quote") or "attached".
// They are of the nearest message that has any such: the words' own, or one that it answers.
func (c *checker) referredFiles(e excerpt) []attachedFile {
	if e.page != nil || e.turn.Hearsay() {
		return nil
	}
	for t, n := e.turn, 0; t != nil && n < farthestParent; t, n = c.repliedTo(t), n+1 {
		if len(t.Attachments) == 0 {
			continue
		}
		var files []attachedFile
		for _, file := range t.Attachments {
			if !strings.EqualFold(path.Ext(file.Name), ".ics") && !strings.EqualFold(path.Ext(file.Name), ".vcf") {
				files = append(files, attachedFile{file, t})
			}
		}
		if meant := meantBy(e, files); meant != nil {
			return meant[:min(len(meant), mostNamed)]
		}
	}
	return nil
}

// meantBy chooses among the files of one message.
func meantBy(e excerpt, files []attachedFile) []attachedFile {
	if files == nil {
		return nil
	}
	words, holder := e.words(), files[0].turn
	kinds, saysAttached := kindsIn(words), attachedWords.In(words)
	if named := keep(files, func(f attachedFile) bool { return isNamedIn(f.Name, e.quote()) }); named != nil {
		return named
	}
	// A bare verb, as in "we will order the steel", names no document.
	pointed := kindsIn(keep(words, func(w prose.Word) bool { return saysAttached || isPointedAt(words, w) }))
	if ofKind := keep(files, func(f attachedFile) bool { return overlap(pointed, kindsIn(wordsOfName(f.Name))) }); ofKind != nil {
		return ofKind
	}
	if saysAttached && (holder == e.turn || kinds == nil && len(e.turn.Attachments) == 0) && len(files) <= mostNamed {
		return files
	}
	// The file is called scan1.pdf, but its message says "Our quote is attached."
	for sentence := range holder.sentences() {
		if len(files) == 1 && pointed != nil && attachedWords.In(sentence.words()) && overlap(pointed, kindsIn(sentence.words())) {
			return files
		}
	}
	return nil
}

var beforeDocument = english.Set("words before a document")

// isPointedAt reports a word that comes just after one such as "your" or "the".
func isPointedAt(words []prose.Word, word prose.Word) bool {
	at, _ := slices.BinarySearchFunc(words, word.Start, func(w prose.Word, start int) int { return w.Start - start })
	return beforeDocument[prose.At(words, at-1)] || beforeDocument[prose.At(words, at-2)] && prose.At(words, at-1) != "to"
}

func kindsIn(words []prose.Word) (kinds []string) {
	for _, word := range words {
		if kind := documentKinds[word.Text]; kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(kind string) bool { return slices.Contains(b, kind) })
}

var nameSeparators = strings.NewReplacer("_", " ", "-", " ", ".", " ")

func wordsOfName(name string) []prose.Word { return prose.Words(nameSeparators.Replace(name)) }

// isNamedIn reports text that has the file's whole name, or a reference from it such as "Q-2291" or "PO 7714".
func isNamedIn(name, text string) bool {
	const shortestReference = 4
	said := wordsOfName(text)
	isReference := func(w prose.Word) bool {

		isYear := len(w.Text) == len("2026") && strings.HasPrefix(w.Text, "20")
		return len(w.Text) >= shortestReference && strings.ContainsAny(w.Text, "0123456789") && !isYear && has(said, w.Text)
	}
	return strings.Contains(strings.ToLower(text), strings.ToLower(name)) || slices.ContainsFunc(wordsOfName(name), isReference)
}
