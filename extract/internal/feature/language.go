package feature

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"t2l/internal/lang/prose"
)

var (
	englishWords = prose.NewSet(`the and of to you we i will is are it that this for with on have be not can please your our
		at by from if but my would thanks was they there what`)
	// foreignWords are the commonest words of other languages in Latin script, less those that English mail uses.
	foreignWords = prose.NewSet(`der das und ist nicht wir sie ich ein eine einen dem den mit für auf zu bis wird werden ihnen bitte
		vielen dank zum vom sind haben uns auch wie geehrte geehrter grüße grüßen
		le les des est nous vous je une pour avec dans que qui pas sur du au ce cette sera votre vos merci bonjour et à
		el los las una por para con del es y se su lo usted gracias hola muy está le les en de la
		il di che non sono gli della alla entro grazie è vi ci un
		não uma os ao em com obrigado obrigada você até vamos
		het een ik wij niet voor zijn op te dat zal zullen naar ook graag uw
		och att det är jag på för inte som och og jeg ikke til er på har
		nie się jest że na w z oraz dziękuję je jsem bude ve bir için bu ile
		yang dan untuk kami akan ini ja että ei olen și în să vă este az és hogy nem của và chúng tôi`)
)

// census weighs how much of a message is in English.
type census struct{ english, other int }

// admits counts a sentence, and reports whether it may be English.
func (c *census) admits(s *Sentence) bool {
	var words, english, foreign, unknown, symbols int
	for i, word := range s.Words {
		first, _ := utf8.DecodeRuneInString(word.Text)
		size := 1
		switch strange := s.Tokens[i].Entry == 0 && s.Tokens[i].role == plain; {
		case !unicode.IsLetter(first):
			symbols += truth(!strings.ContainsRune(".,?!", first))
			continue
		case first >= utf8.RuneSelf && unicode.In(first, unspacedScripts...):
			size += utf8.RuneCountInString(word.Text) / 3
			foreign += size
		case englishWords[word.Text]:
			english++
		case len(word.Text) > 1 && foreignWords[word.Text], !unicode.Is(unicode.Latin, first), strange && !isASCII(word.Text):
			foreign++
		case strange:
			unknown++
		}
		words += size
	}
	last, _ := utf8.DecodeLastRuneInString(s.Text())
	finished := unicode.Is(unicode.Sentence_Terminal, last)
	// Unknown words alone may be jargon or code, unless they make up a plain sentence.
	if finished && symbols == 0 && english == 0 && words >= 3 && 4*(foreign+unknown) >= 3*words {
		foreign += unknown
	}
	if foreign < 2 || foreign <= 2*english || 5*foreign < words {
		c.english += words * min(english, 1)
		return true
	}
	if signOff := !finished && s.Index > 0 && words <= 6; !signOff {
		c.other += words
	}
	return false
}

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai}

// foreign reports whether there is more in another language than a greeting or a motto.
func (c *census) foreign() bool { return c.other > c.english && c.other >= 3 || c.other >= 15 }

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }
