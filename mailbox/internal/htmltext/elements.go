package htmltext

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func attribute(n *html.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

func lookUp(n *html.Node, name string) (value string, found bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

// isMetadata reports whether n holds something other than text for the reader.
func isMetadata(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Style, atom.Script, atom.Desc:
		return true
	}
	return n.Data == "xml" || n.Data == "metadata"
}

func isTabular(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}

// hiddenByDefault reports whether a browser leaves n out unless a style says otherwise.
func hiddenByDefault(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Template, atom.Iframe, atom.Noembed, atom.Noframes, atom.Datalist, atom.Select, atom.Rp, atom.Audio, atom.Video:
		return true
	case atom.Dialog:
		_, open := lookUp(n, "open")
		return !open
	}
	_, hidden := lookUp(n, "hidden")
	return hidden
}

// breaksAround returns 1 for an element on lines of its own, and 2 for one set off by blank lines.
func breaksAround(n *html.Node, s style) int {
	switch n.DataAtom {
	case atom.P:
		// Word writes each line as a paragraph without margins.
		if isZero(s.get("margin-top")) && isZero(s.get("margin-bottom")) && isZero(s.get("margin-right")) || strings.Contains(attribute(n, "class"), "mso") {
			return 1
		}
		return 2
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return 2
	}
	display := s.get("display")
	if n.DataAtom == atom.Hr || display == "block" || blockElements[n.Data] && !strings.HasPrefix(display, "inline") {
		return 1
	}
	return 0
}

// Clients prefix the classes and ids of mail that they quote ("x_", "m_123", "ydp9f"), so these match as parts.
var (
	quoteNames     = []string{"yahoo_quoted", "protonmail_quote", "zmail_extra", "tutanota_quote"}
	citeNames      = []string{"gmail_quote", "replbq", "blockquote_zmail", "iosymail", "front-blockquote"}
	wrapperNames   = []string{"gmail_quote", "moz-forward-container"}
	headerNames    = []string{"divrplyfwdmsg", "outlookmessageheader", "__headers__"}
	headerBorders  = []string{"#e1e1e1 1.0pt", "#b5c4df 1.0pt"}
	signatureNames = []string{"signature", "moz-txt-sig", "_rc_sig", "__sig_pre__", "__sig_post__"}
	referenceNames = []string{"mail-editor-reference-message-container", "olk_src_body_section"}
)

// wordSignature is the bookmark that Word starts with an anchor, and carries on in the style of each later paragraph.
const wordSignature = "_MailAutoSig"

func (p Place) within(n *html.Node, s style) Place {
	blockquote := n.DataAtom == atom.Blockquote
	if len(n.Attr) == 0 && !blockquote {
		return p
	}
	names := strings.ToLower(attribute(n, "class") + " " + attribute(n, "id") + " " + attribute(n, "data-smartmail") + attribute(n, "data-marker"))
	name := attribute(n, "name")
	switch {
	case strings.EqualFold(attribute(n, "type"), "cite"), name == "quote", hasAny(names, quoteNames),
		blockquote && (hasAny(names, citeNames) || attribute(n, "cite") != "" || hasLeftBar(s)):
		p.Quotes++
		p.Signature = false
	case blockquote:
		p.Indents++
	case hasAny(names, headerNames), hasAny(s.get("border-top"), headerBorders):
		p.Header = true
	case hasAny(names, wrapperNames):
		p.Wrappers++
	case hasAny(names, referenceNames), name == "messageReplySection":
		p.Referenced, p.Signature = true, false
	case hasAny(names, signatureNames) && n.DataAtom != atom.A && n.DataAtom != atom.Br,
		name == "messageSignatureSection", strings.HasSuffix(name, wordSignature), strings.EqualFold(s.get("mso-bookmark"), wordSignature):
		p.Signature = true
	}
	return p
}

func hasLeftBar(s style) bool {
	return strings.Contains(s.get("border-left"), "solid") || s.get("border-left-style") == "solid"
}

func hasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
