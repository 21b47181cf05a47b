package corpus

import (
	"hash/crc32"

	"t2l/candidate"
	"t2l/internal/eval"
	"t2l/internal/lang/prose"
)

// NewKey strips the text from a case's labels. It leaves out any whose words it cannot find.
func NewKey(c eval.Case) (Key, error) {
	mail, err := readMail(c.Path)
	if err != nil {
		return Key{}, err
	}
	t, key := Thread{Thread: *mail}, Key{Name: c.Name, Items: []keyItem{}}
	for _, message := range t.Messages {
		key.Messages = append(key.Messages, message.ID)
	}
	add := func(item keyItem, words *candidate.Words) string {
		if words == nil {
			return ""
		}
		_, text := t.turn(words.MessageID)
		spans := prose.NewIndex(text).Find(words.Quote, 1)
		if len(spans) == 0 {
			return ""
		}
		found := spans[0].Of(text)
		item.Message, item.Offset, item.Length, item.Checksum = words.MessageID, spans[0].Start, len(found), crc32.ChecksumIEEE([]byte(found))
		key.Items = append(key.Items, item)
		return item.ID
	}
	for _, label := range c.Labels.Items {
		item := keyItem{ID: label.ID, Status: label.Status, Also: label.Also, ReplacedBy: label.ReplacedBy, Repeats: label.Repeats}
		item.Minor = label.Minor != nil && *label.Minor
		if label.Accepts != "" {
			item.Accepts = []string{label.Accepts}
		}
		item.Withdrawn = add(keyItem{ID: label.ID + "-withdrawn", Status: Withdrawal}, label.Withdrawn)
		item.Done = add(keyItem{ID: label.ID + "-done", Status: Fulfilment}, label.Done)
		item.Objected = add(keyItem{ID: label.ID + "-objected", Status: Objection}, label.Objected)
		add(item, &candidate.Words{MessageID: label.MessageID, Quote: label.Quote})
	}
	return key, nil
}

// Case returns the thread's labels in the form that package eval scores.
func (t *Thread) Case() eval.Case {
	wordsOf := func(id string) *candidate.Words {
		if item := t.Item(id); item != nil {
			return new(t.Words(item))
		}
		return nil
	}
	c := eval.Case{Name: t.ID}
	for _, item := range t.Items {
		if !item.Status.Valid() {
			continue
		}
		words := t.Words(&item)
		label := eval.Label{Also: item.Also, Candidate: candidate.Candidate{
			ID: item.ID, MessageID: words.MessageID, Status: item.Status, Quote: words.Quote, Minor: item.Minor,
			ReplacedBy: item.ReplacedBy, Repeats: item.Repeats,
			Withdrawn: wordsOf(item.Withdrawn), Done: wordsOf(item.Done), Objected: wordsOf(item.Objected),
		}}
		if t.Judged {
			label.Minor = &item.Minor
		}
		if len(item.Accepts) > 0 {
			label.Accepts = item.Accepts[0]
		}
		c.Labels.Items = append(c.Labels.Items, label)
	}
	return c
}
