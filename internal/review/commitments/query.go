package commitments

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"t2l/internal/lang/prose"
	"t2l/verify"
)

// State chooses between the rows that are open and those that are done.
type State int

// The states.
const (
	Open State = iota
	Finished
	Either
)

// Query chooses commitments. The zero value chooses all that are open.
type Query struct {
	State State
	// Side, if it is Mine or Theirs, keeps those rows and the Shared ones.
	Side Side
	// Today decides what is overdue. Overdue keeps only that.
	Today   time.Time
	Overdue bool
	// Each word of Party must be part of the name, address or organisation of somebody concerned.
	Party string
	// Each of Words must be in the quote, the proposal, the subject or a name, whatever its case, accents and ending.
	Words string
	// Account, if set, keeps the stored rows of one account.
	Account string
	// Limit, unless it is 0, is the most rows that are returned.
	Limit int
}

// Listing is the rows that a query chooses: the soonest due first, then those with no date, and last those set aside.
type Listing struct {
	Commitments []Commitment
	// Total counts them all, whatever the limit.
	Total int
}

// Choose answers a query from commitments in memory, as [Stored] does from the store.
func Choose(all []Commitment, q Query) Listing {
	party, words := q.terms()
	chosen := slices.DeleteFunc(slices.Clone(all), func(c Commitment) bool {
		return q.State == Open && c.Done != nil || q.State == Finished && c.Done == nil ||
			q.Side != "" && c.Side != q.Side && c.Side != Shared || q.Overdue && !q.isOverdue(&c) ||
			len(party) > 0 && !holdsAll(c.people(), party) || len(words) > 0 && !holdsAll(c.words()+c.people(), words)
	})
	slices.SortStableFunc(chosen, func(a, b Commitment) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), a.Written.Compare(b.Written))
	})
	listing := Listing{Commitments: chosen, Total: len(chosen)}
	if q.Limit > 0 {
		listing.Commitments = listing.Commitments[:min(q.Limit, len(listing.Commitments))]
	}
	q.markOverdue(listing.Commitments)
	return listing
}

func (q Query) isOverdue(c *Commitment) bool { return c.Done == nil && c.rank() < q.today() }

func (q Query) today() int { return dayNumber(q.Today.Format(time.DateOnly)) }

func (q Query) markOverdue(list []Commitment) {
	for i := range list {
		list[i].Overdue = q.isOverdue(&list[i])
	}
}

// terms returns what must be found among a row's people, and what anywhere.
func (q Query) terms() (party, words []string) {
	for word := range strings.FieldsSeq(Fold(q.Words)) {
		word = cmp.Or(strings.Trim(word, `"“”,.?`), word)
		// "Pumps" finds "pump", and "shipping" finds "ships". A stem that is spelt otherwise would not find the word itself.
		if stem := prose.Stem(word); strings.HasPrefix(word, stem) {
			word = stem
		}
		words = append(words, word)
	}
	return strings.Fields(Fold(q.Party)), words
}

func holdsAll(text string, terms []string) bool {
	return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
}

func (c *Commitment) people() string {
	people := slices.Concat(c.OwedTo, c.Between)
	if c.OwedBy != nil {
		people = append(people, *c.OwedBy)
	}
	var text strings.Builder
	for _, p := range people {
		text.WriteString(" " + p.Name + " " + p.Address + " " + p.Party)
	}
	return Fold(text.String())
}

func (c *Commitment) words() string {
	text := c.ID + " " + c.Shown() + " " + c.Subject + " " + c.Label
	for _, step := range c.Beside {
		text += " " + step.Quote
	}
	if c.Proposal != nil {
		text += " " + c.Proposal.Quote
	}
	return Fold(text)
}

// Fold returns text as a search sees it: in lower case, without accents, and with plain apostrophes.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= 0x300 && unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// undated sorts after every day.
const undated = 99999999

// rank is the day by which a commitment is sorted and falls due. One that is set aside ranks after every day, and so is never overdue.
func (c *Commitment) rank() int {
	return (undated+1)*slices.Index([]string{"", verify.Minor, verify.Done}, c.SetAside) + dayNumber(c.Due)
}

// dayNumber returns 20260314 for "2026-03-14".
func dayNumber(day string) int {
	number, err := strconv.Atoi(strings.ReplaceAll(day, "-", ""))
	if err != nil {
		return undated
	}
	return number
}
