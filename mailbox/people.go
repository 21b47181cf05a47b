package mailbox

import (
	"net/url"
	"slices"
	"strings"

	"t2l/internal/party"
	"t2l/mailbox/internal/header"
	"t2l/mailbox/thread"
)

// identify puts a person's own address in place of one that stands in for it, where the thread's headers give it.
func identify(messages []thread.Message) {
	var known directory
	for i := range messages {
		m := &messages[i]
		if !isStandIn(m.From) && !slices.ContainsFunc(m.To, isStandIn) && !slices.ContainsFunc(m.Cc, isStandIn) && !mayBeRelayed(m) {
			continue
		}
		if known == nil {
			known = newDirectory(messages)
		}
		known.resolve(m, i)
	}
}

// isStandIn reports a bare name, or what Exchange writes for somebody in its directory.
func isStandIn(a thread.Address) bool {
	return a.Email == "" && a.Name != "" || party.IsEncapsulated(a)
}

// mayBeRelayed reports what a CRM or help desk sends for somebody: their name, its address, and theirs in Reply-To.
func mayBeRelayed(m *thread.Message) bool {
	return len(m.ReplyTo) == 1 && m.Via.Email == "" && m.From.Email != "" && !party.IsPersonal(m.From) && !party.Same(m.From, m.ReplyTo[0])
}

// directory finds the people in a thread's headers by the key of their name or mailbox, by their address, and by their party.
type directory map[listing]sighting

type listing struct{ name, email, party string }

// sighting is zero for a name that two addresses share.
type sighting struct {
	thread.Address
	message int
}

func newDirectory(messages []thread.Message) directory {
	d := directory{}
	for i := range messages {
		for _, a := range party.Everyone(&messages[i]) {
			if a.Email == "" || isStandIn(a) {
				continue
			}
			local, _, _ := strings.Cut(a.Email, "@")
			for _, key := range [...]listing{{name: party.NameKey(a.Name)}, {name: party.NameKey(local)}, {email: a.Email}, {party: party.Key(a)}} {
				if first, taken := d[key]; !taken && key != (listing{}) {
					d[key] = sighting{a, i}
				} else if key.name != "" && first.Email != a.Email {
					d[key] = sighting{}
				}
			}
		}
	}
	return d
}

func (d directory) resolve(m *thread.Message, place int) {
	internal := isStandIn(m.From) && m.Via.Email == ""
	if internal {
		// Any server can write such an address at its own domain, in anybody's name.
		found := d.find(m.From)
		if m.From.Email == "" || party.Same(found, m.From) || strings.HasSuffix(m.From.Email, ".prod.outlook.com") {
			m.From = found
		}
	} else if m.From.Email == "" {
		m.From = d.find(m.From)
	} else if mayBeRelayed(m) {
		author := d[listing{email: m.ReplyTo[0].Email}]
		name, _ := header.WithoutVia(m.From.Name)
		if author.message < place && party.GoesBy(author.Address, name) && !party.Imitates(m.From, author.Address) && d.isNewTo(m.From, author.message) {
			m.From, m.Via = thread.Address{Name: name, Email: author.Email}, m.From
		}
	}
	for _, list := range [...][]thread.Address{m.To, m.Cc} {
		for i, a := range list {
			// A directory holds only colleagues, so an outsider who borrows the name of one was not sent their mail.
			if found := d.find(a); !internal || party.Same(found, m.From) || party.Same(found, a) {
				list[i] = found
			}
		}
	}
}

// isNewTo reports that nobody of a's party had appeared by that message.
func (d directory) isNewTo(a thread.Address, message int) bool {
	return d[listing{party: party.Key(a)}].message > message
}

// find returns the address that a stands in for, or a itself.
func (d directory) find(a thread.Address) thread.Address {
	if !isStandIn(a) {
		return a
	}
	inner := a.Name
	if a.Email != "" {
		inner = encapsulated(a.Email)
		if own := header.Author(inner, "", ""); strings.Contains(inner, "@") && strings.Contains(own.Email, ".") && !strings.Contains(own.Email, "/") {
			return thread.Address{Name: a.Name, Email: own.Email}
		}
	}
	if key := party.NameKey(a.Name); strings.Contains(key, " ") && d[listing{name: key}].Email != "" {
		return thread.Address{Name: a.Name, Email: d[listing{name: key}].Email}
	}
	if found := d[listing{name: party.NameKey(commonName(inner))}]; found.Email != "" {
		return found.Address
	}
	return a
}

// encapsulated returns what stands within IMCEAtype-…@host (MS-OXCMAIL section 2.2.3.1.2).
func encapsulated(email string) string {
	local, _, _ := strings.Cut(email, "@")
	_, encoded, _ := strings.Cut(local, "-")
	inner, _ := url.PathUnescape(strings.NewReplacer("_", "/", "+", "%").Replace(encoded))
	return inner
}

// commonName returns the "ann.reed" of /O=FIRM/OU=FIRST/CN=RECIPIENTS/CN=4F2A9C-ANN.REED, or "".
func commonName(distinguished string) string {
	distinguished = strings.ToLower(distinguished)
	at := strings.LastIndex(distinguished, "/cn=")
	if at < 0 {
		return ""
	}
	name := distinguished[at+len("/cn="):]
	if id, rest, cut := strings.Cut(name, "-"); cut && strings.Trim(id, "0123456789abcdef") == "" && strings.ContainsAny(id, "0123456789") {
		return rest
	}
	return name
}
