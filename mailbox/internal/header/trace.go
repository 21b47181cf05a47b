package header

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// Trace is what the receiving servers wrote above a message. A sender can add such fields, but only below theirs.
type Trace struct {
	// Entry is the Received field by which the message came in from another network.
	Entry                                   string
	ReturnPath, DeliveredTo, Authentication string
	// Internal is Exchange's word that a signed-in user sent it.
	Internal bool
	// envelopes are the first fields that name whom it came for, and laterResults the next that Authentication's server may have written.
	envelopes    [4]string
	laterResults [3]string
}

func (t *Trace) set(lowerName []byte, value string) {
	switch string(lowerName) {
	case "return-path":
		keepFirst(&t.ReturnPath, value)
	case "delivered-to", "envelope-to", "x-original-to":
		keepFirst(&t.DeliveredTo, value)
		keepFew(t.envelopes[:], value)
	case "x-envelope-to", "x-delivered-to", "x-rcpt-to", "x-real-to", "x-forwarded-to", "x-gm-original-to", "original-recipient":
		keepFew(t.envelopes[:], value)
	case "authentication-results":
		if t.Authentication != "" {
			keepFew(t.laterResults[:], value)
		}
		keepFirst(&t.Authentication, value)
	case "x-ms-exchange-organization-authas":
		t.Internal = oneOf(value, "internal")
	}
}

func keepFew(fields []string, value string) {
	if free := slices.Index(fields, ""); free >= 0 {
		fields[free] = value
	}
}

// Envelopes returns the addresses that the message is said to have been delivered for.
func (t *Trace) Envelopes() (emails []string) {
	_, named, _ := strings.Cut(t.Entry, "for <") // RFC 5321 section 4.4
	named, _, _ = strings.Cut(named, ">")
	var values [len(t.envelopes) + 1]string
	values[copy(values[:], t.envelopes[:])] = named
	for _, value := range values {
		for _, a := range Addresses(value, "") {
			if a.Email != "" && !slices.Contains(emails, a.Email) {
				emails = append(emails, a.Email)
			}
		}
	}
	return emails
}

// asides matches the comments and quoted strings of Authentication-Results, which repeat what the sender and other servers said.
var asides = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\((?:[^()]|\([^()]*\))*\)`)

// dmarcIn returns the server's name and its DMARC result, if it gives one (RFC 8601 section 2.2).
func dmarcIn(results string) (server, result string) {
	server, _, _ = strings.Cut(results, ";")
	for clause := range strings.SplitSeq(asides.ReplaceAllString(strings.ToLower(results), " "), ";") {
		method, value, _ := strings.Cut(clause, "=")
		if words := strings.Fields(value); trim(method) == "dmarc" && len(words) > 0 {
			return server, words[0]
		}
	}
	return server, ""
}

// FailedDMARC reads the topmost results, which are those of the user's own server. It may write one field for each test.
func (t *Trace) FailedDMARC() bool {
	if t.Authentication == "" {
		return false
	}
	own, result := dmarcIn(t.Authentication)
	for _, later := range t.laterResults {
		if server, found := dmarcIn(later); result == "" && server == own {
			result = found
		}
	}
	return result == "fail"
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
	if h.FailedDMARC() {
		return true
	}
	if inSent || h.Received+h.ReturnPath+h.DeliveredTo+results == "" {
		return false
	}
	if _, result := dmarcIn(results); result == "pass" {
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
