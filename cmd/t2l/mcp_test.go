package main

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"t2l/internal/llm/llmtest"
)

// agent is a client of a running t2l mcp.
type agent struct {
	*sdk.ClientSession
	t *testing.T
}

func (u *user) agent(args ...string) agent {
	u.Helper()
	server := &sdk.CommandTransport{Command: u.command(append([]string{"mcp"}, args...)...)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(u.Context(), server, nil)
	check(u.T, err)
	u.Cleanup(func() { _ = session.Close() })
	return agent{session, u.T}
}

func (a agent) call(tool string, arguments object) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	check(a.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		a.t.Fatalf("%s: %s", tool, text)
	}
	return text
}

func TestAnAgentIsServedOverStandardStreamsAndCallsNoModel(t *testing.T) {
	model := llmtest.New(t, llmtest.Gullible)
	u := newUser(t, "T2L_MODEL=m", "OPENAI_BASE_URL="+model.URL)
	agent := u.agent(u.write("t.mbox", mbox("Pumps", shipping)))
	wantAll(t, agent.call("list_commitments", object{}), shipping)
	if err := agent.Close(); err != nil || len(model.Requests()) > 0 {
		t.Errorf("closing gave %v, after %d calls to the model", err, len(model.Requests()))
	}
}
