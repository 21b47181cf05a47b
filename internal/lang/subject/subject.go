// Package subject finds what a subject line is about.
package subject

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/english"
)

// Topic returns a decoded subject without the "Re:", "Fwd:" and gateway tags that mail
// gathers on its way, and whether any of them marks it as a reply or forward.
// A list's tag stays, since other brackets, such as a ticket number, look the same.
func Topic(subject string) (topic string, reply bool) {
	tag, whole := "", subject
	for {
		subject = strings.TrimLeft(subject, " ")
		if rest, ok := cutReplyPrefix(subject); ok {
			subject, reply = rest, true
			continue
		}
		label, rest := cutTag(subject)
		switch {
		case label == "" || rest == "":
		case isGatewayTag(label):
			subject = strings.TrimLeft(rest, " :-")
			continue
		case label[0] == '[' && (tag == "" || tag == label):
			tag, subject = label, rest
			continue
		}
		break
	}
	subject, forwarded := strings.CutSuffix(subject, " (fwd)")
	if strings.HasSuffix(subject, "]") {
		if open := strings.LastIndex(subject, " ["); open > 0 && isGatewayTag(subject[open:]) {
			subject = subject[:open]
		}
	}
	if tag != "" {
		if len(tag)+1+len(subject) == len(whole) && whole[len(tag)] == ' ' {
			return whole, reply // nothing was taken out
		}
		subject = strings.TrimSpace(tag + " " + subject)
	}
	return subject, reply || forwarded
}

// cutReplyPrefix removes "Re:", "RE[2]:", "AW :", "回复：" and their kin.
func cutReplyPrefix(subject string) (rest string, ok bool) {
	const longest = 32
	head := subject[:min(len(subject), longest)]
	colon := strings.IndexByte(head, ':')
	if wide := strings.Index(head, "："); wide >= 0 && (colon < 0 || wide < colon) {
		colon = wide
	}
	if colon < 0 || head[0] == '[' {
		return subject, false
	}
	switch strings.ToLower(strings.TrimRight(head[:colon], " 0123456789[]()^*.")) {
	case "re", "fw", "fwd", "aw", "wg", "antw", "antwort", "sv", "vs", "vb", "vl", "tr", "rép", "réf", "rv", "res", "enc",
		"r", "rif", "i", "odp", "pd", "doorst", "ynt", "ilt", "vá", "απ", "σχετ", "πρθ", "отв", "ответ", "пересл", "השב", "رد",
		"回复", "回覆", "答复", "答覆", "转发", "轉寄", "返信", "転送", "회신", "답장", "전달",
		"automatic reply", "autoreply", "out of office", "automatische antwort", "réponse automatique":
		_, size := utf8.DecodeRuneInString(subject[colon:])
		return subject[colon+size:], true
	}
	return subject, false
}

// cutTag cuts a leading "[tag]", "(tag)", "**tag**" or "TAG:".
func cutTag(subject string) (tag, rest string) {
	const longest = 48
	if subject == "" {
		return "", ""
	}
	head, end := subject[:min(len(subject), longest)], 0
	switch subject[0] {
	case '[', '(', '{', '<':
		end = strings.IndexAny(head, "])}>") + 1
	case '*':
		inner := strings.TrimLeft(head, "*")
		if star := strings.IndexByte(inner, '*'); star >= 0 {
			end = len(head) - len(strings.TrimLeft(inner[star:], "*"))
		}
	default:
		end = strings.IndexByte(head, ':') + 1
	}
	return subject[:end], subject[end:]
}

var (
	gatewayTags      = english.Lines("gateway tags")
	gatewayTagStarts = english.Lines("gateway tag starts")
)

func isGatewayTag(tag string) bool {
	words := strings.ToLower(strings.TrimFunc(tag, func(r rune) bool { return !unicode.IsLetter(r) }))
	if len(words) < len("ext") {
		return false
	}
	if bracketed := !strings.HasSuffix(tag, ":"); bracketed {
		for _, start := range gatewayTagStarts {
			if strings.HasPrefix(words, start) {
				return true
			}
		}
	}
	return slices.Contains(gatewayTags, words)
}

// IsForward reports a subject that starts with "Fw:" or "Fwd:".
func IsForward(subject string) bool {
	prefix, _, found := strings.Cut(strings.ToLower(subject), ":")
	return found && (prefix == "fw" || prefix == "fwd")
}
