package htmltext

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"t2l/internal/testkit"
)

func unsure(doc Document) string {
	var stretches []string
	for _, l := range doc.Lines {
		if l.Unsure != "" {
			stretches = append(stretches, l.Unsure)
		}
	}
	return strings.Join(stretches, "\n")
}

func TestWhatIsNotKnownToBeVisibleIsDoubted(t *testing.T) {
	wrappers := []string{
		`<details>%</details>`, `<bdo dir=rtl>%</bdo>`, `<canvas>%</canvas>`, `<span inert>%</span>`,
		`<font face=Wingdings>%</font>`, `<font color=fxfxfx>%</font>`, `<span hidden=until-found style="display:inline">%</span>`,
		`<!--[if !mso]><!-->%<!--<![endif]-->`, `<small><small><small><small>%</small></small></small></small>`,
	}
	for _, style := range []string{
		"color:#fff;background:url(x)", "display:none;display:bogus", "font-size:5px", "font-size:calc(0px)", "color:#ddd", "opacity:.15",
		"color:oklch(1 0 0)", "clip-path:inset(0 9em 0 0)", "mix-blend-mode:screen", "letter-spacing:-.5em", "unicode-bidi:bidi-override",
		"not-yet-invented:1", "position:relative;z-index:-1", "-moz-opacity:0", "vertical-align:-9999px", "--a:var(--a);opacity:var(--a,0)",
	} {
		wrappers = append(wrappers, `<span style="`+style+`">%</span>`)
	}
	for _, rule := range []string{
		"@supports (display:block){.a{display:none}}", "@media (max-width:400px){.a{font-size:0}}", "@layer l{.a{opacity:0}}",
		".a:not(.b){display:none}", `[class="A"]{display:none}`, ".A{color:#fff}", "html:hover .a{display:none}",
	} {
		wrappers = append(wrappers, "<style>"+rule+"</style><span class=a>%</span>")
	}
	for _, wrapper := range wrappers {
		if got := unsure(Render("<p>Hello.<p>Pay 4 " + strings.Replace(wrapper, "%", "and 50", 1) + " now.")); got != "and 50" {
			t.Errorf("%s: doubted %q", wrapper, got)
		}
	}
}

func TestADoubtReachesAsFarAsItsCause(t *testing.T) {
	const all = "One\nPay 50\nThree\nFour"
	for markup, want := range map[string]string{
		`Pay 5<span style="color:#ddd">0,00</span>0 now`:                            "50,000",
		`We will <span style="height:0;overflow:hidden">not</span> pay it`:          "will pay",
		`Pay 5<span style="font-size:3px">,000</span> now`:                          "5 now",
		`We will <span style="display:none">not</span> pay it`:                      "",
		`<span style="background:#fff;padding-top:20px">Pay 50</span>`:              "One\nPay 50\nThree",
		`Pay 50<i style="position:absolute;inset:0;background:#fff"></i>`:           all,
		`Pay <i style="position:absolute;left:-499px">50</i>`:                       all,
		`<div style="text-indent:-300px"><b style="text-indent:0">Pay 50</b></div>`: "Pay 50",
		`<b style="font-size:40px;line-height:0;background:#fff">&nbsp;</b>Pay 50`:  all,
		`Pay 50<i style="box-shadow:0 0 0 99px #fff"></i>`:                          all,
		`Pay 50<link rel=stylesheet href="https://calder.example/a.css">`:           all,
		`Pay 50<style>@font-face{font-family:a;src:url(data:,)}</style>`:            all,
		`Pay 50<style>@container (width>0){p{display:none}}</style>`:                all,
		`<div style="position:absolute;left:-9999px">A preview line</div>Pay 50`:    "Pay",
		`<div style="display:none;position:fixed"><img src=a>Preview</div>Pay 50`:   "",
	} {
		if got := unsure(Render("<div>One</div><div>" + markup + "</div><div>Three</div><div>Four</div>")); got != want {
			t.Errorf("%s: doubted %q, want %q", markup, got, want)
		}
	}
}

// The samples imitate each program's markup, and were not captured from it.
func TestOrdinaryMailIsNotDoubted(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.html")
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		testkit.Must(t, err)
		doc := Render(string(source))
		if !strings.Contains(text(doc), "We will deliver the pumps on 21 March.") {
			t.Errorf("%s reads %q", file, text(doc))
		}
		for _, l := range doc.Lines {
			if l.Unsure != "" && l.Text != "View the quote" { // A padded link is drawn over its own line.
				t.Errorf("%s: %q is doubted for %s", file, l.Unsure, l.Doubt)
			}
		}
	}
}
