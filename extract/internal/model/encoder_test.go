package model

import (
	"slices"
	"strings"
	"testing"

	"t2l/extract/internal/encoder"
	"t2l/extract/internal/feature"
	"t2l/mailbox/thread"
)

// classified returns a unit for each sentence of a message, with that probability of being firm and the rest of being nothing.
func classified(text string, firm ...float32) []*Unit {
	t := thread.Thread{Messages: []thread.Message{{ID: "m", Own: []thread.Passage{{Text: text}}}}}
	var units []*Unit
	for i, s := range feature.Read(&t)[0].Sentences {
		p := Probabilities{None: 1 - firm[i], Firm: firm[i]}
		units = append(units, &Unit{Clause: s.Whole(), Probabilities: p, network: p})
	}
	return units
}

func TestTheEncoderReadsOnlyWhatIsInDoubt(t *testing.T) {
	e, err := encoder.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, text string
		firm       []float32
		read       []bool
	}{
		{"ruled out, doubtful and certain", "It rained. It ships today. It costs 900.", []float32{0.001, 0.5, 0.99}, []bool{false, true, false}},
		{"no promise in the thread", "It rained. It ships today.", []float32{0.1, 0.1}, []bool{false, false}},
		{"an explicit promise", "It rained. We will ship today.", []float32{0.001, 0.001}, []bool{false, true}},
		{
			"too many", strings.Repeat("It ships today. ", mostOpinions+1),
			append([]float32{0.1}, slices.Repeat([]float32{0.5}, mostOpinions)...), append([]bool{false}, slices.Repeat([]bool{true}, mostOpinions)...),
		},
	} {
		units := classified(c.text, c.firm...)
		found := consult(e, units)
		for i, want := range c.read {
			if _, read := found[units[i]]; read != want {
				t.Errorf("%s: unit %d read is %v", c.name, i, read)
			}
		}
	}
}

func TestTheEncoderSettlesADoubt(t *testing.T) {
	e, err := encoder.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	units := classified("The weather was awful last week. We will deliver the tent on Friday.", 0.5, 0.5)
	consult(e, units).blend(earlyShare)
	if chat, promise := units[0].Probabilities[Firm], units[1].Probabilities[Firm]; chat > 0.35 || promise < 0.65 {
		t.Errorf("small talk is firm at %.2f, and a promise at %.2f", chat, promise)
	}
}
