package htmltext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type rule struct {
	selector
	order    int
	declared []declaration
	maybe    bool
}

// sheet is the styling of a whole document.
type sheet struct {
	// rules are filed by their selector's key.
	rules map[string][]*rule
	count int
	// spellings holds how each class and id is spelt, or "" if in several ways. Case counts only on a page with a doctype.
	spellings  map[string]string
	inline     map[string][]declaration
	linkColour string
	// doubt names something that may hide any words of the document.
	doubt string
	work  int
}

// maxWork bounds the matching of rules to elements, which would otherwise cost their product.
const maxWork = 20_000_000

func (s *sheet) exhausted() bool { return s.work > maxWork }

func (s *sheet) distrust(what string) { s.doubt = cmp.Or(s.doubt, what) }

// readSheets also puts the classes and ids under root into lower case.
func readSheets(root *html.Node) *sheet {
	s := &sheet{rules: map[string][]*rule{}, spellings: map[string]string{}, inline: map[string][]declaration{}, linkColour: "#0000ee"}
	var styles []*html.Node
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		s.noteNames(n)
		if n.DataAtom == atom.Style && n.FirstChild != nil {
			styles = append(styles, n)
		}
		if actsOnWholePage(n) {
			s.distrust("<" + n.Data + ">")
		}
	}
	for _, n := range styles {
		when := judgeMedia(attribute(n, "media"))
		kind := strings.ToLower(attribute(n, "type"))
		if kind != "" && kind != "text/css" || attribute(n, "title") != "" || isInUnknownElement(n) {
			when = max(when, sometimes)
		}
		s.read(n.FirstChild.Data, when)
	}
	return s
}

func (s *sheet) noteNames(n *html.Node) {
	met := make([]string, 0, 2)
	for i, a := range n.Attr {
		if a.Key != "class" && a.Key != "id" {
			continue
		}
		if slices.Contains(met, a.Key) {
			n.Attr[i].Val = "" // Browsers drop a second attribute of the same name.
			continue
		}
		met = append(met, a.Key)
		for name := range strings.FieldsSeq(a.Val) {
			lower := strings.ToLower(name)
			if spelt, known := s.spellings[lower]; known && spelt != name {
				name = ""
			}
			s.spellings[lower] = name
		}
		n.Attr[i].Val = strings.ToLower(a.Val)
	}
}

// occasion says when a rule holds. A rule within several conditions takes the last of these that any has.
type occasion int

const (
	always occasion = iota
	sometimes
	inTheDark
	never
)

var darkQuery = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:only )?screen and )?\(prefers-color-scheme: ?dark\)$`)
})

func judgeMedia(query string) occasion {
	switch query = strings.ToLower(strings.Trim(query, " ")); query {
	case "", "all", "screen", "only screen":
		return always
	case "print", "only print":
		return never
	}
	if darkQuery().MatchString(query) {
		return inTheDark
	}
	return sometimes
}

func (s *sheet) read(text string, when occasion) {
	if !isWellFormed(text) {
		s.distrust("a damaged style sheet")
	}
	type block struct {
		name string
		when occasion
	}
	open := []block{{"", when}}
	var group []selector
	var declared []declaration
	for p := css.NewParser(parse.NewInputString(text), false); len(open) > 0; {
		kind, _, data := p.Next()
		name, in := string(data), open[len(open)-1]
		switch kind {
		case css.BeginAtRuleGrammar, css.BeginRulesetGrammar:
			if in.name == "rule" {
				s.distrust("nested rules")
			}
			if kind == css.BeginRulesetGrammar {
				name, group, declared = "rule", parseSelectors(p.Values()), nil
			}
			open = append(open, block{name, max(in.when, s.judgeBlock(name, p.Values()))})
		case css.EndRulesetGrammar, css.EndAtRuleGrammar:
			if in.name == "rule" {
				s.add(group, declared, in.when)
			}
			open = open[:len(open)-1]
		case css.AtRuleGrammar:
			if name != "@charset" && (name != "@import" || !isFontService(strings.TrimSpace(joinTokens(p.Values())))) {
				s.distrust(name)
			}
		case css.DeclarationGrammar, css.CustomPropertyGrammar:
			switch {
			case in.name == "rule":
				declared = appendParsed(declared, name, p.Values())
			case in.name == "", in.name == "@font-face" && !isPlainFace(name, p.Values()):
				s.distrust(cmp.Or(in.name, name))
			}
		case css.ErrorGrammar:
			if !p.HasParseError() {
				return
			}
			if hasBlock(p.Values()) {
				s.distrust("nested rules")
			}
		default:
		}
	}
}

// judgeBlock says when the rules inside a block hold.
func (s *sheet) judgeBlock(name string, head []css.Token) occasion {
	switch name {
	case "rule":
		return always
	case "@media":
		return judgeMedia(joinTokens(head))
	case "@supports", "@layer":
		return sometimes
	case "@font-face", "@page", "@list", "@keyframes", "@-webkit-keyframes", "@-ms-viewport", "@viewport":
	default:
		s.distrust(name)
	}
	return never
}

// isPlainFace reports a line of @font-face that cannot make letters blank.
func isPlainFace(property string, value []css.Token) bool {
	if property == "src" {
		return !slices.ContainsFunc(value, func(t css.Token) bool {
			text := strings.ToLower(string(t.Data))
			return t.TokenType == css.URLToken && !isFontService(text) || t.TokenType == css.FunctionToken && text != "local(" && text != "format("
		})
	}
	return isHarmless(property) || property == "font-family" || property == "font-display" || property == "unicode-range"
}

func (s *sheet) add(group []selector, declared []declaration, when occasion) {
	if when == inTheDark {
		// The page is taken to be white.
		declared = slices.DeleteFunc(declared, func(d declaration) bool {
			return d.property == "color" || d.isVariable() || strings.HasPrefix(d.property, "background")
		})
	}
	if len(declared) == 0 || when == never {
		return
	}
	maybe := when != always || slices.ContainsFunc(group, func(one selector) bool { return one.odd })
	for _, one := range group {
		if !one.onlyPointed {
			s.count++
			s.rules[one.key] = append(s.rules[one.key], &rule{one, s.count, declared, maybe || one.widened || slices.ContainsFunc(one.names, s.isSpeltOtherwise)})
		}
	}
}

func (s *sheet) isSpeltOtherwise(name string) bool {
	return (name[0] == '.' || name[0] == '#') && s.spellings[strings.ToLower(name[1:])] != name[1:]
}
