package mime

import (
	"t2l/mailbox/internal/header"
	"t2l/mailbox/internal/limit"
	"t2l/mailbox/internal/outlook"
)

// walkTNEF takes the files out of a winmail.dat. Where some may be missing, it is named as a file itself.
func (d *decoder) walkTNEF(c *content, p *part, depth int) {
	// The body is in this one, and not in one that is attached within it.
	defer func() { c.tnef = p }()
	if d.unwrapped+len(p.body) > limit.Unwrapped/2 { // the rest is kept for words
		d.addFile(p)
		return
	}
	p.body, p.encoding = d.unwrap(p), ""
	entities, err := outlook.TNEFFiles([]byte(p.body))
	if err != nil {
		d.addFile(p)
	}
	for _, entity := range entities {
		h, body := header.Parse(entity)
		file := newPart(&h, body)
		d.walk(c, &file, depth+1)
	}
}

func (d *decoder) readTNEF(c *content, p *part) {
	plain, markup, err := outlook.TNEFBody([]byte(d.unwrap(p)))
	if err != nil {
		d.lose("its text is inside a damaged winmail.dat")
	}
	c.pieces = append(c.pieces, piece{tidy(plain), tidy(markup)})
}
