package header

import (
	"cmp"
	"slices"
	"strings"

	"t2l/internal/party"
	"t2l/mailbox/thread"
)

// List is what a mailing list wrote into a post.
type List struct {
	// ListID and ListPost name the list, and OriginalFrom and OriginalSender whoever wrote to it.
	ListID, ListPost, OriginalFrom, OriginalSender string
}

func (l *List) set(lowerName []byte, value string) {
	switch string(lowerName) {
	case "list-id":
		keepFirst(&l.ListID, value)
	case "list-post", "x-beenthere", "mailing-list":
		keepFirst(&l.ListPost, value)
	case "x-original-from", "original-from", "author": // Google and Sympa; RFC 5703; RFC 9057
		keepFirst(&l.OriginalFrom, value)
	case "x-original-sender", "x-mailfrom": // Google; Mailman 3
		keepFirst(&l.OriginalSender, value)
	}
}

// Poster returns the author and the list, where a list has put its own address in From to pass DMARC.
// Otherwise both are zero. The author has only a name if the list kept no address.
func (h *Header) Poster() (author, list thread.Address) {
	if h.ListID == "" && h.ListPost == "" && h.OriginalFrom == "" && h.OriginalSender == "" && h.Marks&Bulk == 0 && (h.ReplyTo == "" || !strings.Contains(h.From, "via ")) {
		return author, list
	}
	charset := h.Charset()
	list = Author(h.From, "", charset)
	name, saysVia := WithoutVia(list.Name)
	if email := h.unwrap(list.Email); email != "" {
		return thread.Address{Name: name, Email: email}, list
	}
	// LISTSERV gives each author an address of its own.
	standsIn := strings.Contains(list.Email, "-dmarc-request@")
	if !saysVia && !standsIn && h.OriginalFrom == "" && h.OriginalSender == "" && h.ReplyTo == "" || !standsIn && !h.isList(list.Email) {
		return author, thread.Address{}
	}
	others := func(value string) []thread.Address {
		return slices.DeleteFunc(Addresses(value, charset), func(a thread.Address) bool { return a.Email == "" || h.isListed(a.Email) || a.Email == list.Email })
	}
	// Mailman moves the author to Reply-To, or to Cc if replies go to the list.
	replyTo := others(h.ReplyTo)
	named := slices.DeleteFunc(slices.Concat(replyTo, others(h.Cc)), func(a thread.Address) bool {
		local, _, _ := strings.Cut(a.Email, "@")
		return name == "" || !strings.EqualFold(a.Name, name) && !strings.EqualFold(local, strings.TrimSuffix(name, "---")) && (a.Name != "" || !party.GoesBy(a, name))
	})
	found := slices.Concat(others(h.OriginalFrom), named, others(h.OriginalSender))
	switch {
	case len(found) > 0:
		return thread.Address{Name: cmp.Or(found[0].Name, name), Email: found[0].Email}, list
	case !saysVia && !standsIn:
		return author, thread.Address{} // the list's own announcement
	case len(replyTo) == 1 && replyTo[0].Name == "":
		return thread.Address{Name: name, Email: replyTo[0].Email}, list
	}
	return thread.Address{Name: name}, list
}

// WithoutVia returns the "Bo Lind" of "'Bo Lind' via Buying" and of "Bo Lind (via buying Mailing List)".
func WithoutVia(name string) (string, bool) {
	before, _, found := strings.Cut(strings.Replace(name, "(via ", "via ", 1), " via ")
	if found {
		before, _, _ = strings.Cut(before, " (")
	}
	return strings.Trim(before, `'" `), found
}

// isListed reports whether the list's own fields name an address. List-Id has a dot for the "@".
func (h *Header) isListed(email string) bool {
	id := strings.TrimSuffix(h.ListID[strings.LastIndexByte(h.ListID, '<')+1:], ">")
	return strings.EqualFold(id, strings.Replace(email, "@", ".", 1)) ||
		slices.Contains(strings.FieldsFunc(strings.ToLower(h.ListPost), func(r rune) bool { return strings.ContainsRune("<>:;?, \t\r\n", r) }), email)
}

// isList also takes for the list an address to which the post was sent.
func (h *Header) isList(email string) bool {
	return email != "" && (h.isListed(email) || slices.ContainsFunc(Addresses(h.To+","+h.Cc, ""), func(a thread.Address) bool { return a.Email == email }))
}

// unwrap returns the address within bo=mill.example@groups.io, bo=40mill.example@dmarc.ietf.org or bo@mill.example.invalid, or "".
func (h *Header) unwrap(email string) string {
	if h.ListID == "" && h.ListPost == "" {
		return ""
	}
	local, host, _ := strings.Cut(email, "@")
	if domain, cut := strings.CutSuffix(host, ".invalid"); cut && strings.Contains(domain, ".") {
		return local + "@" + domain
	}
	// Mass mailers wrap addresses in the same way, but are no list that anybody can post to.
	user, domain, _ := strings.Cut(strings.Replace(local, "=40", "=", 1), "=")
	if user == "" || !strings.Contains(domain, ".") || strings.Contains(domain, "=") ||
		!strings.Contains(strings.ToLower(h.ListID+h.ListPost), strings.TrimPrefix(host, "dmarc.")) {
		return ""
	}
	return user + "@" + domain
}
