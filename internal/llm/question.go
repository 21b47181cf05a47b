package llm

import (
	"encoding/json"
	"errors"
	"strings"
)

// question is what the model is asked, and what its answer must satisfy.
type question struct {
	system, user string
	schema       *schema
	check        func(json.RawMessage) error
}

func newQuestion(system, user string, rawSchema json.RawMessage, check func(json.RawMessage) error) (*question, error) {
	parsed, err := parseSchema(rawSchema)
	if err != nil {
		return nil, err
	}
	if check == nil {
		check = parsed.validate
	}
	// Some endpoints ignore a schema, and those that enforce it may not show it to the model.
	system += "\n\nAnswer with one JSON object that fits this schema, and nothing else:\n" + string(parsed.strict)
	return &question{system: system, user: user, schema: parsed, check: check}, nil
}

// remind changes the question, because at temperature 0 the same one gets the same answer.
func (q *question) remind(problem string) {
	q.system += "\n\nAn earlier attempt failed, because " + problem + "."
}

// accept returns the JSON object in a model's text, if it is a good answer.
func (q *question) accept(text string) (json.RawMessage, error) {
	answer := json.RawMessage(unwrap(text))
	err := errNotJSON
	if json.Valid(answer) {
		err = q.check(answer)
	}
	if err != nil {
		return nil, &Error{fault: malformed, cause: err.Error(), cure: cureModel}
	}
	return answer, nil
}

var errNotJSON = errors.New("the model's answer is not a JSON object")

// unwrap removes what models put around JSON where no schema binds them: their reasoning,
// and one Markdown code block. JSON loose in prose is left there, since it may be an echo of the mail.
func unwrap(text string) string {
	text = strings.TrimSpace(text)
	if json.Valid([]byte(text)) {
		return text
	}
	if _, after, reasoned := strings.Cut(text, "</think>"); reasoned {
		text = after
	}
	if parts := strings.Split(text, "```"); len(parts) == 3 {
		text = strings.TrimPrefix(strings.TrimPrefix(parts[1], "json"), "JSON")
	}
	return strings.TrimSpace(text)
}
