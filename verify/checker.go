package verify

import (
	"cmp"
	"slices"
	"strings"

	"t2l/internal/lang"
	"t2l/internal/lang/cue"
	"t2l/internal/lang/dates"
	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// checker holds one run of the checks.
type checker struct {
	thread    *thread.Thread
	me        []string
	unjudged  []string
	decisions Decisions

	turns []*turn
	// byMessageID lists a message before the history that it quotes.
	byMessageID map[string][]*turn
	sheaves     memo[string, *sheaf]
	wholeThread lazy[*sheaf]
	byParty     map[string][]*turn
	people      []thread.Address
	sidesNamed  memo[string, map[string]bool]
	// names holds each word of each person's name.
	names      prose.Set
	oneParty   bool
	lookAlikes map[string]string
	habits     map[string]dates.Order
	gists      map[excerpt]gist
	persons    map[thread.Address]Person
	// nameOf holds the first name given for each address, and firms what each organisation calls itself.
	nameOf map[string]string
	firms  memo[string, string]

	borrowed     map[thread.Address]string
	senderDoubts map[*thread.Message]flag
	aliases      lazy[map[string]bool]

	rows       []*row
	byClaim    map[string]*row
	byID       map[string]*row
	rejected   []Reject
	objections []*objection
	// objectionsTo holds them by the message whose rows they are against, or that they reply to.
	objectionsTo map[*turn][]*objection
	// overLimit says which messages have too many claims to check.
	overLimit []string
	// unplaced holds words that plainly change some promise, where nothing shows which.
	unplaced []excerpt
	terms    []*term

	// These serve only where threads are joined. crossings are those that are still questions.
	marking   string
	documents cue.Marks
	crossings []crossing
}

func newChecker(t *thread.Thread, options Options, d Decisions) *checker {
	c := &checker{
		thread: t, unjudged: options.Unjudged, decisions: d,
		byMessageID: map[string][]*turn{}, byParty: map[string][]*turn{}, names: prose.Set{}, nameOf: map[string]string{}, habits: map[string]dates.Order{},
		objectionsTo: map[*turn][]*objection{}, byClaim: map[string]*row{}, byID: map[string]*row{}, gists: map[excerpt]gist{}, persons: map[thread.Address]Person{},
	}
	for _, email := range options.Me {
		c.me = append(c.me, strings.ToLower(strings.TrimSpace(email)))
	}
	c.lookAlikes = party.LookAlikes(t, c.me)
	c.doubtSenders()
	c.meetPeople()
	for i := range t.Messages {
		carrier := &t.Messages[i]
		first := len(c.turns)
		for j := range carrier.History {
			c.addTurn(&carrier.History[j], carrier)
		}
		c.addTurn(carrier, carrier)
		for _, added := range slices.Backward(c.turns[first:]) {
			c.byMessageID[carrier.ID] = append(c.byMessageID[carrier.ID], added)
		}
	}
	return c
}

func (c *checker) meetPeople() {
	seen, parties := map[thread.Address]bool{}, map[string]bool{}
	for _, m := range c.thread.Turns() {
		for _, person := range party.Everyone(m) {
			if seen[person] || person == (thread.Address{}) {
				continue
			}
			seen[person], c.people = true, append(c.people, person)
			if person.Email != "" {
				parties[party.Key(person)] = true
			}
			if person.Email != "" && c.borrowed[person] == "" {
				c.nameOf[person.Email] = cmp.Or(c.nameOf[person.Email], person.Name)
			}
			for _, word := range nameWords(person) {
				c.names[word] = true
			}
		}
	}
	c.oneParty = len(parties) <= 1
}

var roleWords = english.Set("role words")

func nameWords(person thread.Address) []string {
	var words []string
	for _, word := range prose.Words(person.Name) {
		if len(word.Text) > 1 && !word.IsMark() && !roleWords[word.Text] {
			words = append(words, word.Text)
		}
	}
	return words
}

func (c *checker) addTurn(m, carrier *thread.Message) {
	t := &turn{Message: m, order: len(c.turns), carrier: carrier, party: party.Key(m.From)}
	c.takeSides(t)
	t.foreign = !m.Hearsay() && lang.IsForeign(m.OwnText())
	for i, own := range m.Own {
		t.passages = append(t.passages, &passage{turn: t, order: i, text: own.Text, answers: own.Answers})
	}
	t.placeUnsure()
	c.turns, c.byParty[t.party] = append(c.turns, t), append(c.byParty[t.party], t)
}

func (c *checker) takeSides(t *turn) {
	t.side = c.sideOf(t.From)
	t.mine = slices.ContainsFunc(c.me, func(email string) bool { return c.sideOf(thread.Address{Email: email}) == t.side })
}

func (c *checker) sideOf(person thread.Address) string {
	if c.oneParty {
		return strings.ToLower(person.String())
	}
	return party.Key(person)
}

// sameParty is false where either sender is unknown, unless the message is the same.
func sameParty(a, b *turn) bool { return a == b || a.party != "" && a.party == b.party }

func (c *checker) isLookAlike(person thread.Address) bool {
	return len(c.lookAlikes) > 0 && c.lookAlikes[party.Key(person)] != ""
}

// isGenuine reports that nothing casts doubt on who sent the message.
func (c *checker) isGenuine(t *turn) bool {
	return !c.isLookAlike(t.From) && !c.isLookAlike(t.QuotedBy) && !c.isForged(t)
}

// isMine reports a message from the user's side.
func (c *checker) isMine(t *turn) bool { return t.mine }
