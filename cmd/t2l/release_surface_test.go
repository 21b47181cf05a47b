package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"t2l/internal/testkit/imaptest"
)

// surface is a set of lines, each a flag, route, tool or JSON field that a program can use.
type surface map[string]bool

func TestRecordSurface(t *testing.T) {
	released := tour(t, newReleasedUser(t).program)
	for line := range released {
		if field, _, typed := strings.Cut(line, " is a "); typed {
			delete(released, field)
		}
	}
	keepSample(t, "surface.txt", strings.Join(slices.Sorted(maps.Keys(released)), "\n")+"\n")
}

func TestReleasedFlagsFieldsRoutesAndToolsRemain(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs every command")
	}
	today := tour(t, "")
	for line := range strings.Lines(string(mustRead(t, sample("surface.txt")))) {
		if !today[strings.TrimSpace(line)] {
			t.Errorf("gone: %s", strings.TrimSpace(line))
		}
	}
}

// The tour does not meet these fields, so they are only looked for in the source.
func TestReleasedRareFieldsAreStillDeclared(t *testing.T) {
	var source strings.Builder
	for _, files := range goList(t, `{{if .Module}}{{if .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}{{end}}{{end}}`, "-deps", ".") {
		for _, file := range files {
			source.Write(mustRead(t, file))
		}
	}
	for _, name := range []string{
		"answer", "detail", "dismiss", "held_back", "in_doubt", "missing", "new_mail", "open_points",
		"threads_not_searched", "truncated", "unmatched", "unsettled",
	} {
		if !regexp.MustCompile(`json:"` + name + `[",]`).MatchString(source.String()) {
			t.Errorf("gone: the JSON field %s", name)
		}
	}
}

// tour uses every part of a program on the released samples. A route or tool that fails ends the test.
func tour(t *testing.T, program string) surface {
	t.Helper()
	u, box := withReleasedState(t, t.TempDir()), newMailbox(imaptest.Memory(t))
	readSample[savedMailbox](t, "sqlite/mailbox.json").restore(t, box)
	u.program, u.env = program, append(u.env, mockModel(t)...)
	u.signIn(box)
	s := surface{}
	s.addFlags(u)
	s.addCommands(u)
	s.addTools(u)
	s.addRoutes(u)
	s.addDaemonRoutes(u)
	return s
}

var flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S)?`)

func (s surface) addFlags(u *user) {
	commands := regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(u.run(0, "__complete", "").stdout, -1)
	for _, command := range append(commands, []string{"", ""}) {
		words := strings.Fields(command[1])
		for _, flag := range flagLine.FindAllStringSubmatch(u.run(0, append(words, "--help")...).stdout, -1) {
			for _, name := range strings.Fields(flag[1] + " " + flag[2]) {
				if flag[3] != "" {
					name += " VALUE"
				}
				s[squash("flag t2l "+command[1]+" "+name)] = true
			}
		}
	}
}

func (s surface) addCommands(u *user) {
	mail := sample("mail.mbox")
	run := func(status int, args ...string) {
		u.Helper()
		s.addJSON(u.T, "t2l "+args[0], u.run(status, append(args, "--json")...).stdout)
	}
	sealed := u.write("sealed.mbox", strings.Replace(mbox("Sealed", "AAAA"), "text/plain; charset=utf-8", "application/pkcs7-mime; smime-type=enveloped-data", 1)+mbox("Pumps", shipping))
	run(0, "read", mail, sealed)
	run(0, "extract", mail, "--built-in")
	run(0, "extract", sealed, "--built-in")
	run(0, "extract", mail, "--thread", "Hoses")
	run(0, "letter", mail, "--thread", "Hoses", "--plain", "-o", "l.docx", "--eml", "r.eml")
	run(0, "letter", "imap:", "--thread", "Motors", "--built-in", "--draft")
	run(0, "check", sample("history.docx"), mail)
	run(3, "check", sample("letter.docx"), u.write("other.mbox", strings.ReplaceAll(string(mustRead(u.T, mail)), "We will", "We may")))
	run(0, "list", "--all")
	run(0, "list", mail, "--all", "--built-in")
	run(0, "list", mail, "--thread", "Hoses")
	for _, question := range []string{"When will the pumps ship?", "Who will deliver the valves?", "Was it good to see Tom at the fair?"} {
		run(0, "ask", question, mail, "--built-in")
	}
	run(0, "status", "--threads")
	run(0, "doctor", "--built-in")
	check(u.T, os.Mkdir(filepath.Join(u.dir, "labelled"), 0o700))
	u.write("labelled/hoses.mbox", mbox("Hoses", sampleThreads["Hoses"]...))
	u.write("labelled/hoses.json", `{"items": [
		{"id": "a", "message_id": "1@Hoses.example", "status": "superseded", "quote": "We will deliver the hoses on 9 March.", "replaced_by": "b"},
		{"id": "b", "message_id": "3@Hoses.example", "status": "firm", "quote": "We will now deliver the hoses on 17 March.", "due": "2026-03-17"}]}`)
	run(0, "eval", "labelled")
}

func (s surface) addTools(u *user) {
	a := u.agent(sample("mail.mbox"))
	for tool, err := range a.Tools(u.Context(), nil) {
		check(u.T, err)
		s.addInputs("tool "+tool.Name+" takes ", decode[schema](u.T, encode(u.T, tool.InputSchema)))
	}
	call := func(tool string, arguments object) { s.addJSON(u.T, "tool "+tool, a.call(tool, arguments)) }
	valves := threadID("Valves")
	call("search_threads", object{"text": "pumps"})
	call("read_thread", object{"thread": threadID("Bearings")})
	call("get_rows", object{"thread": valves})
	call("get_rows", object{"thread": threadID("Hoses")})
	call("list_commitments", object{})
	call("list_pending", object{})
	call("verify_candidates", object{"thread": valves, "candidates": []object{
		{"message_id": valves, "status": "firm", "quote": "We will try to lend you a hoist."}, {"message_id": valves, "status": "firm", "quote": "We will pay."},
	}})
	call("propose_tick", object{"thread": valves, "message_id": valves, "quote": "We might extend the warranty.", "reason": "Again"})
}

type schema struct {
	Properties map[string]schema
	Items      *schema
	Required   []string
}

// addInputs gives an optional input a second line, since to require it would break a caller.
func (s surface) addInputs(prefix string, of schema) {
	for name, property := range of.Properties {
		s[prefix+name] = true
		if !slices.Contains(of.Required, name) {
			s[prefix+name+" optionally"] = true
		}
		if property.Items != nil {
			property = *property.Items
		}
		s.addInputs(prefix+name+".", property)
	}
}

// richMail has a Cc, an inline answer, a signature and a forward.
var richMail = strings.ReplaceAll(mbox("Dropped",
	shipping+" Can you collect them?\nCan you pay in April?\n\n-- \nInes Okafor\nCalder Ltd",
	"> Can you collect them?\n\nYes.\n\n> Can you pay in April?\n\nNo.",
	"See below.\n\n---------- Forwarded message ---------\nFrom: Raj <raj@haulier.example>\nSubject: Lorry\nTo: ines@calder.example\n\nWe will bring a lorry.",
), "\nSubject: Dropped", "\nCc: stores@northwind.example\nSubject: Dropped")

func (s surface) addRoutes(u *user) {
	p := u.serve(sample("mail.mbox"))
	defer p.stop()
	hoses, valves := threadID("Hoses"), threadID("Valves")
	// Every step answers with the same screen.
	step := func(name, thread string, more object) {
		s["route POST /api/"+name] = true
		s.addJSON(u.T, "a step of a review", p.step(name, thread, more))
	}
	for _, subject := range []string{"Valves", "Pumps", "Bearings", "Hoses", "Fair"} {
		step("open", threadID(subject), nil)
	}
	step("forget", hoses, nil)
	step("ask", hoses, nil)
	step("write", hoses, object{"form": object{"memo": true, "reference": "R"}})
	step("reword", hoses, nil)
	step("draft", hoses, nil)
	step("discard", hoses, object{"version": 1})
	step("reset", hoses, nil)
	step("restore", hoses, object{"version": 1})
	step("decide", threadID("Fair"), object{"action": object{"kind": "nothing-agreed", "off": true}})
	step("decide", threadID("Fair"), object{"action": object{"kind": "add", "message_id": threadID("Fair"), "quote": "It was good to see you at the fair."}})

	for _, path := range []string{"session", "calls", "threads?wait", "commitments", "commitments?show=done", "version?version=1&thread=" + hoses} {
		route, _, _ := strings.Cut(path, "?")
		s.addJSON(u.T, "GET /api/"+route, p.get("/api/"+path))
	}
	for _, path := range []string{"/static/app.js", "/api/commitments/file?format=csv", "/api/commitments/file?format=ics", "/api/file?format=eml&version=1&thread=" + hoses} {
		s["route GET "+path] = p.get(path) != ""
	}
	s.addJSON(u.T, "POST /api/commitments/done", p.post("/api/commitments/done", object{"thread": valves, "row": p.rowID(valves, "old stock")}))
	_, dropped := p.send(http.MethodPost, "/api/drop", "multipart/form-data; boundary=b",
		"--b\r\nContent-Disposition: form-data; name=file; filename=t.mbox\r\n\r\n"+richMail+"\r\n--b--\r\n")
	s.addJSON(u.T, "POST /api/drop", dropped)
	step("open", threadID("Dropped"), nil)
	_, refused := p.send(http.MethodPost, "/api/reset", "application/json", encode(u.T, object{"thread": hoses, "revision": "stale"}))
	for name := range decode[object](u.T, refused) {
		s["json a refused step: ."+name] = true
	}
}

func (s surface) addDaemonRoutes(u *user) {
	listener, err := new(net.ListenConfig).Listen(u.Context(), "tcp", "127.0.0.1:0")
	check(u.T, err)
	check(u.T, listener.Close())
	daemon := u.command("watch", "--built-in", "--listen", listener.Addr().String())
	check(u.T, daemon.Start())
	u.Cleanup(func() { _ = daemon.Wait() }) // The end of the test has killed it.

	p := page{t: u.T, root: "http://" + listener.Addr().String()}
	patience, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	defer cancel()
	for !isHealthy(patience, p.root) {
		check(u.T, patience.Err())
		time.Sleep(20 * time.Millisecond)
	}
	s["route GET /healthz"] = true
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (t2l\w+)`).FindAllStringSubmatch(p.get("/metrics"), -1) {
		s["route GET /metrics gives "+metric[1]] = true
	}
}

func isHealthy(ctx context.Context, root string) bool {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, root+"/healthz", nil)
	response, err := http.DefaultClient.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func (s surface) addJSON(t *testing.T, source, text string) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var value any
		check(t, decoder.Decode(&value))
		s.addFields("json "+source+": ", value)
	}
}

// tallies are keyed by what happens to occur, and a letter's outline is as deep as its wording needs.
var tallies = regexp.MustCompile(`(\.counts|status: \.threads|\.confusion|\.children\[\]\.children)$`)

func (s surface) addFields(path string, value any) {
	if tallies.MatchString(path) {
		return
	}
	switch value := value.(type) {
	case nil:
	case object:
		for name, field := range value {
			s[path+"."+name] = true
			s.addFields(path+"."+name, field)
		}
	case []any:
		for _, element := range value {
			// Whether a list of sentences is empty depends on the engine.
			if _, isObject := element.(object); isObject {
				s.addFields(path+"[]", element)
			}
		}
	default:
		s[fmt.Sprintf("%s is a %T", path, value)] = true
	}
}
