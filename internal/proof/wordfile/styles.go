package wordfile

// longestChain ends a circle of styles that are based on each other.
const longestChain = 20

// Reader knows a file's styles and lists, and so what a person would see of its text.
type Reader struct {
	styles map[string]*Element
	// defaults holds the properties below every style, and normal the id of the style of a paragraph that names none.
	defaults *Element
	normal   string
	// characterDefault is the id of the style of a run that names none.
	characterDefault string
	lists            map[string]list
	// paper is the page's lightness.
	paper float64
	// doubt is something about the styles as a whole that is not understood.
	doubt string
	looks map[[2]string]look
}

// Reader returns a Reader that knows the file's styles.
func (f File) Reader() *Reader {
	r := &Reader{styles: map[string]*Element{}, lists: f.lists(), paper: 1, looks: map[[2]string]look{}}
	// Word opens a document that has no styles, so their absence is no error.
	part := f.Linked(f.Main(), "styles")
	styles, err := f.Parse(part)
	if part != "" && (err != nil || len(styles.All("AlternateContent")) > 0) {
		r.doubt = "styles that cannot be read"
	}
	r.defaults = styles.Child("docDefaults")
	for _, style := range styles.All("style") {
		id := style.Attr("styleId")
		if r.styles[id] != nil && id != "" {
			r.doubt = "a style that is defined twice"
		}
		r.styles[id] = style
		if isDefault := style.Attr("default"); isDefault == "" || isDefault == "0" || isDefault == "false" {
			continue
		}
		switch style.Attr("type") {
		case "paragraph":
			r.normal = id
		case "character":
			r.characterDefault = id
		}
	}
	return r
}

// chain returns a style and those that it is based on, nearest first.
func (r *Reader) chain(id string) []*Element {
	var styles []*Element
	for id != "" && r.styles[id] != nil && len(styles) < longestChain {
		styles = append(styles, r.styles[id])
		id = r.styles[id].Child("basedOn").Attr("val")
	}
	return styles
}

func (r *Reader) styleOf(paragraph *Element) string {
	if id := paragraph.Child("pPr", "pStyle").Attr("val"); r.styles[id] != nil && id != "" {
		return id
	}
	return r.normal
}

// Property returns a run's property, set on the run itself or by its style or its paragraph's.
func (r *Reader) Property(paragraph, run *Element, name string) *Element {
	if direct := run.Child("rPr", name); direct != nil {
		return direct
	}
	if styled := r.inherited(run.Child("rPr", "rStyle").Attr("val"), "rPr", name); styled != nil {
		return styled
	}
	return r.inherited(r.styleOf(paragraph), "rPr", name)
}

// Alignment returns a paragraph's w:jc value, or "".
func (r *Reader) Alignment(paragraph *Element) string {
	return r.paragraphProperty(paragraph, "jc").Attr("val")
}

func (r *Reader) paragraphProperty(paragraph *Element, path ...string) *Element {
	path = append([]string{"pPr"}, path...)
	if direct := paragraph.Child(path...); direct != nil {
		return direct
	}
	return r.inherited(r.styleOf(paragraph), path...)
}

func (r *Reader) inherited(id string, path ...string) *Element {
	for _, style := range r.chain(id) {
		if property := style.Child(path...); property != nil {
			return property
		}
	}
	return nil
}
