// Package cue finds the English wording that casts doubt on a commitment. Each finder returns
// the words that it found, so that a flag can quote them, or nil.
//
// The lists err towards doubt: a false alarm costs a tick, and a miss puts words in somebody's mouth.
package cue

import (
	"slices"

	"t2l/internal/lang/prose"
)

var (
	hedges = prose.NewPhrases(`
		might|could|should|ought|would|may
		probably|prob|possibly|potentially|perhaps|maybe|hopefully|likely|unlikely|presumably|ideally|conceivably|theoretically
		tentative|tentatively|provisional|provisionally|indicative|ballpark|hypothetically|tbc|tbd|pencil|pencilled|penciled|pencilling
		in principle|theory; in all likelihood|probability; on paper $; all being|going well; all goes well|to; fingers crossed; touch wood
		with any|a? bit? of? luck; god willing; chances|odds are; good|fair|decent|every chance; as things|it stand|stands
		try|trying|attempt|attempting|endeavour|endeavor|endeavouring|strive|striving|aiming|hoping|hopeful|optimistic|targeting; shooting|hoped|intended for|to
		aim|hope|intend|intends|expect|expects|expected|seek|aims|hopes to|for; intending|expecting|anticipating|considering|contemplating|leaning|inclined
		i|we * hope|expect|anticipate|intend|think|believe|guess|suppose|reckon|imagine|assume|suspect|doubt|envisage|foresee; i|we estimate
		i|we * plan|planning|looking|thinking to|on|of|about; planning to|on; planned|estimated|targeted|slated for|to|at; i|we * want|wish|mean to
		plan|aim|goal|target|intention|intent|idea|hope|expectation|estimate|ambition is|was|remains; is|remains the|our|my plan|aim|goal|target|intention|idea|hope
		target|estimated|expected date|delivery|completion|arrival; on track|course; best guess|estimate|case; looks|looking|seems like|good|doable|feasible|possible
		do|doing my|our|their very|level? best|utmost; do what|whatever|everything|all i|we can; best|reasonable|every effort|efforts|endeavours|endeavors
		will see if|what|whether|about|how; let me|us see if|what|whether; will * consider|reconsider|explore; will think|look about|towards; work|working|push|pushing toward|towards
		will look into|at whether|a|an|getting|giving|adding|offering|lifting|reducing|waiving|extending|moving|doing; give it a go|shot|try; bear|keep * in mind
		subject to; pending|barring|depending|depends|dependent|contingent|permitting|assuming|availability
		if|where|when|wherever|whenever|whether at? all? possible|feasible|practicable|practical|convenient|appropriate; far|extent as? possible
		if|unless|provided|providing|when that? i|we can|could|have|get|find|decide|choose|feel|think|manage|like|want|still|remember|see|go|change|agree
		if|unless|provided|providing that? i|we am|are able|free|happy|satisfied|around|still|not; long as i|we can|have|get
		if|unless|provided|providing|once|when|after that? the|our|my? board|management|boss|manager|director|directors|partners|partner|committee|finance|legal|ceo|cfo|owner * approve|approves|agree|agrees|sign|signs|allow|allows|ok|okays|okay|say|says|clear|clears|lets|gives|approved|happy
		if|provided the|our|my? time|budget|schedule|capacity|stock|workload|resources allow|allows|permit|permits; if there is time|room|budget|capacity
		unless something|anything|things|priorities|plans; if nothing * comes|changes|goes; if things|everything|all go|goes
		need|needs|requires|require|awaiting * approval|signoff|authorisation|authorization; need|needs|have to * run|clear it|this|that by|past|with
		reserve|reserves|reserving the|our right; at our|my sole|own|absolute? discretion|option; as|if we|i see fit; without any? commitment|obligation|guarantee
		no promise|promises|guarantee|guarantees|commitment|commitments; not * promise|promising|guarantee|guaranteeing|guaranteed|commit|committing|commitment|swear
		not * sure|certain|definite|final|binding|decided|confirmed; can not say|confirm; non - binding; to be confirmed|decided|agreed|determined; not hold|quote me|us
		not * set in stone; fairly|pretty|reasonably|quite sure|confident|certain; i|we am|are confident; at some point|stage; one day $; sooner or later
		minded|inclination|intention|expectation|aspiration|probable|possibility|depend|toying|weighing|usually|normally|eventually; thinking of|about; have * in mind; half a mind
		under * consideration|review|discussion; give * consideration|thought; be considered|explored; be looked at|into; to consider|explore; looking into|at whether|ways|options|the? possibility
		not out of the question; outside|slim|small chance; not bank|count|rely on; will|to see $; have a go; aim at; working on it; whatever is possible; we|i deem|consider; must|to first; not my call|decision; in due course; have difficulty|trouble; will struggle; i|we will have|need to
		i|we am|are working to; goes|go|going according? to plan; is|are|was|were expected|anticipated|estimated|forecast|projected; looks|seems|appears as|that; give or take; more or less; or thereabouts
		if|provided|where it * makes|suits|works|pays|is * sense|us|me|worthwhile|viable; happy|glad|open|willing|prepared to look|discuss|talk|revisit|review a|an|at|about|into; will revisit
		if|unless|provided|providing that? my|our; once|when|after my|our * approve|approves|approved|agree|agrees|agreed|signs|signed|okayed|cleared|authorised|authorized|authorises
		i|we was|were going to; i|we had planned|hoped|intended|meant; suppose|supposing|imagine i|we|that
		just|only kidding|joking; in your dreams; pigs fly; hell freezes`)

	// notHedges are cut out before hedges are sought.
	notHedges = prose.NewPhrases(`
		# of? may; may #; in|of|by|until|till|from|before|after|for|early|late|mid|end|next|since|through|during|the|your|our|a may; no prob; i|we will have|need to move|push|change|shift|make|bring|ship|deliver|charge; try you|again|it|them|out; that|which should; if|unless our * fails|fail|is|are late|faulty|damaged|wrong|$; would be * glad|happy|delighted|pleased|honoured|honored; would love to; should like to; not want to; when i|we get; mid - may
		as you may|might|would know|recall|remember|expect|imagine; you may; may be required|needed|necessary|due
		should you|there|a|an|any|anything|it|the|this|that|they|we|i; could|would not; could|would you; as i|we said i|we would; said i|we would
		would like to confirm|accept|order|book|proceed|go|take|place; that|this|it|which would be fine|great|perfect|good|ok|okay|acceptable|ideal|lovely; that would work|suit
		subject to you|your|receipt|receiving|payment|vat|tax|gst|us|cleared; subject to the? receipt|terms; your * availability
		when|if i|we get|have|see your|back|in|home|there|the|it|them; not hesitate; i|we hope that|this|you|all; hope that|this|you; i|we want|wish to confirm|accept|order|proceed
		pending order|orders|invoice|invoices|items|payment|payments|amount|balance; looking forward; here is the plan; in|on a? pencil; to try $; can try it|them out`)

	offers = prose.NewPhrases(`
		if you would? like|want|wish|prefer|agree|accept; if you are interested|happy|agreeable|ok|okay
		if that|it|this would? works|work|helps|help|suits|suit; if that|it|this is ok|okay|acceptable|useful|helpful|agreeable|alright
		propose|proposes|suggest|suggests|recommend|alternatively; can|to offer; prepared|willing to; option|alternative a|b|c|#|one|two|three :|-|); should you prefer|wish|want; does|would|will that|this work|suit|do; is that ok|okay|acceptable|alright; how|what about; what if; why not; proposal|suggestion is`)
)

