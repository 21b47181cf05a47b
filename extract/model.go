package extract

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"t2l/mailbox/thread"
)

// Completer puts questions to a language model, each in a fresh conversation without tools.
type Completer interface {
	// CompleteRead asks for JSON that fits schema, and fails unless read accepts the answer.
	// An error whose TooLong method returns true says that a shorter question may succeed.
	CompleteRead(ctx context.Context, system, user string, schema json.RawMessage, read func(json.RawMessage) error) (json.RawMessage, error)
	// ContextTokens returns how much the model holds, question and answer together.
	ContextTokens() int
}

// NewModel returns an engine that asks the model of that name. The model sees who wrote to whom,
// when and in reply to what, the subject, and each sender's own words.
//
// A thread that fits the model's context takes one question, and one more if a superseded
// candidate lacks its replacement. A longer thread is read in parts.
func NewModel(name string, completer Completer) Engine {
	return &modelEngine{name: "model " + name, completer: completer}
}

type modelEngine struct {
	name      string
	completer Completer
}

const (
	// mailBytesPerToken leaves about half of the context for the answer.
	mailBytesPerToken = 2
	// smallestPart is the size in bytes below which a smaller part cannot be the cure.
	smallestPart = 1500
	maxHalvings  = 3
)

func (m *modelEngine) Extract(ctx context.Context, t *thread.Thread) (Result, error) {
	r := &modelReading{
		completer: m.completer,
		mail:      newTranscript(t),
		room:      max((m.completer.ContextTokens()-instructionTokens)*mailBytesPerToken, smallestPart),
	}
	err := r.readAll(ctx)
	if err == nil {
		err = r.repair(ctx)
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", m.name, err)
	}
	return Result{Engine: m.name, Candidates: r.claims.candidates(), Warnings: r.warnings(), NoDeal: r.answers > 0 && r.noDeals == r.answers}, nil
}

// modelReading is the state of one thread's extraction.
type modelReading struct {
	completer Completer
	mail      *transcript
	// room is how many bytes of mail a question may hold.
	room     int
	halvings int
	claims   claimSet
	// answers counts those about parts, and noDeals those of them that saw no deal.
	answers, noDeals int
}

// readAll reads the thread part by part, in smaller parts if the model cannot hold one.
func (r *modelReading) readAll(ctx context.Context) error {
	for unread := r.mail.lines; len(unread) > 0; {
		room := r.room
		if len(r.claims) > 0 {
			room /= 2 // the rest is for earlier sentences
		}
		part := leadingLines(unread, room)
		err := r.readPart(ctx, part)
		if err == nil {
			unread = unread[len(part):]
			continue
		}
		sent := min(r.room, shownSize(part)*r.room/room)
		if !isTooLong(err) || r.halvings == maxHalvings || sent/2 < smallestPart {
			return err
		}
		r.room = sent / 2
		r.halvings++
	}
	return nil
}

// readPart shows a part beside every firm sentence so far, since it may change any of them,
// and the latest proposals, which it may accept. If those do not fit at once, it asks again for the rest.
func (r *modelReading) readPart(ctx context.Context, part []*transcriptLine) error {
	firm, proposed := r.claims.firmAndProposed(part[0].number)
	proposed = trailingLines(proposed, r.room/6)
	for {
		batch := leadingLines(firm, r.room-shownSize(part)-shownSize(proposed))
		earlier := slices.Concat(batch, proposed)
		answer, err := r.ask(ctx, r.mail.question(earlier, part))
		if err != nil {
			return err
		}
		r.claims.add(r.mail.claimsOf(answer.items), part)
		r.answers++
		if answer.noDeal {
			r.noDeals++
		}
		firm, proposed = firm[len(batch):], nil
		if len(firm) == 0 {
			return nil
		}
	}
}

// repair asks once for the replacements that superseded claims lack. Those still lacking are left
// for the verifier to refuse: a second answer never makes a superseded claim firm.
func (r *modelReading) repair(ctx context.Context) error {
	orphans := leadingLines(r.claims.orphans(), r.room/2)
	later := leadingLines(r.mail.laterBySameParty(orphans), r.room-shownSize(orphans))
	if len(later) == 0 {
		return nil
	}
	answer, err := r.ask(ctx, r.mail.repairQuestion(orphans, later))
	if err != nil {
		return err
	}
	r.claims.addRepairs(r.mail.claimsOf(answer.items))
	return nil
}

func (r *modelReading) ask(ctx context.Context, question string) (modelAnswer, error) {
	answer, err := r.completer.CompleteRead(ctx, modelInstructions, question, json.RawMessage(answerSchema),
		func(answer json.RawMessage) error {
			_, err := readAnswer(answer)
			return err
		})
	if err != nil {
		return modelAnswer{}, err
	}
	return readAnswer(answer)
}

func (r *modelReading) warnings() []string {
	var warnings []string
	if r.halvings > 0 {
		warnings = append(warnings, "The thread was too long for the model, and was read again in smaller parts. "+
			"Set T2L_MODEL_CONTEXT to the model's real context to save the failed call.")
	}
	if len(r.claims) > 0 && !slices.ContainsFunc(r.claims, func(c *claim) bool { return c.words.line != nil }) {
		warnings = append(warnings, "Nothing that the model quoted is in the mail, so its answer says nothing of this thread. "+
			"Name a more capable model, or use the built-in engine.")
	}
	return warnings
}

func isTooLong(err error) bool {
	var failure interface{ TooLong() bool }
	return errors.As(err, &failure) && failure.TooLong()
}
