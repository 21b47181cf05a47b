package letter

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"t2l/internal/lang/prose"
	"t2l/internal/proof/evidence"
	"t2l/verify"
)

func personalName(p verify.Person) string { return evidence.PersonalName(p.Name) }

func name(p verify.Person) string { return cmp.Or(personalName(p), p.Email, p.Name) }

// organisation returns the name of a person's firm, or "" if the mail gave none.
func organisation(p verify.Person) string {
	isDomain := strings.Contains(p.Party, ".") && p.Party == strings.ToLower(p.Party)
	if p.Party == p.Name || p.Party == personalName(p) || isDomain {
		return ""
	}
	return p.Party
}

// sameName reports whether two names may be one person's: "Z. Hart" and "Zoë Hart", or "Zoë" and "Dr Zoë Hart".
func sameName(a, b string) bool {
	short, long := strings.Fields(strings.ToLower(a)), strings.Fields(strings.ToLower(b))
	if len(short) > len(long) {
		short, long = long, short
	}
	return !slices.ContainsFunc(short, func(part string) bool {
		return !slices.ContainsFunc(long, func(other string) bool {
			return strings.HasPrefix(other, strings.Trim(part, ".,")) || strings.HasPrefix(part, strings.Trim(other, ".,"))
		})
	})
}

// samePerson also matches a second address of somebody's, and their bare name in quoted history.
func samePerson(p, other verify.Person) bool {
	if p.Email != "" && p.Email == other.Email {
		return true
	}
	return personalName(p) != "" && personalName(p) == personalName(other) && (p.Email == "" || p.Party == other.Party && p.Party != "" && p.Party != p.Name)
}

// each returns the distinct, non-empty descriptions of people.
func each(people []verify.Person, describe func(verify.Person) string) []string {
	var texts []string
	seen := map[string]bool{"": true}
	for _, p := range people {
		if text := describe(p); !seen[text] {
			texts, seen[text] = append(texts, text), true
		}
	}
	return texts
}

// series joins texts as "a, b and c".
func series(texts []string) string {
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " and " + texts[last]
	}
	return strings.Join(texts, "")
}

func oneLine(text string) string { return prose.Collapse(evidence.Printable(text)) }

// lines stacks the texts that are not empty.
func lines(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if line := oneLine(text); line != "" {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// labelled returns label and text together, or "" if there is no text.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func quoted(q verify.Quotation) string {
	return "“" + evidence.WithoutQuoteMarks(oneLine(q.Text)) + "”"
}

func lastCharacter(text string) string {
	_, size := utf8.DecodeLastRuneInString(text)
	return text[len(text)-size:]
}
