package grounding

import (
	"cmp"
	"slices"
	"time"

	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

// term is a word, a day or a party, in a form that reported speech leaves unchanged.
type term struct {
	// One of text and party is set.
	text    string
	party   parties
	written string
}

type parties uint8

const (
	writer parties = 1 << iota
	firm
	reader
)

// A comma joins what a full stop keeps apart, so the two are different terms.
const comma, stop = ",", "."

var (
	// ownSpeech says whom the pronouns of a statement mean, and readerSpeech those of a request to its writer.
	ownSpeech    = map[string]parties{"i": writer, "we": firm, "you": reader}
	readerSpeech = map[string]parties{"i": reader, "we": reader, "you": writer | firm}

	objects     = english.Meanings("object pronouns")
	possessives = english.Meanings("possessives")
	equivalents = map[string]string{
		"am": "be", "is": "be", "are": "be", "has": "have", "does": "do", "shall": "will",
		";": stop, "!": stop, "-": comma, ":": comma,
	}
)

// terms reads quoted words, whose pronouns speech explains, or with a nil speech a restatement of them.
func (s Statement) terms(words []prose.Word, source Source, speech map[string]parties) []term {
	mentions := dates.FindIn(words, dates.Setting{Written: source.Written})
	var terms []term
	for i := 0; i < len(words); {
		word := words[i].Text
		if day, length := dayAt(words[i:], mentions, source.Days); length > 0 {
			// "tomorrow" becomes "on 5 March".
			if n := len(terms); n > 0 && terms[n-1].text == "on" {
				terms = terms[:n-1]
			}
			terms, i = append(terms, term{text: day, written: day}), i+length
			continue
		}
		if party, length := s.nameAt(words[i:]); length > 0 {
			terms, i = append(terms, term{party: party, written: word}), i+length
			continue
		}
		i++
		pronoun := cmp.Or(objects[word], possessives[word], word)
		switch party := s.meantBy(pronoun, source, speech); {
		case party != 0 && possessives[word] != "":
			terms = append(terms, term{party: party, written: word}, term{text: "'s", written: word})
		case party != 0:
			terms = append(terms, term{party: party, written: word})
		default:
			terms = append(terms, term{text: cmp.Or(equivalents[word], word), written: word})
		}
	}
	return terms
}

// dayAt returns the known day that words start by naming, and how many words name it.
func dayAt(words []prose.Word, mentions []dates.Mention, known []time.Time) (day string, length int) {
	for _, m := range mentions {
		if m.Start == words[0].Start && words[0].End > 0 && slices.ContainsFunc(known, m.Day.Equal) {
			for length < len(words) && words[length].End <= m.End {
				length++
			}
			return m.Day.Format(time.DateOnly), length
		}
	}
	return "", 0
}

// nameAt returns the party whose name words start with, and the name's length. A pronoun is no name.
func (s Statement) nameAt(words []prose.Word) (party parties, length int) {
	for i, names := range [...][]string{s.Writer, s.Party, s.Reader} {
		for _, name := range names {
			if phrase := plainWords(name); len(phrase) > length && !isPronoun(phrase[0].Text) && startsWith(words, phrase) {
				party, length = writer<<i, len(phrase)
			}
		}
	}
	return party, length
}

func isPronoun(word string) bool { return ownSpeech[word] != 0 || word == "he" || word == "she" }

func (s Statement) meantBy(pronoun string, source Source, speech map[string]parties) parties {
	if speech != nil || !isPronoun(pronoun) {
		return speech[pronoun]
	}
	// Where the quoted words have a "he" or "she" of their own, one in the restatement means that person.
	if ownSpeech[pronoun] == 0 && thirdPerson.In(prose.Words(source.Text)) {
		return 0
	}
	var meant parties
	for i, names := range [...][]string{s.Writer, s.Party, s.Reader} {
		if slices.Contains(names, pronoun) {
			meant |= writer << i
		}
	}
	return meant
}

var thirdPerson = english.Phrases("third person singular")

// Voice is who writes a restatement, as against who wrote the words.
type Voice int

// The voices.
const (
	// Bystander may use none of "I", "we" and "you".
	Bystander Voice = iota
	// Self wrote the words, and a Colleague is of the writer's party.
	Self
	Colleague
	// Addressee is of the party that the words call "you".
	Addressee
	// Correspondent is an Addressee who writes back to the writer, and so calls them "you".
	Correspondent
)

// In returns s with the pronouns that voice may use added to its names.
// "You" is allowed only if s has a Reader, since it is otherwise unclear who that is.
func (s Statement) In(voice Voice) Statement {
	add := func(names *[]string, pronouns ...string) { *names = slices.Concat(*names, pronouns) }
	switch voice {
	case Self:
		add(&s.Writer, "i")
	case Correspondent:
		add(&s.Writer, "you")
		add(&s.Party, "you")
	default:
		add(&s.Writer, "he", "she")
	}
	switch voice {
	case Self, Colleague:
		add(&s.Party, "we")
		if len(s.Reader) > 0 {
			add(&s.Reader, "you")
		}
	case Addressee, Correspondent:
		add(&s.Reader, "we")
	case Bystander:
	}
	return s
}
