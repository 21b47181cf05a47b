// Package party works out which organisation an address speaks for, and which addresses imitate others.
package party

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"t2l/internal/lang/prose"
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

// publicProviders are known by the first label of their domains, which vary by country.
var publicProviders = prose.NewSet(`gmail googlemail outlook hotmail live msn yahoo ymail rocketmail aol aim icloud me mac
	proton protonmail pm tutanota tutamail tuta fastmail hey zoho zohomail gmx web t-online freenet posteo mailbox
	mail email webmail freemail postbox inbox post yandex ya rambler bk list ukr qq foxmail 163 126 yeah sina sohu naver daum
	hanmail rediffmail orange wanadoo free laposte sfr neuf libero virgilio tiscali alice seznam centrum wp onet interia o2
	bluewin telenet skynet ziggo xs4all kpnmail planet uol bol terra btinternet btopenworld sky talktalk virginmedia
	ntlworld blueyonder comcast verizon att sbcglobal bellsouth cox charter earthlink mindspring juno netzero optonline
	rr prodigy compuserve swbell pacbell rogers shaw sympatico telus bigpond optusnet iinet xtra eircom duck hushmail`)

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
