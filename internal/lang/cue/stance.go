package cue

import (
	"slices"

	"t2l/internal/lang/prose"
)

var (
	undertakings = prose.NewPhrases(`
		i|we * will|shall; i|we can; i|we am|are going; i|we * undertake|promise|commit|guarantee|agree|accept|confirm; you will|can have|get|receive; leave * with|to me|us`)
	requests = prose.NewPhrases(`
		please|pls|plz|kindly; can|could|would|will you; shall we|i; let us; i|we * ask|request|require|insist|expect|need|want that? you; you need|have to; make sure
		i|we * need|want|require|seek|insist|invite|request|ask; i|we would like; are asked|requested|required|invited; is required|requested`)
	commands    = prose.NewPhrases(`send|give|pay|get|bring|add|confirm|sign|return|tell|ship|deliver|refund|provide|replace|remove|reply the|me|us|it|them|a|an|your|by|#; do not`)
	notRequests = prose.NewPhrases(`
		please|pls|kindly ,? note|find|consider|be|accept|take|rest|see|go|proceed|book|expect|count|ignore|disregard|forget|treat|feel|do|let|put|leave|allow|know|use
		yes ,? please; let us know|go|do|proceed; will make sure; i|we want|would like? to confirm|accept|order|proceed|book|take; i|we need|have to; do not worry|panic|hesitate; give me|us until|till`)
	refusals = prose.NewPhrases(`
		can|could not; unable|refuse|refuses|decline|declines|reject|rejects|unacceptable; not be? able|willing|prepared|acceptable|possible|true|happening
		do|does|did|have|has|will not accept|agree|agreed|accepted; not|never said|say|saying|agreed|promised|mean; does|will not work|suit $|us|me; does|will not work for us|me; no way|deal|chance
		will not be paying|accepting|signing|agreeing|doing; not the case; nobody|one said|agreed|promised; wrong|mistake|false|untrue to|that; deny|denies`)

	assents = prose.NewPhrases(`
		yes|yep|yeah|yup|aye|ok|okay|okey|alright|sure|agreed|agree|accepted|accept|acceptable|approved|approve|confirmed|deal|done|fine|certainly|absolutely|definitely|gladly|granted|agreeable
		works|suits; will|would|should work|suit; will|can|shall do $|that|it|so|this; no problem|problems|worries|objection|objections|issue; not a problem; of course; all right; very well
		sounds|looks|is|all good|great|perfect|right|fair|reasonable; sounds like a plan; go ahead|on|for; you got it; you are on; it is $; consider it; happy with|to; good with|by|for|to
		count me|us in; count on me|us; i|we am|are in $; let us do|go; fair enough; so be it; can live with; will take it|that|them; i|we confirm; on it $; leave it|that|this with|to; by all means; why not $; perfect|great $
		booked|sorted $|in; course $|you|we|i; no bother|dramas|drama|probs|prob; go|going with; in|of agreement; will comply; content with|to; please do; put me|us down; do the needful; i|we will|shall $; you may|can indeed|$`)
	acknowledgements = prose.NewPhrases(`
		thanks|thank|thx|cheers|noted|received|acknowledged|understood|seen|interesting; got it; i see`)
	// placeholders stand for terms that were given elsewhere.
	placeholders = prose.NewSet(`pric dat term proposal offer plan quot figur tim amount suggest arrang chang request condit point basis
		abov sid end first second third former latter thing everyth work sound perfect great good happy mate`)
)

// Undertaking finds the writer binding their own side in so many words.
func Undertaking(words []prose.Word) []prose.Word { return undertakings.Find(words) }

// Question finds a question mark.
func Question(words []prose.Word) []prose.Word {
	for i, word := range words {
		if word.Text == "?" {
			return words[i : i+1]
		}
	}
	return nil
}

var enquiries = prose.NewPhrases(`when|where|which; what is|are|was|will|date|day|time|price; how much|many|long|soon; why is|are|did|has`)

// Enquiry finds a question that asks for information, and so offers nothing to accept.
func Enquiry(words []prose.Word) []prose.Word {
	if Question(words) == nil || slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == "," }) && Request(words) != nil {
		return nil
	}
	return opening(enquiries, words)
}

// Request finds words that ask the reader to act.
func Request(words []prose.Word) []prose.Word {
	if found := opening(commands, words); found != nil && opening(notRequests, words) == nil {
		return found
	}
	return findOutside(requests, notRequests, words)
}

// Refusal finds a refusal or denial that no other clause follows.
func Refusal(words []prose.Word) []prose.Word {
	start := 0
	for i := range len(words) - 2 {
		if prose.IsPause(words, i) || words[i].Text == "but" || words[i].Text == "so" || words[i].Text == "." {
			start = i + 1
		}
	}
	if Undertaking(words[:start]) != nil {
		return nil
	}
	for i := start; i < len(words); i++ {
		if end := refusals.MatchAt(words, i); end > i && conditions.Find(words[start:i]) == nil {
			return words[i:end]
		}
	}
	return nil
}

var (
	plainFuture = prose.NewPhrases(`i|we will|shall|can; i|we am|are going`)
	vouches     = prose.NewSet(`confirm confirming confirms note assure assured promise guarantee agree agreed undertake commit know means mean so
		pleased happy glad delighted advise inform reiterate repeat certify given now that decided news`)
)

