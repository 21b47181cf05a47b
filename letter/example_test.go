package letter_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"t2l/extract"
	"t2l/letter"
	"t2l/mailbox"
	"t2l/verify"
)

const pumpsMbox = `From ines@calder.example Mon Mar  2 10:00:00 2026
From: Ines Okafor <ines@calder.example>
To: Tom Reyes <tom@northwind.example>
Subject: Pumps
Date: Mon, 2 Mar 2026 10:00:00 +0000
Message-ID: <1@calder.example>

We will ship the pumps on 20 March. We should be able to add spares.
`

// From an mbox to a Word letter. The hope in the second sentence stays out of it.
func Example() {
	ctx := context.Background()
	// A source is usually a path; "-" reads Stdin.
	archive, err := mailbox.Open(ctx, []string{"-"}, mailbox.Options{Stdin: strings.NewReader(pumpsMbox)})
	if err != nil {
		log.Fatal(err)
	}
	thread, err := archive.Thread(archive.Summaries()[0].ID)
	if err != nil {
		log.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		log.Fatal(err)
	}

	found, err := extract.NewBuiltin().Extract(ctx, thread)
	if err != nil {
		log.Fatal(err)
	}
	report := verify.Check(thread, found.Candidates, verify.Options{Me: []string{"tom@northwind.example"}})
	brief, _, err := report.Brief(verify.Decisions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range brief.Items() {
		fmt.Println(item.Text)
	}

	draft, err := letter.Draft(ctx, brief, letter.Options{Date: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	var docx bytes.Buffer // or a file
	if err := draft.Render(&docx, letter.DOCX); err != nil {
		log.Fatal(err)
	}
	// Output: We will ship the pumps on 20 March.
}
