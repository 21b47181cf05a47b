package cli_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualHoldsEveryCommandAndFlag(t *testing.T) {
	_, page, _ := runInState(t, "", "manual")
	text := strings.NewReplacer(`\-`, "-", `\fB`, "", `\fR`, "").Replace(page)
	_, help, _ := runInState(t, "", "--help")
	commands := regexp.MustCompile(`(?m)^  ([a-z]{3,}) {2,}[A-Z]`).FindAllStringSubmatch(help, -1)
	if len(commands) < 8 {
		t.Fatalf("found %d commands in %s", len(commands), help)
	}
	for _, command := range commands {
		_, section, found := strings.Cut(text, ".SS t2l "+command[1])
		section, _, _ = strings.Cut(section, "\n.SS ")
		_, help, _ := runInState(t, "", command[1], "--help")
		help, _, _ = strings.Cut(help, "Global Flags:")
		if !found && command[1] != "help" {
			t.Errorf("%s is missing", command[1])
		}
		for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			if flag[1] != "--help" && !strings.Contains(section, flag[1]) {
				t.Errorf("%s lacks %s", command[1], flag[1])
			}
		}
	}

	if _, err := exec.LookPath("groff"); err != nil {
		t.Skip("groff is not installed, so the page's markup is not checked")
	}
	groff := exec.Command("groff", "-man", "-Tutf8", "-ww", "-z")
	groff.Stdin = strings.NewReader(page)
	if complaints, err := groff.CombinedOutput(); err != nil || len(complaints) > 0 {
		t.Errorf("groff: %v: %s", err, complaints)
	}
}