// Embedding finds words that hold an undertaking at arm's length, as "Do not assume that" does.
// Whatever introduces one with "that" or a negation must be known to vouch for it.
func Embedding(words []prose.Word) []prose.Word {
	found := plainFuture.Find(words)
	if found == nil {
		return nil
	}
	end := slices.Index(words, found[0])
	start := end
	for start > 0 && !prose.IsPause(words, start-1) && !joiners[words[start-1].Text] {
		start--
	}
	lead := words[start:end]
	if len(lead) < 2 || conditions.In(lead) || negations.In(lead) && Assent(lead) != nil || lead[len(lead)-1].Text == "worry" {
		return nil
	}
	introduces := lead[len(lead)-1].Text == "that" && !determinesThat[lead[len(lead)-2].Text]
	vouched := slices.ContainsFunc(lead[:len(lead)-1], func(w prose.Word) bool { return vouches[w.Text] })
	if negations.In(lead) || introduces && !vouched {
		return lead
	}
	return nil
}

var (
	joiners        = prose.NewSet("and but so . ! ? ( then")
	determinesThat = prose.NewSet("for of on with to in at by from")
)

// Assent finds a yes.
func Assent(words []prose.Word) []prose.Word { return assents.Find(words) }

// IsBare reports words that state no terms of their own, such as "Agreed" or "That price is fine".
func IsBare(words []prose.Word, names prose.Set) bool {
	for _, word := range assents.Without(words) {
		if word.IsNumber() || dayWords[word.Text] {
			return false
		}
		if isContent(word) && !names[word.Text] && !placeholders[prose.Stem(word.Text)] {
			return false
		}
	}
	return true
}

var (
	// nods can mean no more than "I hear you".
	nods      = prose.NewPhrases(`ok|okay|yes|sure|right|alright|yep|yeah`)
	deferrals = prose.NewPhrases(`will * review|read|look|revert|think|check|consider|discuss|ask; get back; let me|us think|check|see|ask|look; got|have|received your * email|mail|message|note; confirm|confirmed|confirming|acknowledge safe? receipt; receipt is? confirmed`)
)

// Acknowledgement finds thanks, or a promise to think, that comes with no yes.
func Acknowledgement(words []prose.Word) []prose.Word {
	if deferrals.In(words) && Assent(nods.Without(deferrals.Without(words))) == nil {
		return deferrals.Find(words)
	}
	if Assent(words) != nil {
		return nil
	}
	return acknowledgements.Find(words)
}

// IsOnlyAcknowledgement reports words such as "Noted, thanks".
func IsOnlyAcknowledgement(words []prose.Word, names prose.Set) bool {
	return Acknowledgement(words) != nil && Undertaking(words) == nil && IsBare(deferrals.Without(acknowledgements.Without(words)), names)
}

var (
	reports = prose.NewPhrases(`
		said|says|told|tells|telling|mentioned|mentions|reckons|claims|claimed|assures|assured|insists|swears|wrote|writes|indicated|indicates|thinks|believes|advises|informs|informed
		apparently|reportedly|supposedly|allegedly|rumour|rumor; according to; word is|from; supposed|meant to; i|we * hear|heard|gather|understand|understood; my|our understanding
		he|she|they|you|who * promised|promises|confirmed|confirms|agreed|stated|states|advised|committed|undertook|offered|say|claim|tell|promise
		has promised|confirmed|agreed|stated|advised|committed|undertaken|offered; been promised|advised; am|are|was|were promised|advised
		promised|pledged|sworn|swore|undertook; per my|our|the supplier|carrier|vendor|boss|manager|warehouse|factory|mill|bank
		committed|undertaken|promise|promises to|that; say|saying they|he|she|it|that; gave his|her|their word
		promised|confirmed|confirms|advised|stated|promises to? me|us|he|she|they; your|his|her|their words|promise|assurance`)
	notReports = prose.NewPhrases(`
		that said; having said; as|like i|we? have|had? already? said|mentioned|told|wrote|indicated|informed|stated; what i|we said|told|wrote; i|we said|mentioned|told|wrote $|earlier|yesterday
		the said; be|rest assured; keep * informed; will be informed|told; when|once|if|after|until|soon|moment as? i|we|you|they|he|she * hear|heard|confirm|say|tell|agreed|confirmed|confirms
		the|any|all|no|your|our|further|future|of|insurance|warranty claims; date|price|figure|time|amount|address * mentioned|said|indicated|told|wrote; as you say|said|mentioned|wrote
		i|we have|am|are? committed|undertaken|promise to|that; i|we have promised; as|like|than i|we? first|originally? promised; no - claims; the|my|our|your promised; the|what * i|we promised
		unless|when|once|if|after|until * hear|says|said|say|tells|tell; be claimed; per|a|my word; not telling; can|to|must|will|not * say|promise
		i|we understand $|and|your|the; our client has`)
)

// Hearsay finds words that report what somebody else said.
func Hearsay(words []prose.Word) []prose.Word {
	return findOutside(reports, notReports, withoutAsides(words))
}
