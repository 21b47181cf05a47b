package cue

import (
	"slices"
	"strings"
	"unicode"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
)

var (
	occasions     = english.Meanings("occasions of a note")
	toYou         = english.Meanings("third to second person")
	verbsAfter    = english.Meanings("verbs after you")
	thirdPersons  = english.Set("third persons")
	noteOpeners   = english.Set("openers of a note")
	beforeSubject = english.Set("words before a subject")
	ofSpeakers    = english.Set("verbs of a speaker")
)

// Occasion says whether a note is of a "call" or a "meeting". If it names both or neither, it is of a "conversation".
func Occasion(note string) string {
	found := ""
	for _, word := range prose.Words(note) {
		if kind := occasions[word.Text]; kind != "" && found != "" && kind != found {
			return "conversation"
		} else if kind != "" {
			found = kind
		}
	}
	if found == "" {
		return "conversation"
	}
	return found
}

// SpeaksOfAnother reports a "he", a "she" or a "they".
func SpeaksOfAnother(words []prose.Word) bool {
	return slices.ContainsFunc(words, func(word prose.Word) bool { return thirdPersons[word.Text] })
}

func isCapitalised(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }

// NameFor returns the name in a note that an address starts with, and the surname after it if the address has that too.
func NameFor(email, note string) string {
	local, _, _ := strings.Cut(email, "@")
	parts := strings.FieldsFunc(local, func(r rune) bool { return !unicode.IsLetter(r) })
	name := ""
	words := prose.Words(note)
	for i, word := range words {
		if len(parts) == 0 || word.Text != parts[0] || !isCapitalised(word.Of(note)) || roles[word.Text] {
			continue
		}
		if len(parts) > 1 && prose.At(words, i+1) == parts[1] {
			return word.Of(note) + " " + words[i+1].Of(note)
		}
		name = word.Of(note)
	}
	return name
}

var roles = english.Set("role words")

// ToReader puts a sentence of a note to the person with that name: "He agreed" becomes "You agreed". Only names, pronouns and
// the verb after them change. It reports false, and changes nothing, where the text before leaves any doubt who is meant.
func ToReader(sentence, before, name string) (string, bool) {
	names := strings.Fields(strings.ToLower(name))
	words := prose.Words(sentence)
	isReader := isLastSpokenOf(before, names)
	var out strings.Builder
	at := 0
	for i := 0; i < len(words); i++ {
		word, original := words[i], words[i].Of(sentence)
		stem, owns := strings.CutSuffix(word.Text, "'s")
		named := slices.Contains(names, stem) && isCapitalised(original) && !dayWords[stem] && !functionWords[stem]
		if !named && !thirdPersons[word.Text] {
			isReader = isReader && !mayBeSomebody(words, i, sentence)
			continue
		}
		startsClause := i == 0 || words[i-1].IsMark() || beforeSubject[words[i-1].Text]
		for named && slices.Contains(names, prose.At(words, i+1)) {
			i++
		}
		next, end, you := prose.At(words, i+1), words[i].End, toYou[word.Text]
		if word.Text == "they" && !ofSpeakers[next] && word.Start > 0 {
			continue // "He said they will arrive on Friday."
		}
		isContracted := i+1 < len(words) && words[i+1].Start <= end && !words[i+1].IsMark()
		isSubject := word.Text != "him" && (!named || startsClause)
		switch {
		case named && owns && !strings.HasSuffix(next, "ing"):
			you = "your"
		case named && !owns && !isCapitalised(nextOf(words, i, sentence)) && prose.At(words, i-1) != "mr":
			you, isReader = "you", true
		case named, !isReader, you == "", word.Text == "they" && !ofSpeakers[next]:
			return sentence, false
		}
		switch {
		case isContracted && next == "will":
			you, end, i = you+" will", words[i+1].End, i+1
		case isContracted:
			return sentence, false
		case you == "you" && isSubject && verbsAfter[next] != "":
			you, end, i = you+" "+verbsAfter[next], words[i+1].End, i+1
		case you == "you" && isSubject && (next == "to" || next == "and" || next == "also" || strings.HasSuffix(next, "s")):
			return sentence, false
		}
		if word.Start == 0 {
			you = "Y" + you[1:]
		}
		out.WriteString(sentence[at:max(at, word.Start)] + you)
		at = end
	}
	return out.String() + sentence[at:], true
}

func nextOf(words []prose.Word, i int, text string) string {
	if i+1 >= len(words) || words[i+1].Text == "i" {
		return ""
	}
	return words[i+1].Of(text)
}

// isLastSpokenOf reports that the text names the reader, and after that nobody who could be another "he" or "she".
func isLastSpokenOf(text string, names []string) bool {
	words := prose.Words(text)
	for i, word := range slices.Backward(words) {
		if slices.Contains(names, word.Text) {
			return prose.At(words, i-1) != "and"
		}
		if mayBeSomebody(words, i, text) {
			return false
		}
	}
	return false
}

// mayBeSomebody reports a capital that nothing explains, or a person such as "his boss". A name after "at" or "from" is a firm's.
func mayBeSomebody(words []prose.Word, i int, text string) bool {
	word, before := words[i], prose.At(words, i-1)
	_, isMonth := english.Months[word.Text]
	isFirm := before == "at" || before == "from" || before == "of" || i > 0 && !words[i-1].IsMark() && isCapitalised(words[i-1].Of(text)) && !functionWords[before] && !noteOpeners[before]
	isPlain := functionWords[word.Text] || dayWords[word.Text] || isMonth || noteOpeners[word.Text] || strings.HasSuffix(word.Text, "ed") && len(word.Text) > 5 ||
		word.Of(text) == strings.ToUpper(word.Of(text)) || thirdPersons[word.Text]
	return isCapitalised(word.Of(text)) && !isPlain && !isFirm || persons[word.Text]
}

var persons = english.Set("people in a note")
