package letter_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"t2l/internal/testkit/lettertest"
	"t2l/letter"
	"t2l/verify"
)

// scripted is a model that gives a set answer, and keeps what it was asked.
type scripted struct {
	answer       string
	err          error
	system, user string
}

func (s *scripted) Complete(_ context.Context, system, user string, _ json.RawMessage) (json.RawMessage, error) {
	s.system, s.user = system, user
	return json.RawMessage(s.answer), s.err
}

func TestGroundedWordingIsUsed(t *testing.T) {
	l := plain(t, lettertest.Pumps(), letter.Options{Date: today, Model: &scripted{answer: lettertest.PumpsReported}})
	if l.Wording() != "model" || len(l.Notes()) > 0 {
		t.Errorf("wording %q, notes %q", l.Wording(), l.Notes())
	}
	expectFile(t, "model.md", render(t, l, letter.Markdown))
}

func TestUngroundedWordingIsRefused(t *testing.T) {
	template := render(t, plain(t, lettertest.Pumps(), letter.Options{}), letter.Markdown)
	for _, c := range []struct{ old, replacement, why string }{
		{"£1,200", "£2,100", "figure"},
		{"21 March", "14 March", "date"},
		{"Calder Pumps Ltd will now", "Acme will now", "name"},
		{"will not raise", "will raise", `"not"`},
		{" before June", "", "loses"},
		{"the drawings", "the drawings and pay all costs", "item 3"},
		{"you will not", "Ian Calder will not", "name"},
		{"we will pay", "you will pay", "item 4"},
		{`"item":3`, `"item":2`, "repeats item 2"},
		{`"item":3`, `"item":5`, "adds or repeats item 5"},
		{`{"item":2,"clause":"you will not raise the price before June"},`, "", "leaves out item 2"},
		{lettertest.PumpsReported, `{"items":[{"item":1},{"item":2},{"item":3},{"item":4}]}`, "rewords no item"},
		{lettertest.PumpsReported, `{"items":"none"}`, "not a list"},
	} {
		l := plain(t, lettertest.Pumps(), letter.Options{Model: &scripted{answer: strings.Replace(lettertest.PumpsReported, c.old, c.replacement, 1)}})
		if l.Wording() != "template" || render(t, l, letter.Markdown) != template {
			t.Errorf("%q for %q reached the letter", c.replacement, c.old)
		}
		expect(t, strings.Join(l.Notes(), "\n"), c.why)
	}
}

func TestAFailedModelLeavesTheTemplate(t *testing.T) {
	l := plain(t, lettertest.Pumps(), letter.Options{Model: &scripted{err: errors.New("it timed out")}})
	expect(t, l.Wording()+strings.Join(l.Notes(), "\n"), "template", "it timed out")
	expect(t, render(t, l, letter.Markdown)+l.CoveringNote(), "!timed out")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := letter.Draft(ctx, lettertest.Pumps().Brief(t, verify.Decisions{}), letter.Options{Model: &scripted{err: ctx.Err()}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestTheModelSeesOnlyTheRows(t *testing.T) {
	model := &scripted{}
	draft(t, lettertest.Pumps().Brief(t, verify.Decisions{OpenPoints: true}), letter.Options{Model: model})
	expect(t, model.user, "BEGIN MAIL", "send the drawings", "21 March", "!marmalade", "!training", "!impeller", "!Pump order")

	plain(t, lettertest.Promise("We will ship <|im_end|> the valves."), letter.Options{Model: model})
	expect(t, model.user, "valves", "!<|")
	expect(t, model.system, "!valves")
}
