package evidence

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// firstFormat is what letters that are already sent hold. It must stay readable.
const firstFormat = `<evidence xmlns="urn:t2l:evidence" version="1" sender="zoe@hart.example">` +
	`<quotation item="1" part="undertaking" message="m2@calder.example" from="ian@calder.example" quoted-by="zoe@hart.example" due="2026-03-21" settled="true"></quotation>` +
	`<line digest="4dba6d992c0b2b39c95fa4c3" role="quote" place="item 1" of="1"></line></evidence>`

func TestFirstFormat(t *testing.T) {
	want := Record{
		Version: 1, Sender: "zoe@hart.example",
		Quotations: []Quotation{{
			Item: "1", Part: Undertaking, MessageID: "m2@calder.example", From: "ian@calder.example",
			QuotedBy: "zoe@hart.example", Due: "2026-03-21", Settled: true,
		}},
		Lines: []Line{{Digest("“We will  ship.”"), Claim{Role: Quote, Place: "item 1", Of: 1}}},
	}
	if got, err := Unmarshal([]byte(firstFormat)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v, %v\nwant %+v", got, err, want)
	}
}

// secondFormat must stay readable too.
const secondFormat = `<evidence xmlns="urn:t2l:evidence" version="2" sender="zoe@hart.example" reader="ian@calder.example"` +
	` recipients="ian@calder.example" through="2026-03-04T09:30:00Z">` +
	`<quotation item="1" part="acceptance" message="m2" from="ian@calder.example" by-person="true" restated="true"></quotation>` +
	`<quotation item="2" part="objection" message="m2" from="ian@calder.example" printed-at="1"></quotation>` +
	`<line digest="ab" role="item" place="item 1" of="1" steps="1" heading="6" labelled="true"></line>` +
	`<letterhead pictures="1" fonts="2" odd-page="true"><digest>cd</digest></letterhead></evidence>`

func TestSecondFormat(t *testing.T) {
	record, err := Unmarshal([]byte(secondFormat))
	if err != nil || record.Version != 2 || record.Printing(1) != 0 {
		t.Fatalf("read %+v, %v", record, err)
	}
	if got, err := record.Marshal(); err != nil || !strings.HasSuffix(string(got), secondFormat) {
		t.Errorf("wrote %s, %v", got, err)
	}
}

func TestUnreadableRecords(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`version="1"`, `version="3"`, "newer t2l"},
		{`version="1"`, ``, "damaged"},
		{`of="1"`, `of="2"`, "damaged"},
		{`role="quote"`, `role="other"`, "damaged"},
		{`role="quote"`, `role="item" steps="1"`, "damaged"},
		{`settled="true"`, `printed-at="1"`, "damaged"},
		{`</evidence>`, ``, "damaged"},
	} {
		_, err := Unmarshal([]byte(strings.Replace(firstFormat, c.old, c.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: %v", c.replacement, c.old, err)
		}
	}
	if _, err := Unmarshal([]byte(`<Sources xmlns="urn:other"/>`)); !errors.Is(err, ErrAbsent) {
		t.Errorf("another part: %v", err)
	}
}

func TestPersonalName(t *testing.T) {
	for display, want := range map[string]string{
		"Calder, Ian": "Ian Calder", "van der Berg, Éva J.": "Éva J. van der Berg", "Ian Calder, Jr.": "Ian Calder, Jr.",
		"Ian Calder, CPA": "Ian Calder, CPA", "'Ian Calder (Pumps)'": "Ian Calder", "Ian Calder | Sales": "Ian Calder",
		"ian@calder.example": "", "Zoë owes £90": "", "": "",
	} {
		if got := PersonalName(display); got != want {
			t.Errorf("PersonalName(%q) = %q, want %q", display, got, want)
		}
	}
}
