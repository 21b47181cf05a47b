package mailbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"t2l/internal/lang/subject"
	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/mime"
	"t2l/mailbox/internal/source"
	"t2l/mailbox/internal/threading"
	"t2l/mailbox/internal/zone"
	"t2l/mailbox/thread"
)

// mostCopies is how many other copies of a message are compared with it.
const mostCopies = 8

// copies records the messages that share a Message-ID.
type copies struct {
	// of holds the other copies of a message.
	of map[*source.Entry][]*source.Entry
	// clashes holds, for each of two different messages with one id, that id and the other message.
	clashes map[*source.Entry]clash
}

type clash struct {
	id    string
	other *source.Entry
	// count is how many messages have claimed the id after its owner.
	count int
}

// removeCopies returns one entry for each message, each with an id of its own.
func (a *Archive) removeCopies(all []*source.Entry) []*source.Entry {
	a.copies = copies{map[*source.Entry][]*source.Entry{}, map[*source.Entry]clash{}}
	kept, places := make([]*source.Entry, 0, len(all)), threading.NewPlaces(len(all))
	for _, entry := range all {
		if entry.ID == "" {
			entry.Rename(entry.ContentID(), nil)
		}
		place, taken := places.Get(entry.Key)
		if taken && isSent(entry) && !isSent(kept[place]) {
			// What the user sent wins over whatever else has its id.
			a.copies.of[entry] = a.copies.of[kept[place]]
			kept[place], entry = entry, kept[place]
		}
		if taken && isEvidence(entry) && isEvidence(kept[place]) && !a.areCopies(kept[place], entry) {
			owner := kept[place]
			if isSent(owner) && !isSent(entry) {
				entry.Marks |= header.Impostor
			}
			a.copies.clashes[owner] = clash{owner.ID, entry, a.copies.clashes[owner].count + 1}
			a.copies.clashes[entry] = clash{owner.ID, owner, 0}
			entry.Rename(entry.ContentID(), &owner.Node)
			place, taken = places.Get(entry.Key)
		}
		switch {
		case !taken:
			places.Set(entry.Key, int32(len(kept)))
			kept = append(kept, entry)
		case !isEvidence(entry):
		case !isEvidence(kept[place]): // it was moved, or sent since
			kept[place] = entry
		case len(a.copies.of[kept[place]]) < mostCopies:
			kept[place].Absorb(&entry.Node)
			a.copies.of[kept[place]] = append(a.copies.of[kept[place]], entry)
		}
	}
	return kept
}

func isSent(entry *source.Entry) bool { return isEvidence(entry) && entry.Marks&header.Sent != 0 }

// areCopies decides whether two entries with one id are one message. They are if they have
// the same sender and date, or if it was sent again with next to no change.
func (a *Archive) areCopies(first, second *source.Entry) bool {
	one, other := first.From(), second.From()
	if one.String() == other.String() && first.Date.Equal(second.Date) && !first.Date.IsZero() {
		return true
	}
	_, domain, _ := strings.Cut(one.Email, "@")
	if one.Email != other.Email && (one.Name == "" || one.Name != other.Name || !strings.HasSuffix(other.Email, "@"+domain)) {
		return false
	}
	if a.copies.clashes[first].count+len(a.copies.of[first]) >= mostCopies {
		return false // a program that gives all its mail one id; comparing each would take quadratic time
	}
	const opening = 20
	original, resent := a.decodeMessage(first), a.decodeMessage(second)
	own, others := readAlone(&original), readAlone(&resent)
	kept, again := wordsOf(&own), wordsOf(&others)
	return slices.Equal(kept[:min(len(kept), opening)], again[:min(len(again), opening)]) && missingFrom(kept, again)*10 <= len(again)
}

