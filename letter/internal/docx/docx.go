// Package docx renders a document as a Word file (ECMA-376), with its evidence.
//
// Every letter is written on a letterhead, if only a blank one. The letterhead's headers, footers
// and pictures are copied byte for byte, and its styles and lists are only added to.
package docx

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"t2l/internal/proof/evidence"
	"t2l/letter/internal/document"
)

// Write writes doc on head, or on blank paper if head is nil.
func Write(w io.Writer, doc document.Document, head *Letterhead) error {
	if head == nil {
		plain, err := newLetterhead(blank(doc))
		if err != nil {
			return err
		}
		head = plain
	} else {
		doc.Blocks = document.WithoutSender(doc.Blocks)
	}
	file := parts{maps.Clone(head.file)}
	main := file.Main()
	lists, err := file.addLists()
	if err != nil {
		return err
	}
	styles, err := file.addStyles(lists)
	if err != nil {
		return err
	}
	body := bodyWriter{styles: styles, lists: lists, width: head.textWidth()}
	file.File[main] = []byte(head.before.String() + body.blocks(doc.Blocks) + head.after.String() + file.addPageNumbers(head) + head.end)
	if err := file.addEvidence(doc, head); err != nil {
		return err
	}
	file.setProperties(doc)
	// Word refuses a .docx that still calls itself a template.
	file.File[contentTypes] = bytes.ReplaceAll(file.File[contentTypes], []byte("template.main+xml"), []byte("document.main+xml"))
	return file.pack(w)
}

// addPageNumbers uses a footer or header that the letterhead leaves free, and returns the section's properties.
func (p parts) addPageNumbers(head *Letterhead) string {
	kind := head.freeMargin()
	if head.numbered || kind == "" {
		return head.section
	}
	const small = `<w:rPr><w:sz w:val="18"/></w:rPr>`
	text := func(words string) string {
		return `<w:r>` + small + `<w:t xml:space="preserve">` + words + `</w:t></w:r>`
	}
	field := func(name string) string {
		mark := `<w:r>` + small + `<w:fldChar w:fldCharType="%s"/></w:r>`
		return fmt.Sprintf(mark+`<w:r>`+small+`<w:instrText>%s</w:instrText></w:r>`+mark+text("1")+mark, "begin", name, "separate", "end")
	}
	content := fmt.Sprintf(`<w:%s %s><w:p><w:pPr><w:jc w:val="center"/></w:pPr>%s</w:p></w:%[1]s>`,
		map[string]string{"footer": "ftr", "header": "hdr"}[kind], wordNamespace, text("Page ")+field("PAGE")+text(" of ")+field("NUMPAGES"))
	id := p.add(p.Main(), kind, p.unusedName("word/"+kind+"%d.xml"), wordType+kind+"+xml", content)
	tag, rest, _ := strings.Cut(opened(head.section), ">")
	return fmt.Sprintf(`%s><w:%sReference xmlns:r="%s" w:type="default" r:id="%s"/>%s`, tag, kind, linkTypes, id, rest)
}

// addEvidence stores the record as a custom XML part, which Word and LibreOffice keep when they save.
func (p parts) addEvidence(doc document.Document, head *Letterhead) error {
	record := doc.Evidence
	record.Letterhead = head.record
	record.Lines = frameLines(head.textBefore)
	for _, block := range doc.Blocks {
		for paragraph := range block.Paragraphs() {
			record.Lines = append(record.Lines, evidence.Line{Digest: evidence.Digest(typed(paragraph)), Claim: paragraph.Claim})
		}
	}
	record.Lines = slices.Concat(record.Lines, frameLines(head.textAfter))
	content, err := record.Marshal()
	if err != nil {
		return err
	}
	name := p.unusedName("customXml/item%d.xml")
	p.add(p.Main(), "customXml", name, "application/xml", strings.TrimPrefix(string(content), declaration))
	p.add(name, "customXmlProps", strings.Replace(name, "item", "itemProps", 1), officeType+"customXmlProperties+xml",
		`<ds:datastoreItem ds:itemID="{7A21C0DE-52B4-4E0B-9C35-6D1F0E8A7B41}" xmlns:ds="http://schemas.openxmlformats.org/officeDocument/2006/customXml">`+
			`<ds:schemaRefs><ds:schemaRef ds:uri="`+evidence.Namespace+`"/></ds:schemaRefs></ds:datastoreItem>`)
	return nil
}

func frameLines(texts []string) []evidence.Line {
	lines := make([]evidence.Line, len(texts))
	for i, text := range texts {
		lines[i] = evidence.Line{Digest: evidence.Digest(text), Claim: evidence.Claim{Role: evidence.Frame, Place: evidence.LetterheadPlace}}
	}
	return lines
}

// setProperties replaces the letterhead's title and author, which describe another document.
func (p parts) setProperties(doc document.Document) {
	created := ""
	if !doc.Date.IsZero() {
		created = `<dcterms:created xsi:type="dcterms:W3CDTF">` + doc.Date.Format(time.DateOnly) + `T12:00:00Z</dcterms:created>`
	}
	content := `<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties"` +
		` xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">` +
		`<dc:title>` + escape(doc.Title) + `</dc:title><dc:creator>` + escape(doc.Author) + `</dc:creator>` + created + `</cp:coreProperties>`
	if name := p.Linked("", coreProperties); name != "" {
		p.File[name] = []byte(declaration + content)
		return
	}
	p.add("", coreProperties, "docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml", content)
}
