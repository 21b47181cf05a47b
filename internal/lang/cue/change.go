package cue

import "t2l/internal/lang/prose"

// makeIt is "make that Monday", and not "make that clear".
const makeIt = `make|call it|that the? #|£|€|$|monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow|next|two|three|four|five|six|ten`

var (
	changes = prose.NewPhrases(`
		instead|cancel|cancels|cancelled|canceled|cancelling|canceling|withdraw|withdraws|withdrawn|withdrawing|retract|retracted|rescind|rescinded|revoke|revoked|void
		postpone|postponed|postponing|delay|delays|delayed|delaying|slip|slips|slipped|slipping|reschedule|rescheduled|rescheduling|defer|deferred|shelved|suspended|abandoned
		moved|moves|moving|pushed|pushing|shifted|shifts|revised|revise|revising|changed|changes|changing|corrected|correction|amended|superseded|supersedes|overruled|vetoed
		scrap|scrapped|scrapping|scratch|forget|disregard|ignore|dropped|misspoke|typo|becomes|unable|impossible
		move|push|put|bring|brought|shift|change|set * back|forward|out; have|need|going|having to move|push|change|shift|drop|pull|reduce|raise|cut|increase; give up; back out|to; pull|pulling|pulled out|the
		is|are|was|been|called|it now? off; off the table; on hold; no longer; any more|longer; anymore; after all; rather than; in place|lieu of; take|taking * back; fallen|fell through
		` + makeIt + `; change of; new date|price|figure|deadline|time|total|eta; is|are|will|we now; now ship|ships|due|arrives|goes|stands|costs|looks|set|be|on|#; gone|goes|going up|down
		can|could|will|shall not; not be? able|possible|going|happening|feasible|available|realistic; my|our mistake|error; in error; spoke too soon; second thought|thoughts; i|we meant; should have said|read|been
		be|running|run late|later; another|extra|further day|week|month|fortnight|#|two|few; i|we was|were wrong|mistaken; on reflection; can only; refused|rejected|blocked|declined
		so much for; not count|wait|rely on|for; i|we am|are out $|for|of; more like`)
	noChanges = prose.NewPhrases(`
		no|nothing|not|without|never * change|changes|changed|changing|move|moves|moved|moving|delay|delays|delayed|slip|slipped|cancelled|canceled|forget
		will not change|move|slip|forget|be? changed|moved|affect|affected; can not wait|thank; your|the|any|these|those changes; moving forward; revised|corrected|amended draft|version|copy|drawing|drawings|document|agreement|contract|invoice|programme
		get|come|send|write|revert|report * back; back to you; from scratch; packing slip|slips`)
	reaffirms = prose.NewPhrases(`unchanged|unaffected|regardless; still stands|stand|holds|on|good|fine; as promised|planned|agreed|before; stays|stay|remains|remain the|as|on|at; nothing * moves|changes`)

	retractions = prose.NewPhrases(`
		scratch|scrap|forget|ignore|disregard|cancel|strike|withdraw|retract that|this|it|what; take that|it back; ` + makeIt + `; on second thought|thoughts; spoke too soon; i|we meant
		that|this|it is|was * off|cancelled|canceled|withdrawn|wrong|void|mistake|error; can|will not * do|honour|honor|make|manage|offer|keep|meet it|that|this
		no longer * do|honour|honor|offer|make it|that|this; that|this|it * no longer|not possible|happening|stands|applies|holds|happen; changed my|our mind|minds; never mind
		ignore|disregard|forget|scrap the|that date|price|figure|time; the|that|this date|price|figure|time * no|off|changed|wrong|moved|slipped; to cancel|withdraw|postpone $`)
	lastMessage = prose.NewPhrases(`
		ignore|disregard|forget|scrap|retract|withdraw|recall|scratch * my|our|the|that * email|mail|message|note|last|previous|earlier|above
		email|mail|message|note * sent in|by error|mistake; email|mail|message|note * was * mistake|error|wrong|premature`)
	everything = prose.NewPhrases(`
		everything|all * is|are * off|cancelled|canceled|withdrawn|void|hold|suspended; forget|ignore|disregard|withdraw|withdrawing|retract|cancel|cancelling|scrap everything|all
		the|our|this|your|my|whole|entire deal|order|contract|project|job|agreement|offer|thing|arrangement is|has|was * off|cancelled|canceled|withdrawn|void|dead|terminated|hold|shelved|suspended
		cancel|cancelling|canceling|withdraw|withdrawing|terminate|terminating|rescind|rescinding|retract from? the|our|this|my|your whole|entire? deal|order|contract|project|job|agreement|offer|commitment|commitments|promise $|with|entirely|altogether|as|because
		i|we * pulling|backing|pull|back out $|of; i|we am|are|will|can|shall not|no * proceed|proceeding|ahead $|after; all bets`)
	supposes = prose.NewPhrases(`if|should|unless|whenever; in case; in the event`)
)

// Change finds words that move, alter or drop something. A mere supposition is none.
func Change(words []prose.Word) []prose.Word {
	if opening(supposes, words) != nil {
		return nil
	}
	return findOutside(changes, noChanges, words)
}

var replacements = prose.NewPhrases(`
	instead|postponed|rescheduled|slips|slipped|slipping|correction; rather than; in place|lieu of; after all; ` + makeIt + `; change of plan|date|plans
	moved|moves|moving|pushed|pushing|brought|shifts|shifted|revised|changed|back * to; now ship|ships|due|arrives|goes|be|on|#; is|are|will|we now; more like`)

// Replacement finds words that can only mean that new terms take the place of old ones.
func Replacement(words []prose.Word) []prose.Word { return findOutside(replacements, noChanges, words) }

// Unrelated reports two statements that each name things of their own and none in common,
// where nothing around the later one speaks of a change.
func Unrelated(earlier, later, around []prose.Word) bool {
	a, b := TopicOf(earlier, nil), TopicOf(later, nil)
	if len(a.Things) == 0 || len(b.Things) == 0 {
		bare, other := a, b
		if len(b.Things) == 0 {
			bare, other = b, a
		}
		// "Send the invoice" is two deeds, and has only one in common with "ship the pumps".
		return len(other.Deeds) > 0 && common(bare.Deeds, other.Deeds) < len(bare.Deeds) && Change(later) == nil
	}
	return (common(a.Things, b.Things) == 0 || a.differsByLabel(b)) && !changes.In(around) && !regrets.In(around)
}

var regrets = prose.NewPhrases(`sorry|afraid|unfortunately|regret|apologies|actually|therefore|accordingly|not|no; bad news`)

// Reaffirms reports words such as "still stands".
func Reaffirms(words []prose.Word) bool { return reaffirms.In(words) }

// Reach is how much a retraction takes back.
type Reach int

// The reaches.
const (
	Nothing Reach = iota
	LastPoint
	LastMessage
	Everything
)

// Retraction says how much words take back without naming it.
func Retraction(words []prose.Word) Reach {
	switch {
	case opening(supposes, words) != nil || Question(words) != nil:
		return Nothing
	case everything.In(words) && conditions.Find(words) == nil:
		return Everything
	case lastMessage.In(words):
		return LastMessage
	case findOutside(retractions, noChanges, words) != nil:
		return LastPoint
	}
	return Nothing
}
