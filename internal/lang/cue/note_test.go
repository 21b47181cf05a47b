package cue_test

import (
	"testing"

	"t2l/internal/lang/cue"
)

func TestToReader(t *testing.T) {
	const call = "Call with Tom at Brindle.\nSpoke to Tom this morning about the delay. "
	for _, c := range []struct{ before, sentence, want string }{
		{call, "He agreed to waive the £1,000 carriage charge.", "You agreed to waive the £1,000 carriage charge."},
		{call, "He'll send his engineer on Friday.", "You will send your engineer on Friday."},
		{call, "Tom Ashworth is sending the drawings.", "You are sending the drawings."},
		{call, "I told him we would pay by Friday.", "I told you we would pay by Friday."},
		{call, "The price for Tom is £900.", "The price for you is £900."},
		{call, "He said they will arrive on Friday.", "You said they will arrive on Friday."},
		{call, "Price agreed at £900.", "Price agreed at £900."},

		{call + "Raj is back on Monday. ", "He will sign it then.", ""},
		{call + "His boss is away. ", "He will sign it on Monday.", ""},
		{"Spoke to Raj and Tom. ", "He will sign it.", ""},
		{"Spoke to the yard. ", "He will sign it.", ""},
		{call, "Tom said Raj agreed and he will sign.", ""},
		{call, "They will arrive on Friday.", ""},
		{call, "He's agreed to pay.", ""},
		{call, "He pays on Friday.", ""},
		{call, "Tom Baker will sign it.", ""},
	} {
		got, ok := cue.ToReader(c.sentence, c.before, "Tom Ashworth")
		if ok != (c.want != "") || ok && got != c.want || !ok && got != c.sentence {
			t.Errorf("%s%s\n got %q (%v), want %q", c.before, c.sentence, got, ok, c.want)
		}
	}
}
