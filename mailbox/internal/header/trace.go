package header

import (
	"net/netip"
	"regexp"
	"strings"
)

// Trace is what the receiving servers wrote above a message. A sender can add such fields, but only below theirs.
type Trace struct {
	// Entry is the Received field by which the message came in from another network.
	Entry                                   string
	ReturnPath, DeliveredTo, Authentication string
	// Internal is Exchange's word that a signed-in user sent it.
	Internal bool
}

func (t *Trace) set(lowerName []byte, value string) {
	switch string(lowerName) {
	case "return-path":
		keepFirst(&t.ReturnPath, value)
	case "delivered-to", "envelope-to", "x-original-to":
		keepFirst(&t.DeliveredTo, value)
	case "authentication-results":
		keepFirst(&t.Authentication, value)
	case "x-ms-exchange-organization-authas":
		t.Internal = oneOf(value, "internal")
	}
}

// isLocalHop reports a Received field that only passes a message on within one network.
func isLocalHop(received string) bool {
	if !hasPrefixFold(received, "from") || strings.Contains(received, "with LMTP") {
		return true
	}
	// The client chooses the name that comes first, and the server notes the address after it.
	client, _, _ := strings.Cut(received, "by ")
	start := strings.LastIndexAny(client, "[(") + 1
	literal, _, _ := strings.Cut(strings.Replace(client[start:], ")", "]", 1), "]")
	address, err := netip.ParseAddr(strings.TrimPrefix(literal, "IPv6:"))
	return err == nil && (address.IsPrivate() || address.IsLoopback())
}

// signedIn matches the protocols of RFC 3848 that follow a login, and those of web mail and Outlook.
var signedIn = regexp.MustCompile(`(?i)\bwith\s+((ESMTP|UTF8SMTP)S?A|HTTPS?|mapi)\b|\(Authenticated sender`)

// FromOutside reports whether a message came in through a server that had no proof of its sender's address.
// Mail with no trace of a delivery did not come in at all. That in Sent is doubted only if it failed DMARC.
func (h *Header) FromOutside(inSent bool) bool {
	results := strings.ToLower(h.Authentication)
	if strings.Contains(results, "dmarc=fail") {
		return true
	}
	if inSent || h.Received+h.ReturnPath+h.DeliveredTo+results == "" || strings.Contains(results, "dmarc=pass") {
		return false
	}
	_, domain, _ := strings.Cut(Author(h.From, h.Sender, "").Email, "@")
	names := func(text string) bool {
		host := strings.Trim(strings.ToLower(text[strings.LastIndexByte(text, '@')+1:]), "<> ")
		return host == domain || strings.HasSuffix(host, "."+domain)
	}
	switch {
	case h.ReturnPath != "" && !names(h.ReturnPath), strings.Contains(results, "spf=fail"):
		return true
	case h.Internal, signedIn.MatchString(h.Entry), strings.Contains(results, "auth=pass"):
		return false
	case h.ReturnPath != "" && strings.Contains(results, "spf=pass"):
		return false
	case h.Entry == "":
		return h.Received == "" && h.DeliveredTo != ""
	}
	// A provider may stamp the copy of sent mail, which is then never delivered.
	client := strings.Fields(h.Entry + " unknown")[1]
	return h.DeliveredTo+results != "" || strings.Contains(client, ".") && !names(client)
}
