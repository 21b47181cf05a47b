package wordfile

import (
	"strconv"
	"strings"
)

// unknownLabel stands for a list's number or bullet that cannot be worked out.
const unknownLabel = "an unknown number or bullet"

// list is the first level of a numbered list.
type list struct {
	// counter is the same for lists that count together.
	counter string
	// level is nil where the list has more to it than a level that counts from a start.
	level *Element
}

func (f File) lists() map[string]list {
	// Most documents have no lists.
	root, _ := f.Parse(f.Linked(f.Main(), "numbering"))
	levels, lists := map[string]*Element{}, map[string]list{}
	for _, definition := range root.All("abstractNum") {
		id := definition.Attr("abstractNumId")
		_, twice := levels[id]
		levels[id] = onlyFirstLevel(definition)
		if twice {
			levels[id] = nil
		}
	}
	for _, instance := range root.All("num") {
		id := instance.Child("abstractNumId").Attr("val")
		l := list{id, levels[id]}
		if _, twice := lists[instance.Attr("numId")]; twice || len(instance.Children) != 1 {
			l.level = nil
		}
		lists[instance.Attr("numId")] = l
	}
	if hasAlternatives(root) {
		clear(lists)
	}
	return lists
}

func hasAlternatives(root *Element) bool {
	for _, level := range root.All("AlternateContent") {
		if len(level.All("abstractNum"))+len(level.All("num")) > 0 || level.Child("Fallback", "abstractNum") != nil || level.Child("Fallback", "num") != nil {
			return true
		}
	}
	return false
}

var levelParts = nameSet("start numFmt lvlText lvlJc pStyle suff pPr rPr")

func onlyFirstLevel(definition *Element) *Element {
	var first *Element
	for _, child := range definition.Children {
		isFirst := child.Name == "lvl" && child.Number("ilvl") == 0
		if isFirst && first != nil || child.Name == "numStyleLink" || child.Name == "AlternateContent" {
			return nil
		}
		if isFirst {
			first = child
		}
	}
	if first == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, part := range first.Children {
		if part.foreign || !levelParts[part.Name] || seen[part.Name] {
			return nil
		}
		seen[part.Name] = true
	}
	if l := plainLook.with(first.Child("pPr")).with(first.Child("rPr")); l.doubt != "" || l.isUnseen(1) {
		return nil
	}
	return first
}

// label returns the number that a word processor puts before a paragraph, or "". Counts holds how many each list has had.
func (r *Reader) label(paragraph *Element, counts map[string]int) string {
	id := r.paragraphProperty(paragraph, "numPr", "numId").Attr("val")
	if id == "" || id == "0" {
		return ""
	}
	l := r.lists[id]
	if l.level == nil || r.paragraphProperty(paragraph, "numPr", "ilvl").Number("val") != 0 {
		return unknownLabel
	}
	n := l.level.Child("start").Number("val") + counts[l.counter]
	counts[l.counter]++
	number, text := strconv.Itoa(n), l.level.Child("lvlText").Attr("val")
	switch format := l.level.Child("numFmt").Attr("val"); {
	case format == "none":
		number = ""
	case format == "upperLetter" && n > 0 && n <= mostLettered:
		number = Lettered(n)
	case format != "decimal" && strings.Contains(text, "%"):
		return unknownLabel
	}
	if len(text) > longestLabel {
		return unknownLabel
	}
	return strings.ReplaceAll(text, "%1", number)
}

const (
	mostLettered = 10_000
	longestLabel = 200
)

// Lettered returns the nth label of a lettered list, as Word counts: Y, Z, AA, BB.
func Lettered(n int) string { return strings.Repeat(string(rune('A'+(n-1)%26)), (n-1)/26+1) }
