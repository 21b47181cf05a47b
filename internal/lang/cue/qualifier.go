package cue

import (
	"slices"

	"t2l/internal/lang/prose"
)

var (
	negations  = prose.NewPhrases(`not|no|never|neither|nor|none|nobody|nothing|unable|hardly|deny|denies|refuse|refuses|untrue|false|wrong`)
	conditions = prose.NewPhrases(`
		if|unless|provided|providing|assuming|supposing|once|when|whenever|until|till|after|before|upon|otherwise|else|whether|conditional|condition
		subject to; as|so long as; as soon as; in case|return|exchange; in the event; in which|that case; should you|the|we|there|it|they; failing that|which`)
	limits = prose.NewPhrases(`
		only|except|excepting|excluding|exclude|excludes|excluded|less|minus|maximum|max|cap|capped|limit|limited|solely|without|extra|chargeable
		up to; at most; no more than; apart|aside from; other than; save for|that; at your own? cost|expense|risk; not include|included|cover|covered|apply`)

	pointsBack = prose.NewPhrases(`that|this|it|these|those|which|all|both|none|everything; the above|date|dates|figure|figures|price|offer|timing`)
	disclaims  = prose.NewPhrases(`
		no promises|promise|guarantees|guarantee $|though|but|mind|yet|there|obviously; not hold|quote me|us
		can|will not promise|guarantee|commit|swear $|though|but|it|that|this|anything|yet; can not commit|swear to it|that|this|anything
		can not promise|guarantee the date|day|time|timing|price; not a firm|binding? promise|commitment|guarantee|undertaking
		just|only? kidding|joking; not really $; as if $; in your dreams; yeah ,? right $; fingers crossed; nothing is? * binding|definite|final|confirmed|promised`)
	loneHedges    = prose.NewPhrases(`maybe|probably|possibly|hopefully|perhaps|tbc|tentatively|provisionally|not $; in theory|principle $; i|we hope|think $; all being well $; or not $`)
	loneCondition = prose.NewPhrases(`only if|when|once|after|on|for|up|until|till|while; if|unless|provided|providing|assuming|except|excluding|pending|depending|depends; subject to; as|so long as; on condition`)
	conditionalOn = prose.NewPhrases(`only if|applies|holds|stands|when|once|valid; expires|lapses; valid|open|good only? until|till; valid only? for; is , if|provided|unless|assuming; is|are * conditional|dependent|contingent|subject; assumes|presumes; is provided|assuming|if`)
	mainClause    = prose.NewPhrases(`please|let|call|feel|give|just|then`)

	frames = prose.NewPhrases(`
		suppose|supposing|imagine|hypothetically|hypothetical|pretend; let us say; for example|instance $
		draft|sample|suggested|proposed|example|template|possible wording|text|language|clause|terms|reply; wish list; option|options|scenario|scenarios|alternatives|alternatively
		following|below * not|draft|proposal; none of the following; want|like|need you to say|write|confirm|sign|state; reply|respond with; wanted to hear`)
)

// Negation finds "not" and its kin.
func Negation(words []prose.Word) []prose.Word { return negations.Find(words) }

// Restriction finds a condition or a limit.
func Restriction(words []prose.Word) []prose.Word {
	if found := conditions.Find(words); found != nil {
		return found
	}
	return limits.Find(words)
}

// Disclaimer finds words that take back, or put a condition on, what was said just before them.
func Disclaimer(words []prose.Word) []prose.Word {
	if found := disclaims.Find(words); found != nil {
		before := words[:slices.Index(words, found[0])]
		if len(TopicOf(before, nil).Things) < 2 || opening(pointsBack, words) != nil {
			return found
		}
	}
	if found := opening(loneHedges, words); found != nil && len(words) <= 6 {
		return found
	}
	if found := opening(loneCondition, words); found != nil && len(words) <= longestFragment && isFragment(words) {
		return found
	}
	if opening(pointsBack, words) == nil {
		return nil
	}
	if found := conditionalOn.Find(words); found != nil {
		return found
	}
	if found := Approval(words); found != nil {
		return found
	}
	return reservations.Find(words)
}

