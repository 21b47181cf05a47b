package threading

import (
	"cmp"
	"slices"
	"strings"

	"t2l/mailbox/internal/header"
)

const (
	day = 24 * 60 * 60
	// A reply joins by subject within replyWindow of the message before it, and
	// within shortWindow where there is less else to go on.
	replyWindow = 30 * day
	shortWindow = 3 * day
	// nearest is how many messages with the same subject are tried, each way.
	nearest = 100
)

// joinBySubject finds the thread of each reply whose parent is not there.
// Joining two conversations by mistake would let one's words change the other's promises,
// so the subject alone is never enough.
func (f *Forest) joinBySubject() {
	roots := make([]int32, len(f.nodes))
	for i := range roots {
		roots[i] = f.root(int32(i))
	}
	// The nodes of each topic are chained, from its last back to its first.
	last, previous, followed := NewPlaces(len(f.nodes)), make([]int32, len(f.nodes)), make([]bool, len(f.nodes))
	for i, node := range f.nodes {
		previous[i], _ = last.Get(node.topic)
		if previous[i] != none {
			followed[previous[i]] = true
		}
		if node.topic != 0 {
			last.Set(node.topic, int32(i))
		}
	}
	var list []correspondent
	for end := range int32(len(f.nodes)) {
		if followed[end] {
			continue
		}
		list = list[:0]
		split := false
		for i := end; i != none; i = previous[i] {
			list, split = append(list, correspondent{Node: f.nodes[i], place: i}), split || roots[i] != roots[end]
		}
		if !split {
			continue
		}
		slices.Reverse(list)
		slices.SortStableFunc(list, func(a, b correspondent) int { return cmp.Compare(a.when, b.when) })
		for at := range list {
			if f.parent[list[at].place] == none {
				f.joinToLikelyParent(list, at)
			}
		}
	}
}

// isArchivedPost recognises a list's archive, which drops the recipients and the "Re:" of every message.
func (n *Node) isArchivedPost() bool {
	return n.recipients == "," && strings.HasPrefix(n.Subject, "[")
}

// isFiledApartFrom reports whether Gmail or Outlook knows the two as different conversations.
// Outlook starts a new one for a reply whose header was stripped, so there it proves nothing.
func (n *Node) isFiledApartFrom(other *Node) bool {
	return n.gmail != 0 && other.gmail != 0 && n.gmail != other.gmail ||
		!n.reply && n.outlook != nil && other.outlook != nil && n.outlook.conversation != other.outlook.conversation
}

// joinToLikelyParent joins list[at] to the latest earlier message that it can answer, or else to an
// original dated a little later, by a clock that is wrong.
func (f *Forest) joinToLikelyParent(list []correspondent, at int) {
	orphan := &list[at]
	for i := at - 1; i >= max(0, at-nearest); i-- {
		if orphan.mayAnswer(&list[i]) {
			f.join(orphan.place, list[i].place)
			return
		}
	}
	for i := at + 1; orphan.reply && i < min(len(list), at+nearest); i++ {
		if other := &list[i]; !other.reply && (orphan.when == 0 || other.when-orphan.when < day) && orphan.mayAnswer(other) {
			f.parent[orphan.place] = other.place
			f.join(orphan.place, other.place)
			return
		}
	}
}

// correspondent is a node with its addresses, which are parsed when first needed.
type correspondent struct {
	*Node
	place int32
	// people holds the sender, and then the recipients.
	people []Key
}

func (c *correspondent) mayAnswer(earlier *correspondent) bool {
	gap := c.when - earlier.when
	if c.when == 0 || earlier.when == 0 {
		gap = 0
	}
	if gap > replyWindow || !c.reply && gap > shortWindow || c.isFiledApartFrom(earlier.Node) {
		return false
	}
	if c.recipients == "," && earlier.recipients == "," {
		// With nobody to compare, the subject must be one that two people would not both think of.
		return gap <= shortWindow && (c.reply || c.isArchivedPost() && isDistinctive(c.Subject))
	}
	if !c.reply && c.from == earlier.from {
		return false
	}
	sender, recipients, theirs := c.everybody()[0], c.everybody()[1:], earlier.everybody()
	if !c.reply { // then it must go straight back to whoever wrote
		return sender != theirs[0] && slices.Contains(theirs, sender) && slices.Contains(recipients, theirs[0])
	}
	if len(recipients) == 0 || len(theirs) == 1 {
		return slices.ContainsFunc(c.people, func(person Key) bool { return slices.Contains(theirs, person) })
	}
	onList := c.Marks&earlier.Marks&header.Bulk != 0 && gap <= shortWindow
	return (onList || slices.Contains(theirs, sender)) &&
		slices.ContainsFunc(recipients, func(person Key) bool { return person != sender && slices.Contains(theirs, person) })
}

func (c *correspondent) everybody() []Key {
	if c.people == nil {
		c.people = append(c.people, KeyOf(c.From().String()))
		for _, address := range header.Addresses(c.recipients, "") {
			c.people = append(c.people, KeyOf(address.String()))
		}
	}
	return c.people
}

func isDistinctive(taggedSubject string) bool {
	const fewestWords = 3
	return strings.Count(taggedSubject, " ") >= fewestWords
}
