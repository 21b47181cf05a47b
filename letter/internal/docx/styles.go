package docx

import (
	"fmt"
	"strconv"
	"strings"

	"t2l/letter/internal/document"
)

// styleIDs gives each style's id in one file.
type styleIDs [document.Styles]string

// lists gives the numbering that a numbered style uses.
type lists map[document.Style]int

func styleID(style document.Style) string {
	name := style.Look().Name
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], " ", "")
}

// addLists defines the numbers of items and the letters of open points.
func (p parts) addLists() (lists, error) {
	name := p.ensure("numbering")
	root, err := p.Parse(name)
	if err != nil {
		return nil, err
	}
	id := 0
	for _, child := range root.Children {
		used, _ := strconv.Atoi(child.Attr("abstractNumId") + child.Attr("numId"))
		id = max(id, used)
	}
	added := lists{document.Item: id + 1, document.OpenPoint: id + 2}
	var definitions string
	for i, format := range [...]string{"decimal", "upperLetter"} {
		definitions += fmt.Sprintf(`<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="singleLevel"/>`+
			`<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%%1."/><w:lvlJc w:val="left"/>`+
			`<w:pPr><w:ind w:left="%d" w:hanging="%[3]d"/></w:pPr></w:lvl></w:abstractNum>`, id+1+i, format, twips(document.Item.Look().Indent))
	}
	const instance = `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`
	definitions += fmt.Sprintf(instance, id+1) + fmt.Sprintf(instance, id+2)
	// The schema wants every definition before every instance.
	for _, child := range root.Children {
		if child.Name == "num" || child.Name == "numIdMacAtCleanup" {
			p.insert(name, child.Start, definitions)
			return added, nil
		}
	}
	p.extend(name, definitions)
	return added, nil
}

// addStyles defines each style that the letterhead lacks. Styles go by name, because Word translates their ids.
func (p parts) addStyles(numbered lists) (styleIDs, error) {
	var ids styleIDs
	name := p.ensure("styles")
	root, err := p.Parse(name)
	if err != nil {
		return ids, err
	}
	byName, taken := map[string]string{}, map[string]bool{}
	for _, style := range root.All("style") {
		byName[strings.ToLower(style.Child("name").Attr("val"))], taken[style.Attr("styleId")] = style.Attr("styleId"), true
	}
	for style := range document.Styles {
		ids[style] = byName[strings.ToLower(style.Look().Name)]
		if ids[style] != "" {
			continue
		}
		ids[style] = styleID(style)
		if taken[ids[style]] {
			ids[style] = firstFree(ids[style]+"x%d", func(id string) bool { return taken[id] })
		}
		p.extend(name, definition(style, ids[style], byName["normal"], numbered[style]))
	}
	return ids, nil
}

// definition leaves the typeface, and the size of ordinary text, to the style that it is based on.
func definition(style document.Style, id, base string, list int) string {
	look := style.Look()
	when := func(condition bool, format string, values ...any) string {
		if !condition {
			return ""
		}
		return fmt.Sprintf(format, values...)
	}
	heading := style == document.Heading
	return fmt.Sprintf(`<w:style w:type="paragraph"%s w:styleId="%s"><w:name w:val="%s"/>`, when(!heading && style != document.Title, ` w:customStyle="1"`), id, look.Name) +
		when(base != "", `<w:basedOn w:val="%s"/>`, base) + `<w:qFormat/><w:pPr>` +
		when(look.KeepWithNext, `<w:keepNext/>`) +
		when(look.KeepWithNext || style == document.Signature, `<w:keepLines/>`) +
		when(list > 0, `<w:numPr><w:numId w:val="%d"/></w:numPr>`, list) +
		fmt.Sprintf(`<w:spacing w:before="%d" w:after="%d"/>`, twips(look.Before), twips(look.After)) +
		when(look.Indent > 0, `<w:ind w:left="%d"%s/>`, twips(look.Indent), when(list > 0 || style == document.Field, ` w:hanging="%d"`, twips(look.Indent))) +
		when(look.AlignRight, `<w:jc w:val="right"/>`) +
		when(heading, `<w:outlineLvl w:val="0"/>`) +
		`</w:pPr><w:rPr>` + when(look.Bold, `<w:b/>`) +
		when(look.Size != document.BodySize, `<w:sz w:val="%g"/>`, 2*look.Size) + `</w:rPr></w:style>`
}
