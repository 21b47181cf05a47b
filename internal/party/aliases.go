package party

import (
	"slices"
	"strings"

	"t2l/mailbox/thread"
)

// Aliases returns the other addresses, and bare names, in a thread's headers that lead to the user. Senders write those
// headers, so an alias is a reason not to write to an address, and never a reason to trust it.
func Aliases(t *thread.Thread, me []string) map[string]bool {
	u := meet(t, me)
	aliases := map[string]bool{}
	for i := range t.Messages {
		m := &t.Messages[i]
		// Mail that came to the user without naming them came through another of its addresses, or as a Bcc.
		indirect := !m.Bulk && !slices.ContainsFunc(Everyone(m), u.is)
		for _, a := range Everyone(m) {
			if a.Email == "" && u.mayBeCalled(a.Name) {
				aliases[a.Name] = true
			}
			if a.Email == "" || u.is(a) || !u.atHome(a) && !IsPersonal(a) && u.writers[Key(a)] {
				continue
			}
			a.Name = u.nameOf[a.Email]
			envelope := slices.Contains(m.DeliveredTo, a.Email)
			delivered := envelope || indirect && slices.ContainsFunc(m.DeliveredTo, func(email string) bool { return IsAmong(thread.Address{Email: email}, me) })
			if u.isCalled(a, delivered) || envelope && indirect && a.Name == "" && !u.dealtWith[a.Email] {
				aliases[a.Email] = true
			}
		}
	}
	return aliases
}

// user is what a thread's headers tell of the user and the people around them.
type user struct {
	emails, names []string
	nameOf        map[string]string
	// writers holds the parties that wrote, and dealtWith the addresses that wrote or that the user wrote to.
	writers, dealtWith map[string]bool
	// listed says that some header has the user's own address.
	listed bool
}

func meet(t *thread.Thread, me []string) user {
	u := user{emails: me, nameOf: map[string]string{}, writers: map[string]bool{}, dealtWith: map[string]bool{}}
	for _, a := range Correspondents(t) {
		if !strings.Contains(a.Name, "@") {
			u.nameOf[a.Email] = a.Name
		}
		u.listed = u.listed || u.is(a)
		if u.is(a) && u.nameOf[a.Email] != "" {
			u.names = append(u.names, a.Name)
		}
	}
	for i := range t.Messages {
		m := &t.Messages[i]
		u.writers[Key(m.From)], u.dealtWith[m.From.Email] = true, true
		if u.is(m.From) {
			for _, a := range Everyone(m) {
				u.dealtWith[a.Email] = true
			}
		}
	}
	return u
}

func (u user) is(a thread.Address) bool { return IsAmong(a, u.emails) }

func (u user) atHome(a thread.Address) bool {
	return slices.ContainsFunc(u.emails, func(email string) bool { return Same(a, thread.Address{Email: email}) })
}

// isCalled reports an address that has the user's name. A looser likeness serves if its mail was delivered to them.
func (u user) isCalled(a thread.Address, delivered bool) bool {
	mailbox, _, _ := strings.Cut(a.Email, "@")
	return slices.ContainsFunc(u.names, func(name string) bool {
		return a.Name != "" && GoesBy(a, name) || a.Name == "" && (delivered && Spells(a.Email, name) || u.atHome(a) && NameKey(mailbox) == NameKey(name))
	}) || slices.ContainsFunc(u.emails, func(email string) bool {
		return u.atHome(a) && strings.HasPrefix(email, mailbox+"@")
	}) || (delivered || u.atHome(a) && !u.listed) && u.mayBeCalled(a.Name)
}

// mayBeCalled reports a name that spells the user's mailbox, in a thread that gives them no name.
func (u user) mayBeCalled(name string) bool {
	return u.names == nil && slices.ContainsFunc(u.emails, func(email string) bool { return Spells(email, name) })
}
