package htmltext

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// maxTags bounds the memory that a tree takes.
	maxTags = 400_000
	// maxDepth stays under the 512 open elements that the parser accepts, with room for those it implies.
	maxDepth = 250
)

// parsePage returns the tree of as much of source as is within the limits.
// It counts as complete if all that it leaves out is quoted.
func parsePage(source string) (root *html.Node, complete bool) {
	if strings.Count(source, "<") <= maxTags {
		if root, err := parseTree(source); err == nil {
			return root, true
		}
	}
	pruned, complete := prune(source)
	root, err := parseTree(pruned)
	if err != nil {
		return &html.Node{Type: html.DocumentNode}, false
	}
	return root, complete
}

func parseTree(source string) (*html.Node, error) {
	return html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
}

// prune drops whatever is nested beyond maxDepth or comes after maxTags.
func prune(source string) (pruned string, complete bool) {
	var kept strings.Builder
	depth, quotes, tags := 0, 0, 0
	complete = true
	for z := html.NewTokenizer(strings.NewReader(source)); ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return kept.String(), complete
		}
		raw := string(z.Raw())
		name, _ := z.TagName()
		tag := atom.Lookup(name)
		step := nesting(kind, tag)
		if tag == atom.Blockquote {
			quotes = max(quotes+step, 0)
		}
		if max(depth, depth+step) <= maxDepth && tags < maxTags {
			kept.WriteString(raw)
			if kind != html.TextToken {
				tags++
			}
		} else if kind == html.TextToken && quotes == 0 && strings.TrimSpace(raw) != "" {
			complete = false
		}
		depth = max(depth+step, 0)
	}
}

// nesting returns how a token changes the depth. Elements that need no end tag do not count.
func nesting(kind html.TokenType, tag atom.Atom) int {
	switch tag {
	case atom.Br, atom.Hr, atom.Img, atom.Meta, atom.Link, atom.Input, atom.Col, atom.Wbr, atom.Area, atom.Base,
		atom.P, atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Td, atom.Th, atom.Option:
		return 0
	}
	switch kind {
	case html.StartTagToken:
		return 1
	case html.EndTagToken:
		return -1
	default:
		return 0
	}
}

// isInQuirksMode errs towards yes, for any doctype but the modern one.
func isInQuirksMode(root *html.Node) bool {
	first := root.FirstChild
	return first == nil || first.Type != html.DoctypeNode || first.Data != "html" || len(first.Attr) > 0
}
