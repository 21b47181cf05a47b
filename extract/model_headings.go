package extract

import (
	"fmt"
	"slices"

	"t2l/internal/party"
	"t2l/mailbox/thread"
)

const shownRecipients = 3

// turnHeadings tells a model who wrote each turn, for which side, to whom, when, and in reply to what.
func turnHeadings(turns []*thread.Message) []string {
	headings := make([]string, len(turns))
	numbers, sides := map[string]int{}, sideNames{}
	for i, m := range turns {
		heading := fmt.Sprintf("Message %d%s from %s: %s", i+1, origin(m, numbers), sides.of(m.From), shownAddress(m.From))
		for _, to := range m.To[:min(len(m.To), shownRecipients)] {
			heading += fmt.Sprintf(", to %s: %s", sides.of(to), contextLine(to.String()))
		}
		if !m.Date.IsZero() {
			heading += m.Date.Format(", Monday 2006-01-02")
		}
		if m.Automatic {
			heading += ", sent automatically"
		}
		if !m.Hearsay() {
			numbers[m.ID] = i + 1
		}
		headings[i] = heading
	}
	return headings
}

// origin names only the message that m itself replies to, never an ancestor of a missing one.
func origin(m *thread.Message, numbers map[string]int) string {
	switch {
	case m.Forwarded:
		return ", forwarded by " + contextLine(m.QuotedBy.String()) + ","
	case m.Hearsay():
		return ", known only as quoted by " + contextLine(m.QuotedBy.String()) + ","
	case len(m.References) == 0:
		return ""
	}
	if parent, ok := numbers[m.References[len(m.References)-1]]; ok {
		return fmt.Sprintf(", replying to %d,", parent)
	}
	return ""
}

// sideNames holds the parties in the order in which they appear.
type sideNames []string

func (s *sideNames) of(a thread.Address) string {
	key := party.Key(a)
	if key == "" {
		return "an unknown side"
	}
	if !slices.Contains(*s, key) {
		*s = append(*s, key)
	}
	const letters = 26
	i := slices.Index(*s, key)
	if i >= letters {
		return fmt.Sprint("side ", i+1)
	}
	return fmt.Sprintf("side %c", 'A'+i)
}

func shownAddress(a thread.Address) string {
	switch {
	case a == thread.Address{}:
		return "an unknown sender"
	case a.Name == "" || a.Email == "":
		return contextLine(a.String())
	}
	return contextLine(a.Name + " (" + a.Email + ")")
}
