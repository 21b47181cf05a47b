package llm

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestMessage = 200
	// echoWords in a row make a message an echo of the mail. Fewer are shared by chance, as in "is too low".
	echoWords = 4
	// These count bytes.
	secretRun, unspacedRun = 5, 8
)

// redact returns the start of a server's message, for an error or a log. One that echoes the mail
// or a secret gives "", and any other loses the names and figures that the mail has too.
func redact(message, mail string, config Config) string {
	message = strings.NewReplacer(`\n`, " ", `\r`, " ", `\t`, " ").Replace(message)
	message = strings.Join(strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }), " ")
	secrets := config.APIKey
	if strings.ContainsAny(config.BaseURL, "@?") {
		secrets += " " + config.BaseURL
	}
	// An echo is looked for beyond the cut, so that its first few words do not show.
	examined := message[:min(len(message), 2*longestMessage)]
	if strings.HasPrefix(message, "<") || echoes(examined, mail) || sharesRun(examined, secrets, secretRun) {
		return ""
	}
	words := strings.Fields(strings.ToValidUTF8(message[:min(len(message), longestMessage)], ""))
	for i, word := range words {
		opensSentence := i == 0 || strings.HasSuffix(words[i-1], ".")
		if isPrivate(word, opensSentence, mail) {
			words[i] = "…"
		}
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`[\pL\pN]+`)

func echoes(message, mail string) bool {
	wordsOf := func(text string) []string { return plainWord.FindAllString(strings.ToLower(text), -1) }
	words, mailWords := wordsOf(message), " "+strings.Join(wordsOf(mail), " ")+" "
	for i := range len(words) - echoWords + 1 {
		if strings.Contains(mailWords, " "+strings.Join(words[i:i+echoWords], " ")+" ") {
			return true
		}
	}
	return false
}

// isPrivate reports whether the mail has a word that is more than ordinary: a name, address, figure or quotation.
func isPrivate(word string, opensSentence bool, mail string) bool {
	bare := strings.TrimFunc(word, unicode.IsPunct)
	if utf8.RuneCountInString(bare) < len(bare) && sharesRun(bare, mail, unspacedRun) {
		return true
	}
	isName := !opensSentence && strings.ContainsFunc(bare, unicode.IsUpper)
	isQuoted := strings.ContainsAny(strings.Replace(word, bare, "", 1), `"'“”`)
	return len(bare) > 2 && (isName || isQuoted || strings.ContainsAny(bare, "@0123456789")) && strings.Contains(mail, bare)
}

// sharesRun reports whether two texts have so many bytes in a row in common, or one is all in the other.
func sharesRun(message, text string, length int) bool {
	message, text = strings.ToLower(message), strings.ToLower(text)
	length = min(length, len(message), len(text))
	for i := 0; length > 0 && i+length <= len(message); i++ {
		if strings.Contains(text, message[i:i+length]) {
			return true
		}
	}
	return false
}
