package party

import (
	"slices"
	"strings"

	"t2l/mailbox/thread"
)

// Borrowed maps each sender whose display name passes for somebody of another party to that somebody's address.
// The name may hold their full name or their address, or be that of their firm.
func Borrowed(t *thread.Thread, me []string) map[thread.Address]string {
	people, byEmail := introductions(t, me)
	borrowed, tried := map[thread.Address]string{}, map[thread.Address]bool{}
	for i := range t.Messages {
		sender := t.Messages[i].From
		if tried[sender] || sender.Name == "" || sender.Email == "" || IsAmong(sender, me) {
			continue
		}
		tried[sender] = true
		self, shown := byEmail[sender.Email], skeletons(nameParts(sender.Name))
		for _, owner := range people[:min(len(people), mostCompared)] {
			if owner.key != self.key && (owner.mine || owner.message <= i) && owner.isShownIn(sender, shown) && !owner.vouchedFor(self, sender) {
				borrowed[sender] = owner.Email
				break
			}
		}
	}
	return borrowed
}

// introduction is an address, with the first name that it was given.
type introduction struct {
	thread.Address
	key, by string
	message int
	mine    bool
	// fullName is how the name looks, if it is a person's own.
	fullName []string
}

func introductions(t *thread.Thread, me []string) (people []*introduction, byEmail map[string]*introduction) {
	byEmail = map[string]*introduction{}
	for i := range t.Messages {
		sender := Key(t.Messages[i].From)
		for _, a := range Everyone(&t.Messages[i]) {
			known := byEmail[a.Email]
			if known == nil && a.Email != "" {
				known = &introduction{Address: thread.Address{Email: a.Email}, key: Key(a), by: sender, mine: IsAmong(a, me)}
				byEmail[a.Email], people = known, append(people, known)
			}
			if known == nil || known.Name != "" || a.Name == "" {
				continue
			}
			known.Name, known.message = a.Name, i
			// Two firms may each have a "Front Desk".
			if parts := ownName(a.Name); len(parts) > 1 && (Spells(a.Email, a.Name) || known.mine && !slices.ContainsFunc(parts, isRole)) {
				known.fullName = skeletons(parts)
			}
		}
	}
	return people, byEmail
}

func isRole(word string) bool { return roleWords[word] || legalForms[word] }

func skeletons(words []string) []string {
	looks := make([]string, len(words))
	for i, word := range words {
		looks[i] = confusables.Replace(word)
	}
	return looks
}

func (owner *introduction) isShownIn(sender thread.Address, shown []string) bool {
	if owner.fullName != nil && !slices.ContainsFunc(owner.fullName, func(word string) bool { return !slices.Contains(shown, word) }) {
		return true
	}
	if IsPersonal(owner.Address) {
		return strings.Contains(strings.ToLower(sender.Name), owner.Email)
	}
	firm := letters(label(owner.Email))
	return strings.Contains(strings.ToLower(sender.Name), "@"+owner.key) ||
		!strings.Contains(letters(sender.Email), firm) && strings.Join(slices.DeleteFunc(nameParts(sender.Name), isRole), "") == firm
}

// vouchedFor reports a second mailbox or a namesake, whom the owner's party itself wrote to under that name.
func (owner *introduction) vouchedFor(self *introduction, sender thread.Address) bool {
	if NameKey(self.Name) != NameKey(sender.Name) {
		return false
	}
	return self.by == owner.key || !owner.mine && self.message < owner.message
}
