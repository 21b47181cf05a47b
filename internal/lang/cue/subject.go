package cue

import (
	"slices"
	"strings"

	"t2l/internal/lang/prose"
)

// Act is somebody being said to do something.
type Act struct {
	// Subject holds the words before the verb, as far back as the start of the clause.
	Subject []prose.Word
	// Words is the subject and the verb.
	Words []prose.Word
	// Main is false in a clause that hangs on another, such as a condition.
	Main bool
	// Deliberate says that only a person or a firm could be the subject of this verb.
	Deliberate bool
}

const longestSubject = 7

var (
	binding = prose.NewPhrases(`
		will|shall|must; is|are going? to; has|have agreed|promised|undertaken|committed|accepted; agreed|promised|offered to; pay|cover|bear the|all|us|for|#|£|€; is|are paying|covering|liable|responsible
		agrees|agree|undertakes|undertake|accepts|accept|commits|promises|owes|owe|pays|waives|covers|bears|guarantees`)
	// receiving verbs make the subject the one who gains, so the promise is still the writer's.
	receiving = prose.NewPhrases(`
		have|get|receive|see|find|hear|notice|keep|own|retain|save|benefit|know|recall|appreciate
		be
		again get|have|receive`)
	deliberate = prose.NewSet(`pay send call sign deliver collect refund approve review handle prepare draft contact email phone ring
		forward fix install arrange provide supply get give let take bring pick write check confirm attend meet book issue release
		circulate mail decide visit inspect reimburse return ask tell submit cover compensate waive grant extend`)
	adverbs      = prose.NewSet(`also then now definitely certainly personally still therefore gladly of course not never`)
	clauseStarts = prose.NewSet(`and but so that then`)
	hangers      = prose.NewSet(`if unless when once until after before whether which who what as because where how provided assuming`)
)

// Acts finds who is said to act in words.
func Acts(words []prose.Word) []Act {
	var acts []Act
	for i := 1; i < len(words); i++ {
		verb := binding.MatchAt(words, i)
		if words[i].Text == "to" && deliberate[prose.At(words, i+1)] && i <= 3 {
			verb = i + 1 // minutes style: "Calder to pay the duty"
		}
		if verb == i {
			continue
		}
		negated := prose.At(words, verb) == "not"
		for adverbs[prose.At(words, verb)] {
			verb++
		}
		end := beforeApposition(words, i)
		start := subjectStart(words, end)
		gains := receiving.MatchAt(words, verb) > verb && !burdens[prose.At(words, verb+1)] ||
			(negated || prose.At(words, verb+1) == "nothing" || prose.At(words, verb+1) == "no") && spared[prose.At(words, verb)]
		if start < end && (!gains || !isSecondPerson(words[start:end]) && prose.At(words, verb) == "get") {
			acts = append(acts, Act{
				Subject:    words[start:end],
				Words:      words[start:min(verb+1, len(words))],
				Main:       !hangers[prose.At(words, start-1)] && (prose.At(words, start-1) != "that" || Undertaking(words[:start]) == nil || agreeing[prose.At(words, start-2)]),
				Deliberate: deliberate[prose.At(words, verb)] || strings.HasPrefix(words[i].Text, "agree"),
			})
		}
		i = verb - 1
	}
	return acts
}

var agreeing = prose.NewSet("agree agreed confirm accept")

// burdens turn "you will have" and "you will be" into duties.
var burdens = prose.NewSet(`to there here made paying covering bearing liable responsible required expected obliged bound
	sending delivering providing signing collecting shipping supplying refunding waiving`)

// spared verbs, when negated, release the subject: "you will not pay a penny".
var spared = prose.NewSet("pay owe need have lose be")

// beforeApposition steps back over ", an independent firm," to where the subject ends.
func beforeApposition(words []prose.Word, verb int) int {
	if prose.At(words, verb-1) != "," {
		return verb
	}
	for i := verb - 3; i > 0 && i >= verb-longestSubject; i-- {
		if words[i].Text == "," && words[i+1].Text != "our" && words[i+1].Text != "my" {
			return i
		}
	}
	return verb
}

