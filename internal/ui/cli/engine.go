package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"t2l/internal/llm"
	"t2l/internal/pipeline"
	"t2l/internal/settings"
	"t2l/internal/ui/display"
)

// registerGlobalFlags adds the flags that every command takes.
func (a *app) registerGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.configPath, "config", "", "read settings from this `FILE`")
	flags.StringArrayVar(&a.me, "me", nil, "your own `ADDRESS`; separate several with commas")
}

// settings lays the global flags over the environment and the settings file.
func (a *app) settings() (settings.Settings, error) {
	s, err := settings.Load(a.configPath, a.Getenv)
	if err == nil && a.CacheIn != nil {
		a.CacheIn(s.CacheDir)
	}
	if err != nil || len(a.me) == 0 {
		return s, err
	}
	s.Me, err = settings.Addresses(a.me)
	if err != nil {
		return s, usagef("--me: %w", err)
	}
	return s, nil
}

// engineFlags choose the engine.
type engineFlags struct {
	model, baseURL             string
	builtIn, fallback, noCache bool
}

func (f *engineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.model, "model", "", "ask the language model with this `NAME`")
	flags.StringVar(&f.baseURL, "base-url", "", "the model's OpenAI-compatible endpoint, a `URL`")
	flags.BoolVar(&f.builtIn, "built-in", false, "use the built-in engine even if a model is set")
	flags.BoolVar(&f.fallback, "fallback", false, "use the built-in engine if the model fails")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither use nor keep the model's earlier answers")
}

// settings returns the user's settings with the engine flags laid over them.
func (f *engineFlags) settings(a *app) (settings.Settings, error) {
	if f.builtIn && f.model != "" {
		return settings.Settings{}, usagef("--built-in and --model each choose an engine; give one")
	}
	s, err := a.settings()
	model := &s.Model
	model.Name, model.BaseURL = cmp.Or(f.model, model.Name), cmp.Or(f.baseURL, model.BaseURL)
	model.Fallback, model.NoCache = model.Fallback || f.fallback, model.NoCache || f.noCache
	if f.builtIn {
		model.Name = ""
	}
	return s, err
}

// pipeline returns one that reports each call to a model to onCall.
func (f *engineFlags) pipeline(a *app, onCall func(llm.Call)) (*pipeline.Pipeline, error) {
	s, err := f.settings(a)
	if err != nil {
		return nil, err
	}
	p, err := pipeline.New(s, pipeline.Hooks{OnCall: onCall})
	if err == nil {
		p.BuiltInOnly = f.builtIn
	}
	return p, err
}

func (a *app) logCall(call llm.Call) { a.log.Paragraph(display.Dim, 0, call.String()) }

// candidateFlags are engineFlags, and a label file in place of any engine.
type candidateFlags struct {
	engineFlags
	file string
}

func (f *candidateFlags) register(cmd *cobra.Command) {
	f.engineFlags.register(cmd)
	cmd.Flags().StringVar(&f.file, "candidates", "", "verify the items of this label `FILE`, in place of an engine")
}

func (f *candidateFlags) pipeline(a *app, onCall func(llm.Call)) (*pipeline.Pipeline, error) {
	p, err := f.engineFlags.pipeline(a, onCall)
	if err != nil || f.file == "" {
		return p, err
	}
	p.Engine, err = pipeline.ReadGiven(f.file)
	return p, err
}
