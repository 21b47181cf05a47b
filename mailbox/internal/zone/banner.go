package zone

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	bannerOpeners  = phraseSet(markers("gateway banner openers"))
	bannerOrigins  = phrases(markers("gateway banner origins"))
	bannerSubjects = phrases(markers("gateway banner subjects"))
	bannerAdvice   = phrases(markers("gateway banner advice"))
	tagWords       = wordSet(markers("gateway tag words"))
	personalWords  = wordSet(markers("words in no banner"))
)

// bannerTag is a label in brackets or stars, or before a colon or dash.
var bannerTag = regexp.MustCompile(`^(?:\[([\pL :!-]{3,50})\][ :–-]*|[\[(<{*#!=~_-]+ ?([\pL :!-]{3,50}?) ?[\])>}*#!=~_-]+(?:[ :–-]+|$)|([\pL -]{3,30}?)(?::| [-–]|!) +)`)

const (
	// longestBanner is in lines.
	longestBanner = 12
	bannerTrim    = "*!#=~_-|[]()<>{} \t⚠\ufe0f❗🚨⛔"
)

// dropBanner takes out what a gateway wrote at line i, in quotations as in the sender's own words, so that the two still match.
func (o *outliner) dropBanner(i int) {
	lines := o.lines
	ruled := i == o.floor+1 && isRule(lines[i-1].text)
	if lines[i].role == dropped || i > o.floor && lines[i].blanks == 0 && lines[i].depth == lines[i-1].depth && !ruled {
		return
	}
	n := bannerLength(lines[i:min(len(lines), i+longestBanner)])
	setRole(lines[i:i+n], dropped)
	if n > 0 && ruled {
		lines[i-1].role = dropped
	}
}

// bannerLength counts the lines that are wholly a gateway's warning, and cuts it off the line on which the writer's words start.
func bannerLength(lines []line) int {
	first := trimStart(lines[0].text)
	if n, fenced := fencedBanner(lines); fenced {
		return n
	}
	opening := first
	if first != "" && strings.IndexByte(bannerTrim, first[0]) >= 0 {
		opening = strings.TrimLeft(first, bannerTrim)
	}
	if !bannerOpeners.starts(opening) && !strings.HasPrefix(first, "[") {
		return 0
	}
	n, rest, begun := 0, first, false
	for n < len(lines) && lines[n].depth == lines[0].depth {
		if tag := tagLength(rest); tag > 0 {
			rest, begun = rest[tag:], true
		} else if sentence, more, after := nextSentence(rest, lines[n+1:]); begun && isRule(rest) || isBannerSentence(sentence, begun) {
			n, rest, begun = n+more, after, true
		} else {
			break
		}
		if closing := firstWord(rest); isRule(closing) {
			rest = trimStart(rest[len(closing):])
		}
		if strings.Trim(rest, bannerTrim) == "" {
			n++
			if n == len(lines) {
				return n
			}
			rest = trimStart(lines[n].text)
		}
	}
	if begun && len(rest) < len(trimStart(lines[n].text)) {
		lines[n].text = trimStart(rest)
	}
	return n
}

// fencedBanner finds Proofpoint's, whose first and last words are markers.
func fencedBanner(lines []line) (n int, fenced bool) {
	const start, end = "BannerStart", "BannerEnd"
	startsBelow := len(lines) > 1 && len(lines[0].text) > widestWrap && strings.HasSuffix(lines[1].text, start)
	if !strings.HasSuffix(firstWord(trimStart(lines[0].text)), start) && !startsBelow {
		return 0, false
	}
	for i := range lines {
		if _, rest, found := strings.Cut(lines[i].text, end); found && trim(rest) == "" {
			return i + 1, true
		} else if found {
			lines[i].text = trimStart(rest)
			return i, true
		}
	}
	return 0, false
}

// tagLength measures a label such as "[EXTERNAL EMAIL]" at the start of text.
func tagLength(text string) int {
	head := text[:min(len(text), widestWrap)]
	if !startsWithTagWord(head) {
		return 0
	}
	match := bannerTag.FindStringSubmatch(head)
	if match == nil {
		return 0
	}
	label := strings.ToLower(match[1] + match[2] + match[3])
	for field := range fields(label) {
		if word := bare(field); word != "" && !tagWords.get(word) {
			return 0
		}
	}
	// "External:" may head the writer's own line about the outside of a house.
	isPlain := match[3] != "" && match[3] != strings.ToUpper(match[3]) && !strings.Contains(label, " ")
	if isPlain || label != "ext" && !containsAny(label, bannerOrigins) && (text[0] != '[' || !bannerOpeners.starts(label)) {
		return 0
	}
	return len(text) - len(trimStart(text[len(match[0]):]))
}

// startsWithTagWord spares most lines the pattern. A word with a hyphen is left to it.
func startsWithTagWord(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	rest := strings.TrimLeftFunc(text, unicode.IsLetter)
	return tagWords.get(text[:len(text)-len(rest)]) || strings.HasPrefix(rest, "-")
}

// nextSentence returns the sentence that starts text, how many lines below it was wrapped onto, and the rest of its last line.
func nextSentence(text string, below []line) (sentence string, more int, rest string) {
	for {
		for i := 0; i < min(len(text), longestAttribution); i++ {
			if i+1 < len(text) && text[i+1] == ' ' && strings.IndexByte(".!?]", text[i]) >= 0 {
				return sentence + text[:i+1], more, trimStart(text[i+1:])
			}
		}
		sentence += text + " "
		if more == len(below) || below[more].blanks > 0 || endsSentence(text) || strings.HasSuffix(text, "]") || !startsLower(trimStart(below[more].text)) && len(text) < narrowestWrap-10 {
			return sentence, more, ""
		}
		text, more = trimStart(below[more].text), more+1
	}
}

// isBannerSentence needs the first sentence to say where the mail came from. Later ones may only give advice.
func isBannerSentence(sentence string, begun bool) bool {
	if len(sentence) > longestAttribution || isSpecific(sentence) {
		return false
	}
	sentence = strings.ToLower(strings.Trim(sentence, bannerTrim))
	if !begun && !containsAny(sentence, bannerSubjects) {
		return false
	}
	words := 0
	for field := range fields(sentence) {
		if personalWords.get(bare(field)) {
			return false
		}
		words++
	}
	advice := 0
	for _, phrase := range bannerAdvice {
		if strings.Contains(sentence, phrase) {
			advice++
		}
	}
	if containsAny(sentence, bannerOrigins) && containsAny(sentence, bannerSubjects) && (advice > 0 || bannerOpeners.starts(sentence)) {
		return true
	}
	return advice > 1 && (begun || words > 5 && strings.Contains(sentence, "link") && containsAny(sentence, bannerSubjects))
}
