// Package party works out which organisation an address speaks for, and which addresses imitate others.
package party

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"t2l/internal/lang/english"
	"t2l/mailbox/thread"
)

// Key identifies a party: its domain, or at a public mail provider the whole address.
// Somebody known only by name is a party of that name.
func Key(a thread.Address) string {
	if a.Email == "" {
		return strings.ToLower(a.Name)
	}
	if IsPersonal(a) {
		return a.Email
	}
	return domain(a.Email)
}

// Same reports whether two addresses speak for one known party.
func Same(a, b thread.Address) bool {
	key := Key(a)
	return key != "" && key == Key(b)
}

var publicProviders = english.Set("public mail providers")

// IsPersonal reports whether the address is at a public mail provider.
func IsPersonal(a thread.Address) bool {
	return publicProviders[label(a.Email)]
}

// domain returns the part of an address's domain that an organisation registers.
func domain(email string) string {
	host := strings.TrimSuffix(email[strings.LastIndexByte(email, '@')+1:], ".")
	if tenant, ok := strings.CutSuffix(host, ".onmicrosoft.com"); ok {
		return tenant[strings.LastIndexByte(tenant, '.')+1:] + ".onmicrosoft.com"
	}
	if registered, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return registered
	}
	return host
}

// label returns "calder" for ines@sales.calder.co.uk.
func label(email string) string {
	first, _, _ := strings.Cut(domain(email), ".")
	return first
}

// Everyone returns a message's sender and visible recipients.
func Everyone(m *thread.Message) []thread.Address {
	people := make([]thread.Address, 0, 1+len(m.To)+len(m.Cc))
	return append(append(append(people, m.From), m.To...), m.Cc...)
}