// Hedge finds a reservation that leaves the writer free not to act.
func Hedge(words []prose.Word) []prose.Word {
	return findOutside(hedges, notHedges, withoutAsides(words))
}

// Offer finds wording that waits for the reader's yes.
func Offer(words []prose.Word) []prose.Word { return offers.Find(words) }

var (
	asideOpeners = prose.NewPhrases(`what|how|why|who|because|since; so that|you|he|she|they|everyone|everybody; know|ask|out|check whether|if`)
	asideClosers = prose.NewSet(`but though although however unless subject provided and , ; - . (`)
)

// withoutAsides blanks the reasons and reported questions that follow a plain undertaking, as in
// "I will find out what it would cost". Their wording does not touch the undertaking.
func withoutAsides(words []prose.Word) []prose.Word {
	undertaking := Undertaking(words)
	if undertaking == nil {
		return words
	}
	words = slices.Clone(words)
	aside := false
	for i := slices.Index(words, undertaking[len(undertaking)-1]) + 3; i < len(words); i++ {
		aside = aside && !asideClosers[words[i].Text]
		if aside {
			words[i].Text = "_"
		}
		aside = aside || asideOpeners.MatchAt(words, i) > i
	}
	return words
}

// findOutside returns the first of the phrases that touches none of the exceptions.
func findOutside(phrases, exceptions prose.Phrases, words []prose.Word) []prose.Word {
	exceptedUntil := 0
	for i := range words {
		exceptedUntil = max(exceptedUntil, exceptions.MatchAt(words, i))
		if end := phrases.MatchAt(words, i); end > i && i >= exceptedUntil {
			return words[i:end]
		}
	}
	return nil
}

// opening returns the phrase that words start with, after any fillers.
func opening(phrases prose.Phrases, words []prose.Word) []prose.Word {
	for i, word := range words {
		if end := phrases.MatchAt(words, i); end > i {
			return words[i:end]
		}
		if !word.IsMark() && !fillers[word.Text] {
			break
		}
	}
	return nil
}

var fillers = prose.NewSet(`and but so also then now well oh ah right however though although anyway actually sorry apologies
	thanks hi hello again meanwhile therefore finally plus ps p s just obviously`)