func subjectStart(words []prose.Word, verb int) int {
	start := verb
	for start > 0 && verb-start < longestSubject {
		before := words[start-1]
		joinsNames := (before.Text == "and" || before.Text == "&") && start <= 2
		if !joinsNames && (before.IsMark() && before.Text != "'s" && !currencies[before.Text] || clauseStarts[before.Text] || hangers[before.Text]) {
			break
		}
		start--
		if pronouns[before.Text] && !prepositions[prose.At(words, start-1)] && prose.At(words, start-1) != "and" {
			break
		}
	}
	return start
}

var (
	pronouns     = prose.NewSet("i we you he she they")
	prepositions = prose.NewSet("to for with from of at on in by")
	outsiders    = prose.NewSet(`carrier courier haulier shipper forwarder supplier suppliers vendor manufacturer mill bank insurer insurers
		landlord freeholder council subcontractor subcontractors broker customs authority regulator court buyer purchaser customer tenant seller
		counterparty parties auditor auditors`)
	independents = prose.NewSet(`son daughter wife husband father mother dad mum mom brother sister nephew niece neighbour neighbor friend
		agency provider venue lab factory lender accountant printer`)
	ownStaff = prose.NewSet("driver engineer engineers fitter fitters installer installers order offer letter number transfer server container paper")
	thingsDo = prose.NewSet("be arrive ship go come leave reach land cost stay remain")
)

// Head returns the subject without what a preposition adds: "the invoice" of "the invoice for Calder".
func (a Act) Head() []prose.Word {
	for i, word := range a.Subject {
		if prepositions[word.Text] && i > 0 {
			return a.Subject[:i]
		}
	}
	return a.Subject
}

// ByReader reports that the subject is "you" or the reader's people.
func (a Act) ByReader() bool {
	head := a.Head()
	return isSecondPerson(head) || head[0].Text == "your" && (a.Deliberate || readersPeople[head[len(head)-1].Text])
}

var withYou = prose.NewSet("and both all guys folks lot two hereby have")

var readersPeople = prose.NewSet("team company firm side client people staff office")

func isSecondPerson(subject []prose.Word) bool {
	// In "the order you placed will ship", "you" is not the subject.
	first, second := prose.At(subject, 0), prose.At(subject, 1)
	return (first == "you" || first == "u") && (second == "" || adverbs[second] || withYou[second])
}

// ByOutsider reports that the subject is "he", "they", "the carrier" or the like.
func (a Act) ByOutsider() bool {
	head := a.Head()
	switch last := head[len(head)-1].Text; {
	case last == "they":
		return !thingsDo[a.Words[len(a.Words)-1].Text]
	case head[0].Text == "our" || head[0].Text == "my":
		return (outsiders[last] || independents[last]) && last != "courier" && last != "buyer"
	default:
		return last == "he" || last == "she" || outsiders[last] || head[0].Text == "their" || head[0].Text == "his" || head[0].Text == "her" ||
			head[0].Text == "the" && a.Deliberate && !ownStaff[last] && isAgentNoun(last)
	}
}

func isAgentNoun(word string) bool {
	word = strings.TrimSuffix(word, "s")
	return independents[word] || slices.ContainsFunc([]string{"er", "or", "ist", "ant", "people"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

var employees = prose.NewSet("manager team crew staff driver drivers engineer engineers technician technicians fitter fitters foreman supervisor office")

// ByOwnPeople reports a subject such as "our site manager".
func (a Act) ByOwnPeople() bool {
	head := a.Head()
	return head[0].Text == "our" && employees[head[len(head)-1].Text]
}

// ByWriter reports that the subject holds "I", "we", "my" or "our".
func (a Act) ByWriter() bool {
	for _, word := range a.Subject {
		switch word.Text {
		case "i", "we", "my", "our", "us", "me":
			return true
		}
	}
	return false
}

var paidBy = prose.NewPhrases(`paid|borne|covered|met|funded|settled|reimbursed|refunded|payable|signed|provided|supplied|waived * by`)

// Agents returns, for each "paid by" and the like, the phrase and the word after it.
func Agents(words []prose.Word) [][]prose.Word {
	var found [][]prose.Word
	for i := range words {
		if end := paidBy.MatchAt(words, i); end > i && end < len(words) && conditions.Find(words[max(0, i-5):i]) == nil {
			found = append(found, words[i:end+1])
		}
	}
	return found
}
