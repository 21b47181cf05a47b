package verify

import (
	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// Greeting returns what the thread has the user call a recipient, such as "Dave", "Mr Adeyemi" or "Sirs", or "".
func (b Brief) Greeting(recipient Person) string { return b.greetings[recipient.Email] }

// SignsAs returns the name with which the user signs their mail to the recipients, or "".
func (b Brief) SignsAs() string { return b.signsAs }

// mostGreeted bounds the work on a letter to a crowd, which greets nobody by name.
const mostGreeted = 10

// formsOfAddress reads only the mail that the recipients got, since a side conversation has its own manners.
func (b *compiler) formsOfAddress() (greetings map[string]string, signsAs string) {
	var mail []*thread.Message
	for _, t := range b.turns {
		if !t.Hearsay() && b.mayShow(t) {
			mail = append(mail, t.Message)
		}
	}
	known := func(a thread.Address) thread.Address { return thread.Address{Name: b.person(a).Name, Email: a.Email} }
	user := known(b.from)
	greetings = map[string]string{}
	for _, recipient := range b.to[:min(len(b.to), mostGreeted)] {
		greetings[recipient.Email] = party.FormOfAddress(mail, user, known(recipient))
	}
	return greetings, party.SignsAs(mail, user)
}
