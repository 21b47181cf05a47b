package verify

import (
	"fmt"
	"slices"
	"strings"

	"t2l/internal/lang/english"
	"t2l/internal/lang/prose"
	"t2l/internal/party"
)

func (c *checker) isUnread(t *turn) bool {
	return t.Unread != "" || t.foreign || t.overLimit || !t.Hearsay() && slices.Contains(c.unjudged, t.ID)
}

// unread names the messages that were not read, or not judged.
func (c *checker) unread() []string {
	var names []string
	for _, t := range c.turns {
		if c.isUnread(t) {
			names = append(names, t.describe())
		}
	}
	return names
}

var deniesContracts = english.Phrases("no contract by email")

func (c *checker) warnings(reservation string) []string {
	warnings := slices.Clone(c.thread.Warnings)
	warned := map[string]bool{}
	warn := func(key, format string, args ...any) {
		if !warned[key] {
			warned[key], warnings = true, append(warnings, fmt.Sprintf(format, args...))
		}
	}
	for _, excess := range c.overLimit {
		warn(excess, "%s. Read it yourself.", excess)
	}
	if reservation != "" {
		warn("marked", "The thread is marked “%s”. A letter repeats that at its top.", reservation)
	}
	for _, person := range c.people {
		if c.isLookAlike(person) {
			warn(party.Key(person), "%s looks like %s, but is another address. No reply goes to it.", person, c.lookAlikes[party.Key(person)])
		}
	}
	for _, t := range c.turns {
		if doubt := c.senderDoubts[t.Message]; doubt.code != "" {
			warn(doubt.text, "A sender is in doubt: %s. Until you tick its rows, it neither adds to nor changes a term.", doubt.text)
		} else if question := c.askAboutReplyTo(t.Message); question != "" && !t.Hearsay() && !t.Bulk {
			warn(question, "%s", question)
		}
		if t.Footer != "" && !warned["footer "+t.party] && deniesContracts.In(prose.Words(t.Footer)) {
			warn("footer "+t.party, "The footer of %s denies that mail makes a contract.", t.describe())
		}
	}
	for _, change := range c.unplaced {
		warn(change.quote(), "%s seems to change an earlier promise, but nothing shows which: %s", change.turn.describe(), change.cited())
	}
	if len(c.me) > 0 && !slices.ContainsFunc(c.people, c.reachesMe) {
		warn("me", "Your address, %s, is in no header of this thread.", strings.Join(c.me, ", "))
	}
	if slices.ContainsFunc(c.rows, func(r *row) bool { return r.turn.Hearsay() }) && !c.decisions.TrustHistory {
		warn("history", "%s The earlier words are known only as they were quoted, and anybody can edit a quotation, "+
			"so their rows are not ticked. Add the original messages, or choose to trust the history.", c.originals())
	}
	return warnings
}

func (c *checker) originals() string {
	if len(c.thread.Messages) == 1 {
		return "Only the last message is an original."
	}
	return "Some messages of this thread are missing."
}