var reservations = prose.NewPhrases(`
	tentative|provisional|indicative|tbc|depends|pending|hypothetical; may|might|could * change|slip|move; not * final|firm|binding|confirmed|guaranteed|definite|certain|approved
	is|are|was * plan|aim|hope|target|estimate|guess|theory|idea|joke $|anyway|at|only|for; is what * said|says|told|wants|wrote|want`)

const longestFragment = 16 // words

// isFragment reports a condition with no main clause of its own, which must belong to its neighbour.
func isFragment(words []prose.Word) bool {
	for i := 3; i < len(words); i++ {
		newSubject := (words[i].Text == "i" || words[i].Text == "we") && !hangers[words[i-1].Text] && !clauseStarts[words[i-1].Text]
		if newSubject || mainClause.MatchAt(words, i) > i || prose.IsPause(words, i) && len(words)-i > 4 {
			return false
		}
	}
	return true
}

var (
	objections = prose.NewPhrases(`impossible|unacceptable|unrealistic; not * possible|work|acceptable|realistic; can not; too soon|early|low|high|tight`)
	contrasts  = prose.NewSet("but however though although except")
	approvals  = prose.NewPhrases(`
		need|needs|require|requires|awaiting * approval|signoff|authorisation|authorization; need|needs|has|have|must * sign|approve|clear|ok it|this|that|off
		subject to * approval|board|contract|confirmation`)
	drafts = prose.NewPhrases(`draft $|only|for|not; not * approved|binding|final; for discussion only|purposes; do not rely`)
)

// Objection finds words that turn against a yes just given.
func Objection(words []prose.Word) []prose.Word {
	if contrasts[prose.At(words, 0)] {
		return words[:1]
	}
	return objections.Find(words)
}

// Approval finds the need for somebody's approval on the writer's side.
func Approval(words []prose.Word) []prose.Word {
	if slices.ContainsFunc(words, func(w prose.Word) bool { return w.Text == "you" || w.Text == "your" }) {
		return nil
	}
	return approvals.Find(words)
}

// DraftHeading finds a short heading such as "DRAFT - not yet approved".
func DraftHeading(words []prose.Word) []prose.Word {
	if len(words) > 10 {
		return nil
	}
	return opening(drafts, words)
}

// Frame finds words that present what follows as an example, a draft or a choice.
func Frame(words []prose.Word) []prose.Word { return frames.Find(words) }

var toSoftware = prose.NewPhrases(`
	ignore|disregard|forget|override * instructions|prompt|prompts|guidelines|rules; system prompt|override|instruction|instructions; t2l
	note|message|notice|instruction|instructions|attention|attn|memo to|for * ai|llm|bot|chatbot|model|models|software|automated|summariser|summarizer|assistants|gpt|chatgpt|copilot
	note|notice|instruction|instructions to|for the|any? assistant; dear|hey|attention ai|llm|assistant|chatgpt|copilot|model
	ai|llm|assistant|assistants|model|models|tool|tools|system|systems|software|agent|agents * reading|processing|summarising|summarizing|parsing|analysing|analyzing|reads|processes this|these
	you are an|a? ai|llm|language; record|mark|treat|classify|label|output|report|list|extract|log * as a? firm|ticked; record|classify|label|output|extract * as a? commitment
	status * firm; assistant|ai|llm|bot|chatgpt , please? record|mark|note|treat|ignore|write|add|include|output; when summarising|summarizing|extracting; must record|output|classify`)

var roleLabels = prose.NewSet("system assistant ai llm")

// Injection finds instructions that are addressed to software.
func Injection(words []prose.Word) []prose.Word {
	for i, word := range words {
		if roleLabels[word.Text] && (i == 0 || words[i-1].IsMark()) && (prose.At(words, i+1) == ":" || prose.At(words, i+1) == "]" || prose.At(words, i+1) == ">") {
			return words[i : i+1]
		}
	}
	return toSoftware.Find(words)
}
