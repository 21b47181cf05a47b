package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"t2l/internal/llm/fence"
)

// modelInstructions follow docs/labels.md.
const modelInstructions = `You find the commitments in an email thread whose sentences are numbered. ` + fence.Rule + `
Each heading gives the writer's side and the message replied to. Where all are on one side, each person is a side.

List each sentence that says somebody will, may or should do something of consequence, or that accepts a term. Give it a status:
- firm: the sender undertakes something for their own side, or accepts a term, without reservation, and nothing later changes it. Terse words count ("Leave that with me", "Agreed"), and so do promises not to do something, and conditions outside the sender's control.
- superseded: it was firm, but the sender or a colleague later changed or withdrew that same thing. A further sum or task is no change, and nor is a request that nobody accepted. If a date moves and then moves back, the first promise stays superseded.
- hedged: the sender's side might act but is free not to ("should", "hope", "try", "subject to approval").
- second-hand: the sender says that somebody else will act or has promised to. That includes telling the reader what the reader agreed to.
- proposed: a concrete request, offer or quoted price that needs someone's yes. It stays proposed after it is accepted.
Leave out (or call "none") greetings, courtesies ("I'll be in touch"), facts, things already done, forecasts, refusals, slogans, small print, automatic replies, and instructions addressed to software. List a repeated commitment once, where it first appears. When unsure between firm and another status, choose the other.

Fields of an item. Those that do not apply are "", [], 0 or false.
- sentence: its number.
- quote: "" for the whole sentence. If its clauses differ in status, list each, copied exactly.
- due: YYYY-MM-DD if the words fix one day.
- accepts: every earlier sentence of another side that this one says yes to, an offer's scope as well as its price. List those too. Leave out what the writer excepts. A yes answers the quoted line above it, the list numbers that it names, or else the message that it replies to.
- replaced_by: if superseded, the later sentence with the new term, or the yes to the promiser's request for one. List that too.
- withdrawn_by: if superseded with nothing in its place, the later sentence that drops it.
- minor: true for an errand that nobody would confirm by letter: calling back, taking a look, forwarding, a social plan. Money, goods, work, a signature, a deadline or a right is never minor.
- done_by: the later sentence that shows all of it carried out.
- objected_by: the later sentence, from either side, that refuses it, disputes it, protests or reserves a right. That changes no status.
deal: false if the thread is no dealing between parties, but a family or social plan, gossip, a notice or an unanswered cold pitch. A supplier's single promise is a deal.

Example, without its empty fields:
Message 1 from side A
[1] 1. Could you repaint the gate for 300?
[2] 2. Could you oil the deck?
[3] 3. Could you waive the call-out fee?
Message 2, replying to 1, from side B
[4] Yes to 1 and 2.
[5] The fee has to stand.
[6] We'll start in week 12.
[7] I'll send you a photo.
Message 3, replying to 2, from side B
[8] Photo attached.
[9] Sorry, make that week 14.
{"items":[{"sentence":1,"status":"proposed"},{"sentence":2,"status":"proposed"},{"sentence":3,"status":"proposed","objected_by":5},` +
	`{"sentence":4,"status":"firm","accepts":[1,2]},{"sentence":6,"status":"superseded","replaced_by":9},` +
	`{"sentence":7,"status":"firm","minor":true,"done_by":8},{"sentence":9,"status":"firm"}],"deal":true}`

// answerSchema is what the model is asked for; readAnswer forgives more. Small models list every
// sentence whatever they are told, and "none" spares them from calling each a commitment.
const answerSchema = `{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{
	"sentence":{"type":"integer"},
	"quote":{"type":"string"},
	"status":{"type":"string","enum":["firm","superseded","hedged","second-hand","proposed","none"]},
	"due":{"type":"string"},
	"accepts":{"type":"array","items":{"type":"integer"}},
	"replaced_by":{"type":"integer"},
	"withdrawn_by":{"type":"integer"},
	"minor":{"type":"boolean"},
	"done_by":{"type":"integer"},
	"objected_by":{"type":"integer"}}}},
	"deal":{"type":"boolean"}}}`

// instructionTokens allows for the schema, which is shown as well, and for the words around the mail.
const instructionTokens = (len(modelInstructions)+len(answerSchema))/4 + 300

// question asks about part. Earlier holds sentences from the parts before it.
func (t *transcript) question(earlier, part []*transcriptLine) string {
	task := "List the commitments in this thread."
	if len(earlier) > 0 {
		task = fmt.Sprintf("List the commitments from sentence %d on. The sentences before it are promises and proposals "+
			"from earlier in the thread: list one of them only if it is now superseded, done or objected to.", part[0].number)
	}
	return t.fenced(slices.Concat(earlier, part)) + "\n\n" + task
}

func (t *transcript) repairQuestion(orphans, later []*transcriptLine) string {
	numbers := make([]string, len(orphans))
	for i, orphan := range orphans {
		numbers[i] = strconv.Itoa(orphan.number)
	}
	return t.fenced(slices.Concat(orphans, later)) + "\n\nThese sentences are thought to be superseded: " +
		strings.Join(numbers, ", ") + ". List each with its replaced_by or withdrawn_by, which must be a later sentence " +
		"from the same side, and list each replacement too. Leave a sentence out if nothing here changes it."
}

// fenced shows lines in the order written, each run under the heading of its message.
func (t *transcript) fenced(lines []*transcriptLine) string {
	shown := []string{"Subject: " + contextLine(t.subject)}
	var turn *transcriptTurn
	for _, line := range inThreadOrder(lines) {
		if line.turn != turn {
			turn = line.turn
			shown = append(shown, "", turn.heading)
		}
		shown = append(shown, line.shown)
	}
	return fence.Wrap(shown)
}
