package zone

import (
	"slices"
	"strings"
	"unicode"

	"t2l/mailbox/thread"
)

// findEmail returns the first address in text, in lower case. List archives write "<nora at quillfern.example>".
func findEmail(text string) string {
	local, domain := cutEmail(text)
	if local == "" {
		return ""
	}
	return strings.ToLower(local + "@" + domain)
}

func hasEmail(text string) bool {
	local, _ := cutEmail(text)
	return local != ""
}

func cutEmail(text string) (local, domain string) {
	if !mayHoldDomain(text) {
		return "", ""
	}
	for _, sign := range [...]string{"@", " at ", " <at> "} {
		for before, rest, found := strings.Cut(text, sign); found; before, rest, found = strings.Cut(rest, sign) {
			start := len(before)
			for start > 0 && inAddress(before[start-1]) {
				start--
			}
			end := 0
			for end < len(rest) && inAddress(rest[end]) {
				end++
			}
			local, domain = strings.TrimLeft(before[start:], "'*."), strings.TrimRight(rest[:end], "'*.")
			// Lotus Notes has paths that only look like addresses, and "at 9.14" is a time.
			if local != "" && strings.Contains(domain, ".") && isLetter(domain[len(domain)-1]) && !strings.Contains(local+domain, "/") {
				return local, domain
			}
		}
	}
	return "", ""
}

// mayHoldDomain looks for a dot within a word, which few lines have.
func mayHoldDomain(text string) bool {
	for _, rest, found := strings.Cut(text, "."); found; _, rest, found = strings.Cut(rest, ".") {
		if rest != "" && inAddress(rest[0]) {
			return true
		}
	}
	return false
}

func inAddress(c byte) bool {
	return isLetter(c) || isDigit(c) || strings.IndexByte(".-_+'*/=&%#", c) >= 0
}

// parseAddress reads one person from a quoted header.
func parseAddress(text string) thread.Address {
	text = withoutDirectionMarks(text[:min(len(text), longestAttribution)])
	address := thread.Address{Email: findEmail(text)}
	for _, words := range [...]string{"On Behalf Of ", "on behalf of ", "Im Auftrag von ", "De la part de "} {
		if _, author, found := strings.Cut(text, words); found {
			return parseAddress(author)
		}
	}
	name := text
	if end := strings.IndexAny(text, "<[/@("); end >= 0 && (end > 0 || text[0] != '(') {
		name = text[:end]
		if text[end] == '@' && address.Email != "" {
			name = name[:strings.LastIndexByte(name, ' ')+1]
		}
	}
	if address.Email == "" || !hasEmail(name) {
		address.Name = strings.ToValidUTF8(trim(strings.Trim(trim(name), `"'*(), `)), "")
	}
	return address
}

// parseAddresses reads a list. Outlook parts people by semicolons, and may put a comma in a name.
func parseAddresses(text string) []thread.Address {
	var list []thread.Address
	separator := ","
	if strings.Contains(text, ";") || isSurnameFirst(text) {
		separator = ";"
	}
	start, quoted := 0, false
	for i := 0; i <= len(text); i++ {
		if i < len(text) && text[i] == '"' {
			quoted = !quoted
		}
		if i == len(text) || text[i] == separator[0] && !quoted {
			if address := parseAddress(text[start:i]); address != (thread.Address{}) {
				list = append(list, address)
			}
			start = i + 1
		}
	}
	return list
}

// isSurnameFirst recognises a lone "Pellam, Nora".
func isSurnameFirst(text string) bool {
	surname, rest, _ := strings.Cut(text, ",")
	return !strings.ContainsAny(trim(surname), ` @"`) && !strings.Contains(rest, ",")
}

// nameWords returns the words of a name in lower case, without initials or what is in brackets.
func nameWords(name string) []string {
	if before, _, _ := strings.Cut(name, "("); trim(before) != "" {
		name = before
	}
	name, _, _ = strings.Cut(name, " - ")
	found := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
	return slices.DeleteFunc(found, func(word string) bool { return len(word) == 1 })
}

func localPart(email string) string {
	local, _, _ := strings.Cut(email, "@")
	return local
}

// namesOf returns the words by which a person may sign or be named.
func namesOf(a thread.Address) []string {
	if a.Name != "" {
		return nameWords(a.Name)
	}
	return nameWords(localPart(a.Email))
}

// sameAuthor compares the author in a quoted header with that of a known message.
func sameAuthor(alleged, known thread.Address) headerFit {
	if alleged.Email != "" && alleged.Email == known.Email || alleged.Name != "" && alleged.Name == known.Name {
		return agrees
	}
	if strings.Contains(alleged.Email, "-bounces") {
		// A list has put its own address in place of the author's.
		return unknown
	}
	names, others := namesOf(alleged), append(namesOf(known), nameWords(localPart(known.Email))...)
	shared := 0
	for _, name := range names {
		if slices.Contains(others, name) {
			shared++
		}
	}
	switch {
	case shared > 0 && (shared >= 2 || shared == len(names)):
		return agrees
	case alleged.Email != "" && known.Email != "" && shared == 0:
		return differs
	case len(names) == 0 || known.Name == "" || shared > 0:
		return unknown
	}
	return differs
}

// directory finds the address for a bare name. A name that two addresses share maps to "".
type directory map[string]string

func nameKey(name string) string {
	found := nameWords(name)
	slices.Sort(found)
	return strings.Join(found, " ")
}

func (d directory) add(a thread.Address) {
	if a.Email == "" {
		return
	}
	d.file(nameKey(a.Name), a.Email)
	if key := nameKey(localPart(a.Email)); strings.Contains(key, " ") {
		d.file(key, a.Email)
	}
}

func (d directory) file(key, email string) {
	if old, taken := d[key]; taken && old != email {
		email = ""
	}
	if key != "" {
		d[key] = email
	}
}

func everyone(m *thread.Message) []*thread.Address {
	people := []*thread.Address{&m.From}
	for _, list := range [][]thread.Address{m.To, m.Cc} {
		for i := range list {
			people = append(people, &list[i])
		}
	}
	return people
}

// completeAddresses gives bare names in history the address that goes with them elsewhere in the thread.
// Real headers come first, since anybody can type a quoted one.
func completeAddresses(t *thread.Thread) {
	var nameOnly, alleged []*thread.Address
	for i := range t.Messages {
		for j := range t.Messages[i].History {
			for _, a := range everyone(&t.Messages[i].History[j]) {
				if a.Email == "" {
					nameOnly = append(nameOnly, a)
				} else {
					alleged = append(alleged, a)
				}
			}
		}
	}
	if len(nameOnly) == 0 {
		return
	}
	inHeaders, inHistory := directory{}, directory{}
	for i := range t.Messages {
		for _, a := range everyone(&t.Messages[i]) {
			inHeaders.add(*a)
		}
	}
	for _, a := range alleged {
		inHistory.add(*a)
	}
	for _, a := range nameOnly {
		key := nameKey(a.Name)
		email, listed := inHeaders[key]
		if !listed {
			email = inHistory[key]
		}
		a.Email = email
	}
}
