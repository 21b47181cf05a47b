// Package zone separates the words that a sender newly wrote from everything else in a message.
//
// It works in two passes. The first outlines each message by itself, from quote marks, attributions
// and quoted headers. The second compares each quoted part with the rest of the thread, to find
// answers typed into it, changes made to it, and messages of which it is the only trace.
package zone

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"t2l/mailbox/thread"
)

// Body is the text of one message: valid UTF-8, with "\n" line ends and flowed text unwrapped.
// Plain and HTML are both set for multipart/alternative.
type Body struct {
	Plain, HTML string
	Attached    []Attached
	// Echo is an invitation's description, where the sender is not its organiser.
	Echo string
}

// Attached is a message/rfc822 part.
type Attached struct {
	Header thread.Message
	Body   Body
}

// Apply fills Own, Footer and History of each message, and appends to the thread's warnings.
// bodies[i] belongs to t.Messages[i]. Several threads may be zoned at once.
func Apply(t *thread.Thread, bodies []Body) {
	z := zoners.Get().(*zoner)
	defer z.release()
	size := 0
	for _, body := range bodies {
		size += len(body.Plain) + len(body.HTML)
	}
	z.thread = t
	z.reset(size)
	z.messages = slices.Grow(z.messages, len(bodies))[:len(bodies)]
	messages := z.messages
	for i, body := range bodies {
		messages[i] = message{Message: &t.Messages[i], index: i}
		z.prepare(&messages[i], body, len(bodies) > 1)
	}
	linkParents(messages)
	for i := range messages {
		m := &messages[i]
		m.History = nil
		z.resolveAttached(m, bodies[i].Attached, 0)
		z.resolve(m, &m.page, sender+1)
		if len(z.sources) > 1 && (i > 0 || len(m.History) > 0) {
			z.findPasted(m)
		}
		z.finish(m)
	}
	completeAddresses(t)
	if z.exhausted() {
		t.Warnings = append(t.Warnings, "The quotations in this thread are too large to compare in full, so answers typed into them may be missing.")
	}
}

// Comparisons may scan this many bytes, and so many more for each byte of the thread.
const baseAllowance, allowancePerByte = 64 << 20, 64

// zoner is the state of one thread. Its buffers are reused for the next.
type zoner struct {
	thread *thread.Thread
	knownMessages
	reported map[string]bool
	outliner outliner
	// reading is the message that is being outlined, if it is one of the thread.
	reading *thread.Message
	// lines and parts are those of every page.
	lines    []line
	parts    []part
	messages []message
	scratch  []byte
}

var zoners = sync.Pool{New: func() any { return new(zoner) }}

// largestKept is the most lines, and about the most letters in hundreds, for which buffers are worth keeping.
const largestKept = 1 << 14

func (z *zoner) release() {
	if len(z.lines)+len(z.parts) > largestKept || len(z.letters)+cap(z.scratch) > 100*largestKept {
		return
	}
	clear(z.lines)
	clear(z.parts)
	clear(z.messages)
	z.reset(0)
	z.thread, z.reported, z.lines, z.parts, z.messages = nil, nil, z.lines[:0], z.parts[:0], z.messages[:0]
	zoners.Put(z)
}

// message is a message of the thread while it is being zoned.
type message struct {
	*thread.Message
	index  int
	parent *message
	page   page
	// source is nil if the thread has nothing to compare with.
	source *source
	// unseen is the text that a reader does not see, and a client may still quote.
	unseen []string
	// letters caches allLetters, and cursor is where the last search in it ended.
	letters []byte
	cursor  int

	// answers are the sender's words within quotations, and pasted is what is not theirs outside them.
	answers, pasted []span
	// announces caches announcesAnswers.
	announces *bool
}

// prepare outlines a message by itself, and makes its words known.
func (z *zoner) prepare(m *message, body Body, accompanied bool) {
	z.reading = m.Message
	page, doc := z.read(body)
	m.page = page
	z.dropEcho(m, body.Echo)
	if isForwardSubject(m.Subject) {
		for id := range page.parts {
			page.parts[id].forwarded = true
		}
	}
	for run := range page.runsOf(sender) {
		markFooters(run, m.From)
	}
	if doc != nil {
		z.checkUnseen(m, doc, body.Plain)
	}
	z.reading = nil
	if accompanied || len(page.parts) > 1 || len(body.Attached) > 0 {
		m.source = &source{from: m.From, when: when{m.Date, !m.Date.IsZero()}, holder: m, page: &m.page, part: sender}
		z.add(m.source)
	}
}

// linkParents points each message at the one that it replies to, if that is present.
func linkParents(messages []message) {
	if len(messages) < 2 {
		return
	}
	byID := make(map[string]*message, len(messages))
	for i := range messages {
		m := &messages[i]
		if len(m.References) > 0 {
			m.parent = byID[m.References[len(m.References)-1]]
		}
		byID[m.ID] = m
	}
}

func (z *zoner) finish(m *message) {
	lines := m.page.lines
	if len(m.answers)+len(m.pasted) > 0 {
		lines = moved(lines, 0, append(movesTo(sender, m.answers), movesTo(pastedPart, m.pasted)...))
		if len(m.answers) > 0 {
			// A reply below an unmarked quotation has a signature of its own.
			whole := page{lines: lines, parts: []part{{end: int32(len(lines))}}}
			for run := range whole.runsOf(sender) {
				markFooters(run, m.From)
			}
		}
	}
	m.Own, m.Footer = passages(lines, sender)
	m.Unsure = z.unsureWords(m, &m.page, lines, sender)
	m.Own = withoutCoveringNote(m.Own, m.Footer)
}

// allLetters returns the letters of everything in the message, seen or not.
func (m *message) allLetters() []byte {
	if m.letters == nil {
		m.letters = pageLetters(&m.page, m.unseen)
	}
	return m.letters
}

// warn adds a sentence whose subject is the message.
func (z *zoner) warn(m *message, format string, values ...any) {
	subject := "The message from " + m.From.String()
	if !m.Date.IsZero() {
		subject += " of " + m.Date.Format("2 January 2006")
	}
	warning := subject + " " + fmt.Sprintf(format, values...)
	if z.firstSeen(warning) {
		z.thread.Warnings = append(z.thread.Warnings, warning)
	}
}

// firstSeen is true the first time that it is asked about a text.
func (z *zoner) firstSeen(text string) bool {
	if z.reported == nil {
		z.reported = map[string]bool{}
	}
	known := z.reported[text]
	z.reported[text] = true
	return !known
}

const longestExcerpt = 100

// excerpt quotes the start of text on one line.
func excerpt(text string) string {
	short := strings.ToValidUTF8(text[:min(len(text), longestExcerpt)], "")
	short = strings.Join(strings.Fields(short), " ")
	if len(text) > longestExcerpt {
		short += "…"
	}
	return "“" + short + "”"
}
