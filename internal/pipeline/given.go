package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"t2l/candidate"
	"t2l/extract"
	"t2l/internal/files/textfile"
	"t2l/mailbox/thread"
)

// Given is an engine that has its candidates from a label file.
type Given struct {
	Items []candidate.Candidate `json:"items"`
	// several says that the file covers several threads, so that each gets only the items for its own messages.
	several bool
}

// Expect says how many threads there are, which a label file needs to know.
func (p *Pipeline) Expect(threads int) {
	if given, ok := p.Engine.(*Given); ok {
		given.several = threads > 1
	}
}

// ReadGiven reads a label file.
func ReadGiven(path string) (*Given, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("candidates: %w", err)
	}
	const cure = `it must be JSON such as {"items": [{"id", "message_id", "status", "quote"}]}, as docs/labels.md describes`
	var given Given
	if err := json.Unmarshal(data, &given); err != nil {
		return nil, fmt.Errorf("%s is not a label file (%s); %s", path, strings.TrimPrefix(err.Error(), "json: "), cure)
	}
	if given.Items == nil {
		return nil, fmt.Errorf("%s has no items; %s", path, cure)
	}
	return &given, nil
}

// Extract implements extract.Engine.
func (g *Given) Extract(_ context.Context, t *thread.Thread) (extract.Result, error) {
	own := map[string]bool{}
	for i := range t.Messages {
		own[t.Messages[i].ID] = true
	}
	result := extract.Result{Engine: "candidates file"}
	for _, item := range g.Items {
		if !g.several || own[strings.Trim(item.MessageID, "<> ")] {
			result.Candidates = append(result.Candidates, item)
		}
	}
	return result, nil
}
