package lettercheck

import (
	"slices"
	"sort"
	"strings"

	"t2l/internal/lang/prose"
	"t2l/internal/party"
	"t2l/internal/proof/evidence"
	"t2l/internal/proof/grounding"
	"t2l/mailbox/thread"
)

// mail is the checker's threads, indexed so that no look-up reads them all.
type mail struct {
	threads []*thread.Thread
	ids     map[string]bool
	// byID and byWriter hold passages by their message's id, and by the personKeys of its sender.
	byID, byWriter map[string][]*passage
	// names holds the ways to name a person by their personKeys, and partyNames those of all a party's people.
	names, partyNames map[string][]string
	people            []thread.Address
	others            map[writerIn][]string
	// wordyNames holds the names that could be taken for an obligation, as Will's could.
	wordyNames []string
}

// passage is a run of one sender's own words.
type passage struct {
	thread  *thread.Thread
	message *thread.Message
	// turn is the message's index in the thread's Turns.
	turn int
	text string
	// file and page are set where it is a page of an attachment.
	file *document
	page string
	// The rest are made by prepare.
	index  prose.Index
	layout prose.Layout
	// bySentence holds each sentence by its words, and each entry also by the way that a letter shows it.
	bySentence map[string]prose.Span
}

func newMail(threads []*thread.Thread) *mail {
	m := &mail{
		ids: map[string]bool{}, byID: map[string][]*passage{}, byWriter: map[string][]*passage{},
		names: map[string][]string{}, partyNames: map[string][]string{}, others: map[writerIn][]string{},
	}
	seen := map[thread.Address]bool{}
	for _, original := range threads {
		t := printable(original)
		m.threads = append(m.threads, t)
		for turn, message := range t.Turns() {
			m.addMessage(t, turn, message)
			for _, person := range party.Everyone(message) {
				if !seen[person] {
					seen[person] = true
					m.addPerson(person)
				}
			}
		}
	}
	return m
}

func (m *mail) addMessage(t *thread.Thread, turn int, message *thread.Message) {
	m.ids[message.ID] = true
	keys := personKeys(message.From)
	for _, own := range message.Own {
		p := &passage{thread: t, message: message, turn: turn, text: own.Text}
		m.byID[message.ID] = append(m.byID[message.ID], p)
		for _, key := range keys {
			m.byWriter[key] = append(m.byWriter[key], p)
		}
	}
}

func (m *mail) addPerson(person thread.Address) {
	names := shownNames(person)
	m.people, m.partyNames[party.Key(person)] = append(m.people, person), append(m.partyNames[party.Key(person)], names...)
	for _, name := range names {
		if first, _, _ := strings.Cut(name, " "); grounding.Obliges(name) && len(m.wordyNames) < mostWordyNames {
			m.wordyNames = append(m.wordyNames, name, "Dear "+first+",")
		}
	}
	for _, key := range personKeys(person) {
		m.names[key] = append(m.names[key], names...)
	}
}

const mostWordyNames = 40

// withoutNames returns text less the names that could be taken for an obligation.
func (m *mail) withoutNames(text string) string {
	for _, name := range m.wordyNames {
		text = strings.ReplaceAll(text, name, "")
	}
	return text
}

// keyOf identifies who, an address or a bare name.
func keyOf(who string) string {
	if name := evidence.PersonalName(who); name != "" {
		who = name
	}
	return strings.ToLower(who)
}

func personKeys(person thread.Address) []string {
	// A display name that holds an address must not pass for that address.
	keys := []string{keyOf(person.Email)}
	if person.Email == "" || !strings.Contains(keyOf(person.Name), "@") {
		keys = append(keys, keyOf(person.Name))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

// is reports whether who, an address or a bare name, is this person.
func is(person thread.Address, who string) bool {
	return slices.Contains(personKeys(person), keyOf(who))
}

// namesOf returns each way that a letter could name who.
func (m *mail) namesOf(who string) []string { return slices.Clip(m.names[keyOf(who)]) }

func shownNames(person thread.Address) []string {
	names := []string{evidence.PersonalName(person.Name), evidence.Printable(person.String())}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// othersThan returns the names of the people and firms outside a writer's party.
func (m *mail) othersThan(writer thread.Address, t *thread.Thread) []string {
	key := writerIn{writer, t}
	if _, known := m.others[key]; !known {
		var names []string
		for _, person := range m.people {
			if !party.Same(person, writer) {
				names = append(append(names, firmOf(person, t)...), shownNames(person)...)
			}
		}
		m.others[key] = slices.Clip(names)
	}
	return m.others[key]
}

type writerIn struct {
	writer thread.Address
	thread *thread.Thread
}

// firmOf returns the name of a person's organisation, if they write for one.
func firmOf(person thread.Address, t *thread.Thread) []string {
	if person.Email == "" || party.IsPersonal(person) {
		return nil
	}
	return []string{party.Name(person, t)}
}

func (p *passage) prepare() {
	if p.bySentence != nil {
		return
	}
	p.index, p.layout = prose.NewIndex(p.text), prose.LayOut(p.text)
	p.bySentence = p.layout.ByShown(p.text)
	for _, sentence := range slices.Backward(p.layout.Sentences) {
		p.bySentence[prose.Normalise(sentence.Of(p.text))] = sentence
	}
}

// find returns the places where words stand. Most are a whole sentence, and need no search.
func (p *passage) find(words string) []prose.Span {
	const most = 20
	p.prepare()
	if sentence, found := p.bySentence[prose.Normalise(words)]; found {
		return []prose.Span{sentence}
	}
	return p.index.Find(words, most)
}

// around returns the span of the whole sentences that words touch.
func (p *passage) around(words prose.Span) prose.Span {
	first := sort.Search(len(p.layout.Sentences), func(i int) bool { return p.layout.Sentences[i].End > words.Start })
	whole := words
	for _, sentence := range p.layout.Sentences[first:] {
		if !sentence.Overlaps(words) {
			break
		}
		whole = prose.Span{Start: min(whole.Start, sentence.Start), End: max(whole.End, sentence.End)}
	}
	return whole
}

// printable returns a copy of t whose words are as a letter would show them.
func printable(t *thread.Thread) *thread.Thread {
	var clean func(messages []thread.Message) []thread.Message
	clean = func(messages []thread.Message) []thread.Message {
		messages = slices.Clone(messages)
		for i := range messages {
			m := &messages[i]
			m.Own, m.History = slices.Clone(m.Own), clean(m.History)
			for j := range m.Own {
				m.Own[j].Text = evidence.Printable(m.Own[j].Text)
			}
		}
		return messages
	}
	copied := *t
	copied.Messages = clean(t.Messages)
	return &copied
}
