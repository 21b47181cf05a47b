package party

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"t2l/mailbox/thread"
)

// sighting is a party's first appearance in a thread's headers.
type sighting struct {
	address thread.Address
	key     string
	// mark is what an imitator would copy, and skeleton is how it looks.
	mark, skeleton string
	// names are the display names that its people use.
	names        []string
	introducedBy string
	sent         bool
	addressed    bool
}

// mostCompared bounds the quadratic comparison on mass mailings. Senders are always compared.
const mostCompared = 200

// LookAlikes maps the Key of each party that may be imitating another to the address that it resembles.
// Of two that resemble each other the later is suspect, and so is the earlier if only the later
// is ever written to. The user's own addresses are never suspect.
func LookAlikes(t *thread.Thread, me []string) map[string]string {
	seen := sightings(t, me)
	suspects := map[string]string{}
	for i, later := range seen {
		if i >= mostCompared && !later.sent {
			continue
		}
		for _, earlier := range seen[:min(i, mostCompared)] {
			if !resembles(later, earlier) {
				continue
			}
			if !isMine(later, me) {
				suspects[later.key] = earlier.address.Email
			}
			if later.addressed && !earlier.addressed && !isMine(earlier, me) {
				suspects[earlier.key] = later.address.Email
			}
		}
	}
	return suspects
}

// Imitates reports whether the registered domain of an address could be mistaken for another party's.
func Imitates(a, other thread.Address) bool {
	a.Email = "@" + domain(a.Email)
	return resembles(newSighting(a, Key(a), ""), newSighting(other, Key(other), ""))
}

func isMine(s *sighting, me []string) bool {
	return slices.ContainsFunc(me, func(email string) bool { return Key(thread.Address{Email: email}) == s.key })
}

func sightings(t *thread.Thread, me []string) []*sighting {
	var seen []*sighting
	byKey, borrowed := map[string]*sighting{}, Borrowed(t, me)
	honest := map[string]bool{} // those who also write under a name of their own
	for i := 0; i < len(t.Messages) && len(borrowed) > 0; i++ {
		if from := t.Messages[i].From; from.Name != "" && borrowed[from] == "" {
			honest[from.Email] = true
		}
	}
	note := func(a thread.Address, sender string) *sighting {
		key := Key(a)
		s := byKey[key]
		if s == nil {
			s = newSighting(a, key, sender)
			byKey[key], seen = s, append(seen, s)
		}
		if borrowed[a] != "" && (s.names != nil || honest[a.Email]) {
			return s // That puts one message in doubt, and not all that a known party wrote.
		}
		if name := fullName(a); name != "" && !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
		return s
	}
	for _, email := range me {
		note(thread.Address{Email: email}, "").addressed = true
	}
	for _, m := range t.Turns() {
		sender := Key(m.From)
		for i, a := range Everyone(m) {
			if a.Email != "" && (i == 0 || !IsEncapsulated(a)) {
				s := note(a, sender)
				s.sent = s.sent || i == 0
				s.addressed = s.addressed || s.key != sender
			}
		}
	}
	return seen
}

func newSighting(a thread.Address, key, introducedBy string) *sighting {
	mark := label(a.Email)
	if IsPersonal(a) {
		mark, _, _ = strings.Cut(a.Email, "@")
	} else if unicodeForm, err := idna.ToUnicode(mark); err == nil {
		mark = unicodeForm
	}
	return &sighting{address: a, key: key, mark: mark, skeleton: skeleton(mark), introducedBy: introducedBy}
}

// fullName returns a display name of two or more words, in a form that ignores their order.
func fullName(a thread.Address) string {
	words := strings.Fields(a.Name)
	if len(words) < 2 {
		return ""
	}
	for i, word := range words {
		words[i] = skeleton(word)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func resembles(later, earlier *sighting) bool {
	personal := IsPersonal(earlier.address)
	if personal == IsPersonal(later.address) && later.mark != earlier.mark && mistakable(later.skeleton, earlier.skeleton) {
		return true
	}
	// What follows could be a sister company or a second mailbox, if the party itself brought it in.
	if later.introducedBy == earlier.key {
		return false
	}
	if slices.ContainsFunc(later.names, func(name string) bool { return slices.Contains(earlier.names, name) }) {
		return true
	}
	if personal {
		return later.mark == earlier.mark && len(later.mark) >= 6
	}
	_, host, _ := strings.Cut(later.address.Email, "@")
	return !IsPersonal(later.address) && len(earlier.mark) >= 4 && holdsName(host, earlier.mark)
}

// holdsName catches calder.co, calder-billing.example and calder.example.mailer.example for calder.
func holdsName(host, name string) bool {
	host = strings.TrimSuffix(host, "."+name) // Nobody chooses their top-level domain to imitate a name.
	dotted := func(s string) string { return "." + strings.ReplaceAll(s, "-", ".") + "." }
	return strings.Contains(dotted(host), dotted(name)) || len(name) >= 6 && strings.HasPrefix(host, name)
}

func mistakable(a, b string) bool {
	if a == b {
		return true
	}
	switch shorter := min(len(a), len(b)); {
	case shorter < 5:
		return false
	case shorter < 12:
		return withinEdits(a, b, 1)
	}
	return withinEdits(a, b, 2)
}

// withinEdits counts a swap of neighbours as one edit.
func withinEdits(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) <= edits
	}
	if edits == 0 {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinEdits(a[1:], b[1:], edits-1) || withinEdits(a[1:], b, edits-1) || withinEdits(a, b[1:], edits-1) ||
		swapped && withinEdits(a[2:], b[2:], edits-1)
}

var confusables = strings.NewReplacer(
	"rn", "m", "vv", "w", "cl", "d", "0", "o", "1", "l", "i", "l", "5", "s", "3", "e",
	// Cyrillic, then Greek.
	"а", "a", "с", "c", "ԁ", "d", "е", "e", "һ", "h", "і", "l", "ј", "j", "к", "k", "ӏ", "l", "м", "m", "о", "o",
	"р", "p", "ѕ", "s", "т", "t", "у", "y", "х", "x", "ԝ", "w",
	"α", "a", "ε", "e", "ι", "l", "κ", "k", "ν", "v", "ο", "o", "ρ", "p", "τ", "t", "υ", "u", "ı", "l",
)

func skeleton(name string) string { return confusables.Replace(letters(name)) }
