package llm

import (
	"regexp"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// dialect is how much of the protocol a request uses. The zero value uses all of it.
// Endpoints cannot be asked what they support, so the client learns from their refusals.
type dialect struct {
	format      answerFormat
	limit       limitField
	temperature temperature
	// reasons makes the limit leave room for reasoning.
	reasons  bool
	noUsage  bool
	noStream bool
}

// temperature is the value that is sent, where it is not the model's own.
type temperature int

const (
	greedy temperature = iota // 0, so that the same mail gives the same rows
	warm                      // 0.6, for a model that repeats itself at 0
	modelsOwn
)

type answerFormat int

const (
	bySchema answerFormat = iota
	anyObject
	freeText
)

type limitField int

const (
	maxTokens           limitField = iota // the only one that Ollama obeys
	maxCompletionTokens                   // the only one that OpenAI's reasoning models take
	noLimit
)

const (
	// The limit stops a model that loops. Reasoning counts against it.
	shortestAnswerLimit = 1024
	longestAnswerLimit  = 8192
	reasoningLimit      = 32768
)

// These models accept temperature 0, and their makers warn that they then loop. Qwen's is not
// left unset, since Ollama would make that 1.
var (
	needsWarmth         = regexp.MustCompile(`(?i)qwen[3-9]|qwq|deepseek-r1`)
	needsOwnTemperature = regexp.MustCompile(`(?i)gemini-[3-9]`)
)

// firstDialect goes by the model's name. go-openai knows those of OpenAI's reasoning models.
func firstDialect(model string) dialect {
	if openai.NewReasoningValidator().Validate(openai.ChatCompletionRequest{Model: model, MaxTokens: 1}) != nil { //nolint:staticcheck // the refusal of this field is the test
		return dialect{limit: maxCompletionTokens, temperature: modelsOwn}
	}
	switch {
	case needsOwnTemperature.MatchString(model):
		return dialect{temperature: modelsOwn, reasons: true}
	case needsWarmth.MatchString(model):
		return dialect{temperature: warm}
	}
	return dialect{}
}

// without returns the dialect that lacks what an error message, in lower case, names.
func (d dialect) without(message string) (dialect, bool) {
	switch {
	case d.temperature != modelsOwn && strings.Contains(message, "temperature"):
		d.temperature = modelsOwn
	case d.limit < noLimit && containsAny(message, "max_tokens", "max_completion_tokens"):
		d.limit++
	case d.format < freeText && containsAny(message, "response_format", "response format", "schema", "json_object", "structured output", "json mode"):
		d.format++
	case !d.noUsage && containsAny(message, "stream_options", "include_usage"):
		d.noUsage = true
	case !d.noStream && strings.Contains(strings.ReplaceAll(message, "upstream", ""), "stream"):
		d.noStream, d.noUsage = true, true
	default:
		return d, false
	}
	return d, true
}

func (d dialect) request(config Config, q *question) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: config.Model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: q.system},
			{Role: openai.ChatMessageRoleUser, Content: q.user},
		},
		ResponseFormat: d.responseFormat(q.schema),
	}
	if !d.noUsage {
		request.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	limit := min(max(config.ContextTokens-q.likelyTokens(), shortestAnswerLimit), longestAnswerLimit)
	if d.reasons {
		limit = reasoningLimit
	}
	switch d.limit {
	case maxTokens:
		request.MaxTokens = limit //nolint:staticcheck // deprecated, but see maxTokens
	case maxCompletionTokens:
		request.MaxCompletionTokens = reasoningLimit
	}
	return request
}

func (d dialect) responseFormat(s *schema) *openai.ChatCompletionResponseFormat {
	switch d.format {
	case bySchema:
		return &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: s.strict, Strict: true},
		}
	case anyObject:
		return &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	return nil
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
