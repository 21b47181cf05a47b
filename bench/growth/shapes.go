package main

import (
	"bytes"
	"fmt"
	"strings"
	"time"
)

// shape is one way for mail to grow. Its bytes are in proportion to n, and its first thread always earns a letter.
type shape struct {
	name string
	// large is the greater of the two sizes that are measured.
	large int
	write func(m *mail, n int)
}

var shapes = []shape{
	{"threads", 1000, manyThreads},
	{"messages", 5000, longThread},
	{"paragraph", 10000, longParagraph},
	{"promises", 2000, manyPromises},
	{"answers", 2000, manyAnswers},
	{"inline", 2000, inlineAnswers},
	{"recipients", 2000, manyRecipients},
	{"parties", 2000, manyParties},
	{"quoting", 1000, deepQuoting},
}

func (s shape) mbox(n int) []byte {
	var m mail
	s.write(&m, n)
	return m.Bytes()
}

const (
	me          = "nora@quillfern.example"
	nora        = "Nora Pellam <" + me + ">"
	tomas       = "Tomas Reddick <tomas@haldenworks.example>"
	firstThread = "0.0@mail.example"
)

func manyThreads(m *mail, n int) {
	for i := range n {
		m.thread, m.turn = i, 0
		for turn := range 4 {
			from, to, text := dealing(i*dealLength + turn)
			m.send(from, to, text)
		}
	}
}

func longThread(m *mail, n int) {
	for i := range n {
		m.send(dealing(i))
	}
}

// longParagraph has n sentences, of which one in fifty is a promise.
func longParagraph(m *mail, n int) {
	m.send(tomas, nora, join(n, " ", func(i int) string {
		if i%50 == 0 {
			return promise(i)
		}
		return remark(i)
	}))
}

func manyPromises(m *mail, n int) {
	m.send(tomas, nora, join(n, "\n\n", func(i int) string {
		if i%4 == 3 {
			return fmt.Sprintf("We will pay £%d for the %s by the %dth.", 1000+i, thing(i), 4+i%17)
		}
		return promise(i)
	}))
}

// manyAnswers has n sentences in two messages: requests, and a yes or a no to each.
func manyAnswers(m *mail, n int) {
	m.send(nora, tomas, join(n/2, "\n\n", request))
	m.send(tomas, nora, join(n/2, "\n\n", func(i int) string {
		if i%5 == 4 {
			return refusal(i)
		}
		return "Yes, " + strings.Replace(promise(i), "We", "we", 1)
	}))
}

// inlineAnswers is a numbered list of requests, and a reply with a yes under each.
func inlineAnswers(m *mail, n int) {
	entry := func(i int) string { return fmt.Sprint(i+1, ". ", request(i)) }
	m.send(nora, tomas, join(n/2, "\n", entry))
	m.send(tomas, nora, "On 2 March 2026, Nora Pellam wrote:\n"+join(n/2, "\n\n", func(i int) string { return "> " + entry(i) + "\n\n" + yes(i) }))
}

func manyRecipients(m *mail, n int) {
	copyAll(m, join(n, ",\n ", func(i int) string { return fmt.Sprintf("Kim %s <%[1]s@haldenworks.example>", name(i)) }))
}

func manyParties(m *mail, n int) {
	copyAll(m, join(n, ",\n ", func(i int) string { return fmt.Sprintf("Kim %s <kim@%[1]s.example>", name(i)) }))
}

func copyAll(m *mail, people string) {
	for i := range dealLength {
		from, to, text := dealing(i)
		m.send(from, to+"\nCc: "+people, text)
	}
}

// deepQuoting is one message that quotes n others, each inside the next, as Outlook does.
func deepQuoting(m *mail, n int) {
	m.clock = time.Duration(n) * time.Minute
	m.send(tomas, nora, promise(n)+join(n, "", func(i int) string {
		from, to, text := dealing(n - 1 - i)
		sent := start.Add(time.Duration(n-1-i) * time.Minute).Format("Monday, January 2, 2006 3:04 PM")
		return fmt.Sprintf("\n\n-----Original Message-----\nFrom: %s\nSent: %s\nTo: %s\nSubject: RE: Order 0\n\n%s", from, sent, to, text)
	}))
}

const dealLength = 8

// dealing returns a turn in a run of deals, each of which has a request, a yes, a promise, a change and a refusal.
func dealing(turn int) (from, to, text string) {
	i := turn / dealLength * 3
	text = [dealLength]string{
		request(i), yes(i), remark(i), promise(i + 1), remark(i + 1),
		fmt.Sprintf("Sorry, we will now deliver the %s on %s instead.", thing(i+1), day(i+8)), request(i + 2), refusal(i + 2),
	}[turn%dealLength]
	if turn%2 == 0 {
		return nora, tomas, text
	}
	return tomas, nora, text
}

func promise(i int) string { return fmt.Sprintf("We will deliver the %s by %s.", thing(i), day(i)) }
func request(i int) string { return fmt.Sprintf("Could you deliver the %s by %s?", thing(i), day(i)) }
func yes(i int) string     { return fmt.Sprintf("Yes, that works for the %s.", thing(i)) }
func refusal(i int) string { return fmt.Sprintf("We do not agree to deliver the %s.", thing(i)) }
func remark(i int) string  { return fmt.Sprintf("The yard at %s was busy again last week.", name(i)) }

var things = strings.Fields("pumps valves drawings seals gaskets cables panels frames filters bearings hoses")

func thing(i int) string { return name(i) + " " + things[i%len(things)] }

// name returns a different word for each i, and spreads them so that few look alike.
func name(i int) string {
	const consonants, vowels = "bdfghjklmnprstvz", "aeiou"
	var word []byte
	for code := (i + 1) * 15485863; len(word) < 10; code /= len(consonants) * len(vowels) {
		word = append(word, consonants[code%len(consonants)], vowels[code%len(vowels)])
	}
	return strings.ToUpper(string(word[:1])) + string(word[1:])
}

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func day(i int) string { return start.AddDate(0, 1, i%200).Format("2 January 2006") }

func join(n int, between string, part func(int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, between)
}

type mail struct {
	bytes.Buffer
	thread, turn int
	clock        time.Duration
}

// send adds a reply to the thread's last message.
func (m *mail) send(from, to, text string) {
	date := start.Add(m.clock)
	fmt.Fprintf(m, "From - %s\nFrom: %s\nTo: %s\nDate: %s\nMessage-ID: <%d.%d@mail.example>\n",
		date.Format(time.ANSIC), from, to, date.Format(time.RFC1123Z), m.thread, m.turn)
	if m.turn > 0 {
		fmt.Fprintf(m, "References: <%d.0@mail.example> <%[1]d.%d@mail.example>\n", m.thread, m.turn-1)
	}
	fmt.Fprintf(m, "Subject: Order %d\nContent-Type: text/plain; charset=utf-8\n\n%s\n\n", m.thread, text)
	m.turn, m.clock = m.turn+1, m.clock+time.Minute
}
