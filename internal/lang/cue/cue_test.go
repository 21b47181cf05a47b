package cue

import (
	"testing"

	"t2l/internal/lang/pattern"
	"t2l/internal/lang/prose"
)

// The finders are tested through the flags that they raise, in package verify.

func TestConflict(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"£900", "950 pounds"}:               true,
		{"$5k", "$5,000"}:                    false,
		{"net 45", "within 30 days"}:         true,
		{"6% on 400 tons", "4% on 400 tons"}: true,
		{"two crates", "2 crates for £90"}:   false,
		{"20 crates", "£900"}:                false,
		{"£900, not £950", "£900"}:           false,
	} {
		if Conflict(Figures(prose.Words(pair[0]), nil), Figures(prose.Words(pair[1]), nil)) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestTopicsMatchAcrossWording(t *testing.T) {
	topic := func(text string) Topic { return TopicOf(prose.Words(text), pattern.NewSet("tom")) }
	valves := topic("Tom, we will ship the valves on Friday")
	for text, want := range map[string]bool{
		"the valve goes by courier": true, "delivery is on Monday": true,
		"we will ship the pumps": false, "we will pay for the valves": false, "thanks Tom": false,
	} {
		if topic(text).Matches(valves) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestLabelsTellThingsApart(t *testing.T) {
	first := prose.Words("We will deliver batch 1 on 10 March")
	for text, want := range map[string]bool{
		"We will deliver batch 2 on 17 March": true, "We will deliver batch 1 on 17 March": false, "We will deliver the batch on 17 March": false,
	} {
		later := prose.Words(text)
		if Unrelated(first, later, later) != want || TopicOf(first, nil).Matches(TopicOf(later, nil)) == want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestRetraction(t *testing.T) {
	for text, want := range map[string]Reach{
		"Scratch that.": LastPoint, "Please disregard my previous email.": LastMessage, "The whole deal is off.": Everything,
		"If the order is cancelled we will refund you.": Nothing, "Another job has been cancelled.": Nothing, "I won't forget that.": Nothing,
	} {
		if got := Retraction(prose.Words(text)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
