package verify

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"t2l/candidate"
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// doubtSender returns why a message may not be from whom it seems to be. It is zero if nothing says so.
func (c *checker) doubtSender(m *thread.Message, dealt func() dealings) flag {
	switch {
	case m.FromOutside && c.isMe(m.From):
		return flag{flagForged, "the message bears your address, but came from outside, and has no copy in Sent"}
	case m.FailedDMARC:
		return flag{flagFailedDMARC, fmt.Sprintf("the message failed DMARC at your mail server, so it may not be from %s", m.From)}
	case c.borrowed[m.From] != "" && !c.isLookAlike(m.From):
		return flag{flagBorrowedName, fmt.Sprintf("%s writes under the name “%s”, which passes for %s", m.From, m.From.Name, c.borrowed[m.From])}
	case m.Via.Email != "" && !c.mayRelay(m.Via, m.From, dealt()):
		return flag{flagRelayed, fmt.Sprintf("the message came from %s, and only its word says that %s wrote it", m.Via, m.From)}
	}
	return flag{}
}

// dealings holds the parties that wrote directly, and those that the user's side wrote to.
type dealings struct{ wrote, writtenTo map[string]bool }

func (c *checker) dealings() dealings {
	d := dealings{map[string]bool{}, map[string]bool{}}
	for i := range c.thread.Messages {
		m := &c.thread.Messages[i]
		if m.Via.Email != "" {
			continue
		}
		d.wrote[party.Key(m.From)] = true
		if c.isOnMySide(m.From) {
			for _, person := range party.Everyone(m) {
				d.writtenTo[party.Key(person)] = true
			}
		}
	}
	return d
}

// mayRelay reports whether a list or mailing service can be believed about who wrote through it. Anybody can claim
// to be one, so it must belong to the writer or the user, or be a list that the user's side has written to.
func (c *checker) mayRelay(relay, author thread.Address, d dealings) bool {
	key := party.Key(relay)
	return party.Same(relay, author) || c.isOnMySide(relay) ||
		!d.wrote[key] && !c.isLookAlike(relay) && d.writtenTo[key]
}

func (c *checker) isOnMySide(person thread.Address) bool {
	return slices.ContainsFunc(c.me, func(email string) bool { return party.Same(person, thread.Address{Email: email}) })
}

// isForged reports a message whose sender is in doubt, for another reason than a look-alike address.
func (c *checker) isForged(t *turn) bool { return c.senderDoubts[t.carrier].code != "" }

func (c *checker) doubtSenders() {
	c.borrowed, c.senderDoubts = party.Borrowed(c.thread, c.me), map[*thread.Message]flag{}
	dealings := sync.OnceValue(c.dealings)
	for i := range c.thread.Messages {
		m := &c.thread.Messages[i]
		if doubt := c.doubtSender(m, dealings); doubt.code != "" {
			c.senderDoubts[m] = doubt
		}
	}
}

// dropForgedChanges keeps a forged message from undoing a genuine promise, unless a person vouches for it. The review asks.
func (c *checker) dropForgedChanges() {
	for _, r := range c.rows {
		change := cmp.Or(r.change(), r.doubtedBy)
		if change == nil || !c.isForged(change.turn) || c.isForged(r.turn) || r.linkedByPerson || slices.Contains(c.decisions.Keep, c.idAt(*change)) {
			continue
		}
		r.status, r.mayGiveWayTo, r.replacedBy, r.withdrawal = candidate.Firm, change, nil, nil
		r.clearDoubt()
	}
}

// doubtWords returns why a reader may have seen other words than these. It is zero if nothing says so.
func doubtWords(e excerpt) flag {
	if isReordered(e) {
		return flag{flagDirection, "invisible direction marks make a reader see its letters or figures in another order"}
	}
	if difference := e.differenceInCopies(); difference != "" {
		return flag{flagCopiesDiffer, "another copy of the message, with the same Message-ID, " + difference}
	}
	return flag{}
}

// flagAuthenticity flags words that their seeming writer may never have sent.
func (c *checker) flagAuthenticity(r *row) {
	for _, doubt := range []flag{c.senderDoubts[r.turn.carrier], doubtWords(r.excerpt)} {
		if doubt.code != "" {
			r.planted = true
			r.flag(doubt.code, "%s", doubt.text)
		}
	}
}
