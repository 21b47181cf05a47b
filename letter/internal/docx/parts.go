package docx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"t2l/internal/proof/wordfile"
	"t2l/letter/internal/document"
)

const (
	declaration    = xml.Header
	contentTypes   = "[Content_Types].xml"
	coreProperties = "core-properties"
	wordNamespace  = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	linkTypes      = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageLinks   = "http://schemas.openxmlformats.org/package/2006/relationships"
	officeType     = "application/vnd.openxmlformats-officedocument."
	wordType       = officeType + "wordprocessingml."
)

// parts is a file that is being added to. A part's bytes are replaced, never changed in place,
// because the letterhead shares them.
type parts struct{ wordfile.File }

// blank returns an empty document in doc's paper size and language.
func blank(doc document.Document) wordfile.File {
	const main, font = "word/document.xml", "Times New Roman"
	p := parts{wordfile.File{contentTypes: []byte(declaration + `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/></Types>`)}}
	orientation := ""
	if doc.Paper.IsLandscape() {
		orientation = ` w:orient="landscape"`
	}
	p.add("", "officeDocument", main, wordType+"document.main+xml", fmt.Sprintf(
		`<w:document %s><w:body><w:sectPr><w:pgSz w:w="%d" w:h="%d"`+orientation+`/>`+
			`<w:pgMar w:top="%d" w:right="%[4]d" w:bottom="%[4]d" w:left="%[4]d" w:header="708" w:footer="708" w:gutter="0"/></w:sectPr></w:body></w:document>`,
		wordNamespace, twips(doc.Paper.Width), twips(doc.Paper.Height), twips(document.Margin)))
	p.add(main, "styles", "word/styles.xml", wordType+"styles+xml", fmt.Sprintf(
		`<w:styles %s><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="%s" w:hAnsi="%[2]s" w:cs="%[2]s"/><w:sz w:val="%d"/><w:lang w:val="%s"/></w:rPr></w:rPrDefault></w:docDefaults>`+
			`<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>`+
			`<w:pPr><w:widowControl/><w:spacing w:line="259" w:lineRule="auto"/></w:pPr></w:style></w:styles>`,
		wordNamespace, font, 2*document.BodySize, doc.Language))
	// Without this setting Word opens the letter in its compatibility mode.
	p.add(main, "settings", "word/settings.xml", wordType+"settings+xml", `<w:settings `+wordNamespace+
		`><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`)
	return p.File
}

// add stores a new part, links to it from another, and returns the link's id.
func (p parts) add(from, kind, name, mediaType, content string) string {
	p.File[name] = []byte(declaration + content)
	// A letterhead may declare, and link to, a part that it lacks.
	declared := regexp.MustCompile(`(?i)<Override\s[^>]*PartName=["']/` + regexp.QuoteMeta(name) + `["'][^>]*>(\s*</Override>)?`)
	p.File[contentTypes] = declared.ReplaceAll(p.File[contentTypes], nil)
	p.extend(contentTypes, fmt.Sprintf(`<Override PartName="/%s" ContentType="%s"/>`, name, mediaType))
	for _, link := range p.Links(from) {
		if link.Target == name && link.Kind == kind {
			return link.ID
		}
	}
	links := wordfile.LinksName(from)
	if p.File[links] == nil {
		p.File[links] = []byte(declaration + `<Relationships xmlns="` + packageLinks + `"></Relationships>`)
	}
	id := firstFree("rId%d", func(id string) bool { return bytes.Contains(p.File[links], []byte(id)) })
	linkType := linkTypes + "/" + kind
	if kind == coreProperties {
		linkType = packageLinks + "/metadata/" + kind
	}
	target, beside := strings.CutPrefix(name, path.Dir(from)+"/")
	if !beside && from != "" {
		target = strings.Repeat("../", strings.Count(from, "/")) + name
	}
	p.extend(links, fmt.Sprintf(`<Relationship Id="%s" Type="%s" Target="%s"/>`, id, linkType, target))
	return id
}

// ensure returns the name of the document's styles or numbering part, and adds an empty one if there is none.
func (p parts) ensure(kind string) string {
	if p.Linked(p.Main(), kind) == "" {
		p.add(p.Main(), kind, "word/"+kind+".xml", wordType+kind+"+xml", fmt.Sprintf(`<w:%s %s></w:%[1]s>`, kind, wordNamespace))
	}
	return p.Linked(p.Main(), kind)
}

// extend adds elements at the end of a part's root.
func (p parts) extend(name, elements string) {
	content := opened(strings.TrimSpace(string(p.File[name])))
	end := max(strings.LastIndex(content, "</"), 0)
	p.File[name] = []byte(content[:end] + elements + content[end:])
}

// insert adds elements at a byte offset.
func (p parts) insert(name string, at int, elements string) {
	p.File[name] = slices.Concat(p.File[name][:at], []byte(elements), p.File[name][at:])
}

// opened turns a final <a/> into <a></a>.
func opened(content string) string {
	start, empty := strings.CutSuffix(content, "/>")
	if !empty {
		return content
	}
	return start + "></" + strings.Fields(start[strings.LastIndex(start, "<")+1:])[0] + ">"
}

func (p parts) unusedName(pattern string) string {
	return firstFree(pattern, func(name string) bool { return p.File[name] != nil })
}

func firstFree(pattern string, taken func(string) bool) string {
	for n := 1; ; n++ {
		if name := fmt.Sprintf(pattern, n); !taken(name) {
			return name
		}
	}
}

// pack writes the parts in a fixed order and with a fixed time.
func (p parts) pack(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(p.File)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return err
		}
		if _, err := entry.Write(p.File[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// twips are twentieths of a point.
func twips(points float64) int { return int(points*20 + 0.5) }
