// Command read writes an invented mbox to standard output, for timing how t2l reads mail.
// The benchmarks beside it use the same mail.
//
//	go run ./bench/read -kind attachments -mb 5000 > large.mbox
package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"mime/quotedprintable"
	"os"
	"slices"
	"strings"
	"time"
)

var kinds = []string{"plain", "html", "attachments"}

func main() {
	kind := flag.String("kind", "html", "one of "+strings.Join(kinds, ", "))
	megabytes := flag.Int("mb", 100, "size of the mbox")
	flag.Parse()
	if !slices.Contains(kinds, *kind) {
		log.Fatalf("-kind must be one of %v", kinds)
	}
	out := bufio.NewWriter(os.Stdout)
	if err := writeMbox(out, *kind, *megabytes<<20); err != nil {
		log.Fatal(err)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// writeMbox writes threads of one to eight messages, each of which quotes all those before it.
func writeMbox(out io.Writer, kind string, size int) error {
	w := writer{kind: kind, random: rand.New(rand.NewPCG(1, 2)), clock: time.Date(2015, 1, 5, 9, 0, 0, 0, time.UTC)}
	for number := 0; size > 0; number++ {
		w.out.Reset()
		w.writeThread(number)
		n, err := out.Write(w.out.Bytes())
		size -= n
		if err != nil {
			return err
		}
	}
	return nil
}

type writer struct {
	kind       string
	random     *rand.Rand
	clock      time.Time
	out        bytes.Buffer
	attachment string
}

func (w *writer) writeThread(number int) {
	people := [2]string{fmt.Sprintf("Nora Pellam <nora%d@quillfern.example>", number%97), "Tomas Reddick <tomas@haldenworks.example>"}
	subject := fmt.Sprintf("Order %d", number)
	var references, plainHistory, htmlHistory string
	for turn := range 1 + w.random.IntN(8) {
		w.clock = w.clock.Add(17 * time.Minute)
		id, from := fmt.Sprintf("<%d.%d@haldenworks.example>", number, turn), people[turn%2]
		fmt.Fprintf(&w.out, "From - %s\n", w.clock.Format(time.ANSIC))
		if w.kind != "plain" {
			w.writeTrace()
		}
		fmt.Fprintf(&w.out, "From: %s\nTo: %s\nSubject: %s\nDate: %s\nMessage-ID: %s\nReferences:%s\n",
			from, people[1-turn%2], subject, w.clock.Format(time.RFC1123Z), id, references)
		own := w.paragraphs()
		plain := own + plainHistory
		html := `<div dir="ltr"><div>` + strings.ReplaceAll(own, "\n\n", "</div><div><br></div><div>") + "</div></div>" + htmlHistory
		w.writeBody(plain, html)

		attribution := fmt.Sprintf("On %s %s wrote:", w.clock.Format("Mon, Jan 2, 2006 at 3:04 PM"), from)
		plainHistory = "\n" + attribution + "\n> " + strings.ReplaceAll(strings.TrimSpace(plain), "\n", "\n> ") + "\n"
		htmlHistory = `<div class="gmail_quote"><div class="gmail_attr">` + strings.ReplaceAll(attribution, "<", "&lt;") +
			`</div><blockquote class="gmail_quote" style="margin:0 0 0 .8ex;border-left:1px solid #ccc">` + html + "</blockquote></div>"
		references, subject = references+"\n "+id, fmt.Sprintf("Re: Order %d", number)
	}
}

// writeTrace writes the three kilobytes that servers add to a header.
func (w *writer) writeTrace() {
	for hop := range 4 {
		fmt.Fprintf(&w.out, "Received: from mx%d.haldenworks.example\n\tby mail.quillfern.example with ESMTPS;\n\t%s\n", hop, w.clock.Format(time.RFC1123Z))
		fmt.Fprintf(&w.out, "DKIM-Signature: v=1; a=rsa-sha256; d=haldenworks.example;\n\tb=%s\n", strings.Join(w.noise(8), "\n\t"))
	}
}

func (w *writer) writeBody(plain, html string) {
	if w.kind == "plain" {
		fmt.Fprintf(&w.out, "Content-Type: text/plain; charset=utf-8\n\n%s\n", plain)
		return
	}
	attach := w.kind == "attachments" && w.random.IntN(3) == 0
	if attach {
		w.out.WriteString("Content-Type: multipart/mixed; boundary=outer\n\n--outer\n")
	}
	w.out.WriteString("Content-Type: multipart/alternative; boundary=inner\n\n")
	for _, part := range [][2]string{{"plain", plain}, {"html", html}} {
		fmt.Fprintf(&w.out, "--inner\nContent-Type: text/%s; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n", part[0])
		var encoded strings.Builder
		encoder := quotedprintable.NewWriter(&encoded)
		_, _ = io.WriteString(encoder, part[1]) // a Builder never fails
		_ = encoder.Close()
		w.out.WriteString(strings.ReplaceAll(encoded.String(), "\r", "") + "\n")
	}
	w.out.WriteString("--inner--\n\n")
	if attach {
		const lineLength, mostLines = 77, 8000
		if w.attachment == "" {
			w.attachment = strings.Join(w.noise(mostLines), "\n") + "\n"
		}
		w.out.WriteString("--outer\nContent-Type: application/pdf; name=drawing.pdf\nContent-Transfer-Encoding: base64\n\n")
		w.out.WriteString(w.attachment[:lineLength*w.random.IntN(mostLines)] + "--outer--\n\n")
	}
}

var vocabulary = strings.Fields("we will the a for your our order deliver by Friday pallets invoice price €450 and it’s should if send check March drawings of to")

func (w *writer) paragraphs() string {
	var text strings.Builder
	for range 1 + w.random.IntN(4) {
		for word := range 10 + w.random.IntN(40) {
			text.WriteString(vocabulary[w.random.IntN(len(vocabulary))])
			if word%12 == 11 {
				text.WriteByte('\n')
			} else {
				text.WriteByte(' ')
			}
		}
		text.WriteString("too.\n\n")
	}
	return text.String()
}

// noise returns lines of random base64.
func (w *writer) noise(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		var raw [57]byte
		for j := range raw {
			raw[j] = byte(w.random.Uint32())
		}
		lines[i] = base64.StdEncoding.EncodeToString(raw[:])
	}
	return lines
}