// checkCopies lets a readable copy stand in for a damaged one, and says so where another reads differently.
func (a *Archive) checkCopies(entry *source.Entry, m *mime.Message) {
	if c, ok := a.copies.clashes[entry]; ok {
		m.Doubts = append(m.Doubts, fmt.Sprintf("a different message, from %s, has the same Message-ID (%s), and both are kept", senderOf(c.other.From()), c.id))
		if isRival(c.other, entry) {
			other := a.decodeMessage(c.other)
			m.OtherCopies = append(m.OtherCopies, readAlone(&other))
		}
	}
	for _, again := range a.copies.of[entry] {
		other := a.decodeMessage(again)
		trusted := isSent(entry) && !isSent(again)
		if !trusted && m.OtherCopies == nil && faults(&other) < faults(m) {
			*m, other = other, *m
		}
		if other.Unread != "" || m.Body.Plain == other.Body.Plain && m.Body.HTML == other.Body.HTML {
			continue
		}
		own, others := readAlone(m), readAlone(&other)
		compareCopies(m, wordsOf(&own), wordsOf(&others), trusted)
		if !trusted && !addsOnlyFooter(wordsOf(&others), wordsOf(&own)) && !slices.EqualFunc(slices.Concat(own.History, []thread.Message{own}), slices.Concat(others.History, []thread.Message{others}), readAlike) {
			m.OtherCopies = append(m.OtherCopies, others)
		}
	}
}

// isRival reports that other could be what the entry's sender really wrote, and not a later message under a reused id.
func isRival(other, entry *source.Entry) bool {
	topic, _ := subject.Topic(entry.Subject)
	otherTopic, _ := subject.Topic(other.Subject)
	return other.From().Email == entry.From().Email && otherTopic == topic && (!isSent(entry) || isSent(other))
}

// faults ranks copies, so that one which came whole and direct is kept.
func faults(m *mime.Message) int {
	switch {
	case m.Unread != "":
		return 3
	case m.FailedDMARC:
		return 2
	case m.Via.Email != "":
		return 1
	}
	return 0
}

// readAlone returns a copy's own words and what it quotes, without the banners and footers that it gained on its way.
func readAlone(m *mime.Message) thread.Message {
	t := thread.Thread{Messages: []thread.Message{{From: m.From, Date: m.Date, Subject: m.Subject, Bulk: m.Bulk}}}
	zone.Apply(&t, []zone.Body{m.Body})
	return thread.Message{Own: t.Messages[0].Own, History: t.Messages[0].History}
}

func readAlike(one, other thread.Message) bool { return slices.Equal(wordsOf(&one), wordsOf(&other)) }

// compareCopies takes the kept copy for genuine if it is trusted.
func compareCopies(m *mime.Message, kept, dropped []string, trusted bool) {
	same := 0
	for same < min(len(kept), len(dropped)) && kept[same] == dropped[same] {
		same++
	}
	const around = 6
	excerpt := strings.Join(dropped[max(0, same-around):min(len(dropped), same+around)], " ")
	switch {
	case slices.Equal(kept, dropped), addsOnlyFooter(kept, dropped), addsOnlyFooter(dropped, kept):
	case same == len(dropped):
		m.Doubts = append(m.Doubts, fmt.Sprintf("another copy with the same Message-ID, which was left out, ends at %.120q", excerpt))
	case trusted, isLargelyIn(dropped, kept), isLargelyIn(kept, dropped):
		m.Doubts = append(m.Doubts, fmt.Sprintf("another copy with the same Message-ID, which was left out, reads %.120q", excerpt))
	default:
		m.Unread = cmp.Or(m.Unread, fmt.Sprintf("another message with the same Message-ID, sender and date reads %.120q; remove whichever is not genuine", excerpt))
	}
}

// addsOnlyFooter reports words that are the others, and then a rule such as a list or gateway starts its footer with.
func addsOnlyFooter(words, others []string) bool {
	end := len(others)
	return len(words) > end && slices.Equal(words[:end], others) && len(words[end]) >= 2 && strings.Trim(words[end], "-_*=~") == ""
}

// wordsOf leaves out links, which gateways rewrite.
func wordsOf(m *thread.Message) []string {
	return slices.DeleteFunc(strings.Fields(m.OwnText()), func(word string) bool { return strings.Contains(word, "://") })
}

// isLargelyIn reports whether two in three of the words are among the others.
func isLargelyIn(words, others []string) bool { return missingFrom(others, words)*3 <= len(words) }

// missingFrom counts the words that are not among the others.
func missingFrom(others, words []string) int {
	counts := make(map[string]int, len(others))
	for _, word := range others {
		counts[word]++
	}
	missing := 0
	for _, word := range words {
		counts[word]--
		if counts[word] < 0 {
			missing++
		}
	}
	return missing
}
