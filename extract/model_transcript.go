package extract

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"t2l/internal/lang/prose"
	"t2l/internal/llm/fence"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// transcript is a thread as a model sees it: own words only, as numbered sentences.
type transcript struct {
	subject string
	// lines[n-1] is sentence n.
	lines []*transcriptLine
	turns []*transcriptTurn
}

type transcriptTurn struct {
	*thread.Message
	heading string
	text    string
	lines   []*transcriptLine
}

type transcriptLine struct {
	number int
	turn   *transcriptTurn
	// span is the sentence's place in its turn's text.
	span prose.Span
	// marker is the bullet or list number before it, with a space, or "".
	marker string
	shown  string
}

const (
	// longestShownSentence lets any sentence fit the smallest part. A longer one is shown in pieces.
	longestShownSentence = 700
	// longestContext bounds what is shown only to help: a subject, a name, a question being answered.
	longestContext = 300
)

func newTranscript(t *thread.Thread) *transcript {
	mail := &transcript{subject: t.Subject}
	turns := t.Turns()
	headings := turnHeadings(turns)
	for i, message := range turns {
		turn := &transcriptTurn{Message: message, heading: headings[i], text: message.OwnText()}
		offset := 0
		for _, passage := range message.Own {
			offset += strings.Index(turn.text[offset:], passage.Text)
			mail.addPassage(turn, passage, offset)
			offset += len(passage.Text)
		}
		mail.turns = append(mail.turns, turn)
	}
	return mail
}

func (t *transcript) addPassage(turn *transcriptTurn, passage thread.Passage, offset int) {
	lead := ""
	if passage.Answers != "" {
		lead = "(in answer to: " + contextLine(passage.Answers) + ")\n"
	}
	for _, sentence := range prose.Sentences(passage.Text) {
		for _, piece := range shownPieces(turn.text, prose.Span{Start: offset + sentence.Start, End: offset + sentence.End}) {
			line := &transcriptLine{number: len(t.lines) + 1, turn: turn, span: piece, marker: listMarker(turn.text, piece.Start)}
			line.shown = fmt.Sprintf("%s[%d] %s%s", lead, line.number, line.marker, fence.Line(piece.Of(turn.text)))
			t.lines, turn.lines, lead = append(t.lines, line), append(turn.lines, line), ""
		}
	}
}

// listMarker lets a model follow "1 and 3 are fine".
func listMarker(text string, start int) string {
	const reach = 40 // an indent and a marker
	near := text[max(start-reach, 0):start]
	before := strings.Fields(near[strings.LastIndexByte(near, '\n')+1:])
	if len(before) != 1 || !prose.IsListItem(text, start) {
		return ""
	}
	return before[0] + " "
}

// shownPieces cuts an overlong sentence, between words where it has any.
func shownPieces(text string, sentence prose.Span) []prose.Span {
	var pieces []prose.Span
	for sentence.End-sentence.Start > longestShownSentence {
		end := sentence.Start + longestShownSentence
		if space := strings.LastIndexAny(text[sentence.Start:end], " \n"); space > longestShownSentence/2 {
			end = sentence.Start + space
		}
		for end < sentence.End-1 && !utf8.RuneStart(text[end]) {
			end++
		}
		pieces = append(pieces, prose.Span{Start: sentence.Start, End: end})
		sentence.Start = end
	}
	return append(pieces, sentence)
}

// contextLine keeps the end of a long text, which is what an answer below it speaks to.
func contextLine(text string) string {
	text = fence.Flatten(text)
	if len(text) > longestContext {
		text = "…" + strings.ToValidUTF8(text[len(text)-longestContext:], "")
	}
	return fence.Defuse(text)
}

func (l *transcriptLine) text() string { return prose.Collapse(l.span.Of(l.turn.text)) }

// canChange reports whether l comes after earlier, from the same party.
func (l *transcriptLine) canChange(earlier *transcriptLine) bool {
	return l.number > earlier.number && (l.turn == earlier.turn || party.Same(l.turn.From, earlier.turn.From))
}

// laterBySameParty returns the sentences that could have changed one of lines.
func (t *transcript) laterBySameParty(lines []*transcriptLine) []*transcriptLine {
	return slices.DeleteFunc(slices.Clone(t.lines), func(later *transcriptLine) bool {
		return !slices.ContainsFunc(lines, later.canChange)
	})
}

func inThreadOrder(lines []*transcriptLine) []*transcriptLine {
	return slices.Compact(slices.SortedFunc(slices.Values(lines), func(a, b *transcriptLine) int { return a.number - b.number }))
}

// sizeAmong returns the bytes that lines[i] takes in a question, with its heading if it starts a turn.
func sizeAmong(lines []*transcriptLine, i int) int {
	size := len(lines[i].shown) + 1
	if i == 0 || lines[i].turn != lines[i-1].turn {
		size += len(lines[i].turn.heading) + 2
	}
	return size
}

func shownSize(lines []*transcriptLine) int {
	size := 0
	for i := range lines {
		size += sizeAmong(lines, i)
	}
	return size
}

// leadingLines returns as many of the first lines as fit in room, and at least one.
func leadingLines(lines []*transcriptLine, room int) []*transcriptLine {
	for i := range lines {
		room -= sizeAmong(lines, i)
		if room < 0 && i > 0 {
			return lines[:i]
		}
	}
	return lines
}

// trailingLines returns as many of the last lines as fit in room, and at least one.
func trailingLines(lines []*transcriptLine, room int) []*transcriptLine {
	reversed := slices.Clone(lines)
	slices.Reverse(reversed)
	return lines[len(lines)-len(leadingLines(reversed, room)):]
}
