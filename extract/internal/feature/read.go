// Package feature turns a thread into what the built-in engine's model sees.
// Training and the product share it, so they cannot drift apart.
package feature

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/extract/internal/lexicon"
	"t2l/internal/lang"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// Turn is one message's English sentences.
type Turn struct {
	Message *thread.Message
	// Index is the turn's place in the thread.
	Index     int
	Party     string
	Sentences []*Sentence
	// Foreign reports that a good part of the message is not in English, and was left out.
	Foreign bool
	// Parent is the turn that this one replies to, and nil for the first.
	Parent *Turn

	// people has the sender, and then the first readers.
	people []thread.Address
	// asks reports that the message has a question or a sum.
	asks    bool
	summary *contents
}

// Sentence is a sentence, greeting or list item.
type Sentence struct {
	Turn *Turn
	// Index is the sentence's place in the turn, and Paragraph that of its paragraph.
	Index, Paragraph int
	Passage          *thread.Passage
	// Offset is where the passage starts in the message's OwnText.
	Offset int
	// Span is within the passage, and the spans of Words and Dates are within Span.
	prose.Span
	Words    []prose.Word
	Tokens   []Token
	Dates    []dates.Mention
	ListItem bool
	// Number is that of the list entry, or 0.
	Number int
	// AfterSignOff marks what follows the sender's name or "Regards", such as a slogan or small print.
	AfterSignOff bool
	// answers is the passage's Answers, normalised.
	answers string
}

// Token is what is known of one of a sentence's words.
type Token struct {
	Entry lexicon.Entry
	// Form is the word's hash, or its role's where that says more, as for a name or a number.
	Form uint32
	// Kind is its role, or else its cue class, or else its class in the lexicon.
	Kind uint32
	Cue  uint32
	role role
}

type role uint32

const (
	plain role = iota
	senderName
	ownSideName
	otherSideName
	properName
	number
	comingDay
	asideDay
)

// Role numbers what the word stands for, such as the sender's name or a coming day. It is 0 for a plain word.
func (t Token) Role() int { return int(t.role) }

// Text returns the sentence as it was written.
func (s *Sentence) Text() string { return s.Of(s.Passage.Text) }

// Read splits every turn of a thread.
func Read(t *thread.Thread) []*Turn {
	var turns []*Turn
	for i, message := range t.Turns() {
		turn := &Turn{Message: message, Index: i, Party: party.Key(message.From), Parent: findParent(turns, message.References)}
		everyone := party.Everyone(message)
		turn.people = everyone[:min(len(everyone), mostPeople)]
		turn.read()
		turns = append(turns, turn)
	}
	return turns
}

func (t *Turn) read() {
	names := t.names()
	paragraph, offset := 0, 0
	for p := range t.Message.Own {
		passage, end := &t.Message.Own[p], 0
		answers := prose.Normalise(passage.Answers)
		for _, span := range prose.Sentences(passage.Text) {
			if end == 0 || strings.Count(passage.Text[end:span.Start], "\n") > 1 {
				paragraph++
			}
			end = span.End
			s := &Sentence{Turn: t, Index: len(t.Sentences), Paragraph: paragraph, Passage: passage, Offset: offset, Span: span, answers: answers}
			s.ListItem = prose.IsListItem(passage.Text, span.Start)
			if s.ListItem {
				s.Number = prose.ListNumber(passage.Text, span.Start)
			}
			s.Words = prose.Words(s.Text())
			s.Dates = dates.FindIn(s.Words, dates.Setting{Written: t.Message.Date})
			s.tokenise(names)
			if len(s.Words) > 0 && lang.MayBeEnglish(s.Text()) {
				t.Sentences = append(t.Sentences, s)
				t.asks = t.asks || s.Whole().IsQuestion() || s.Whole().HasSum()
			}
		}
		offset += len(passage.Text + "\n\n")
	}
	t.markSignOff()
	t.Foreign = lang.IsForeign(t.Message.OwnText())
}

// names maps the words that name a message's people and their organisations to their roles.
func (t *Turn) names() map[string]role {
	names := map[string]role{}
	people := t.people
	for i := len(people) - 1; i >= 0; i-- {
		own, organisation := otherSideName, otherSideName
		switch {
		case i == 0:
			own, organisation = senderName, senderName
		case party.Key(people[i]) == t.Party:
			own, organisation = ownSideName, senderName
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(people[i].Name), isNotLetter) {
			names[word] = own
		}
		if _, host, _ := strings.Cut(people[i].Email, "@"); host != "" {
			names[host[:strings.IndexAny(host+".", ".-")]] = organisation
		}
	}
	return names
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

func (s *Sentence) tokenise(names map[string]role) {
	s.Tokens = make([]Token, len(s.Words))
	for i, word := range s.Words {
		token := Token{Entry: lexicon.Nearest(word.Text), Form: hash(word.Text), Cue: cues[word.Text]}
		token.role = s.roleOf(i, token, names)
		switch {
		case token.role != plain && (token.role < comingDay || word.IsNumber() || token.Cue == dayCue || token.Cue == monthCue):
			token.Form = mix('r', uint32(token.role))
			token.Kind = token.Form
		case token.Cue != 0:
			token.Kind = token.Cue
		case word.IsMark() || token.Entry != 0 && token.Entry < commonest:
			token.Kind = token.Form
		default:
			token.Kind = mix('k', uint32(token.Entry.Class()))
		}
		s.Tokens[i] = token
	}
}

// commonest bounds the entries of words that are a kind by themselves.
const commonest = 120

var dayCue, monthCue = cue("day"), cue("month")

func (s *Sentence) roleOf(i int, token Token, names map[string]role) role {
	word := s.Words[i]
	for _, mention := range s.Dates {
		if mention.Contains(word.Span) {
			if mention.Aside {
				return asideDay
			}
			return comingDay
		}
	}
	if word.IsNumber() {
		return number
	}
	if token.Cue != 0 || len(word.Text) < 2 {
		return plain
	}
	written := word.Of(s.Text())
	first, _ := utf8.DecodeRuneInString(written)
	const everyday = 3000
	rare := token.Entry == 0 || token.Entry > everyday
	switch named := names[word.Text]; {
	case !unicode.IsUpper(first):
		return plain
	case named != plain && (rare || i > 0):
		return named
	case (rare || i > 0) && len(word.Text) > 3 && party.NamedBy(s.Turn.Message.From, word.Text):
		return senderName
	case i > 0 && rare && !s.Words[i-1].IsMark() && written != strings.ToUpper(written):
		return properName
	}
	return plain
}

// Traits appends the keys that describe a word to the network, beside its vector.
func (s *Sentence) Traits(keys []uint32, i int) []uint32 {
	token, word := s.Tokens[i], s.Words[i]
	keys = append(keys, mix('f', token.Form), mix('r', uint32(token.role)))
	if token.Cue != 0 {
		keys = append(keys, token.Cue)
	} else if n := len(word.Text); n > 3 {
		keys = append(keys, mix('e', hash(word.Text[n-2:])))
	}
	if token.Entry == 0 {
		keys = append(keys, 'u')
	}
	if i == 0 {
		keys = append(keys, mix('p', uint32(truth(s.ListItem))), mix('P', s.setting()))
	}
	return keys
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}
