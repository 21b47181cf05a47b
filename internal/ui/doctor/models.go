package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"t2l/internal/llm"
)

// Server is a place on this machine where a model's server may listen.
type Server struct {
	Name, BaseURL string
	// GetModel says how to give it a model, and SetContext how to give that room for a thread.
	GetModel, SetContext string
}

// UsualServers returns Ollama, LM Studio and llama.cpp, at their default ports.
func UsualServers() []Server {
	return []Server{
		{"Ollama", "http://127.0.0.1:11434/v1", "fetch one with 'ollama pull NAME'", "start it with OLLAMA_CONTEXT_LENGTH=%d"},
		{"LM Studio", "http://127.0.0.1:1234/v1", "download one in its window", "load the model with a context length of %d"},
		{"llama.cpp", "http://127.0.0.1:8080/v1", "start llama-server with -m MODEL.gguf", "start llama-server with -c %d"},
	}
}

const (
	listPatience = 3 * time.Second
	shownModels  = 8
)

// findModels asks each server only for its list of models.
func findModels(ctx context.Context, servers []Server) []Finding {
	const check = "local model"
	var findings []Finding
	var absent []string
	for _, server := range servers {
		brief, cancel := context.WithTimeout(ctx, listPatience)
		models, err := llm.LocalModels(brief, server.BaseURL)
		cancel()
		// A name is put into a command for the user to paste.
		models = slices.DeleteFunc(models, func(name string) bool { return !pastable.MatchString(name) })
		switch {
		case err != nil:
			absent = append(absent, server.Name+" at "+server.BaseURL)
		case len(models) == 0:
			findings = append(findings, found(check, Warning, "%s answers at %s, but has no chat model of its own; %s", server.Name, server.BaseURL, server.GetModel))
		default:
			findings = append(findings, found(check, Good, "%s", server.howToUse(models)))
		}
	}
	if len(findings) == 0 && len(absent) > 0 {
		return []Finding{found(check, Warning, "no list of models came from %s; start one of them, or try another address with --model and --base-url", strings.Join(absent, ", "))}
	}
	return findings
}

var pastable = regexp.MustCompile(`^[\pL\pN_./\\:@+ ()-]+$`)

func (s Server) howToUse(models []string) string {
	listed := strings.Join(models[:min(len(models), shownModels)], ", ")
	if len(models) > shownModels {
		listed += fmt.Sprintf(" and %d more", len(models)-shownModels)
	}
	return fmt.Sprintf("%s has %s. To try one, %s, and run \"t2l doctor --model '%s' --base-url %s\". "+
		"To keep it, write under [model] in the settings, a line each: name = '%[4]s', base_url = '%[5]s', local_only = true",
		s.Name, listed, fmt.Sprintf(s.SetContext, llm.DefaultContextTokens), models[0], s.BaseURL)
}
