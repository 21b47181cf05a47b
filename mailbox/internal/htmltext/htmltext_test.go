package htmltext

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func text(doc Document) string {
	var lines []string
	for _, l := range doc.Lines {
		lines = append(lines, l.Text)
	}
	return strings.Join(lines, "\n")
}

func TestLayout(t *testing.T) {
	for source, want := range map[string]string{
		"<p>One\n  two</p><p>three</p>":                                     "One two\n\nthree",
		"<p class=MsoNormal>a<p class=MsoNormal>&nbsp;<p class=MsoNormal>b": "a\n\nb",
		"<div>a<br></div><div><br></div><div>b<br><br>c</div>":              "a\n\nb\n\nc",
		"12<sup>th</sup> <b>Mar</b>ch,&nbsp;we&#39;ll de&shy;liver":         "12th March, we'll deliver",
		"<pre>a\n\nb</pre>c":                                              "a\n\nb\nc",
		`<div style="white-space:pre-wrap">a` + "\nb":                     "a\nb",
		"<ol start=3><li>a<li><p>b</ol><ul><li>c</ul>":                    "3. a\n4. b\n\n- c",
		"x<table><tr><td>Oak<td>40<tr><td><p>Ash<td><p>30</table>y":       "x\nOak\t40\nAsh\t30\ny",
		"<table><tr><td>a<br>b<td>c</table>":                              "a\nb\nc",
		"a<hr>b":                                                          "a\n" + Rule + "\nb",
		"a<br>-- <br>b":                                                   "a\n-- \nb",
		"<title>t</title><style>p{}</style><script>s</script>a<!-- c -->": "a",
		"<!--[if mso]>x<![endif]--><![if !supportLists]>1.<![endif]> a":   "1. a",
	} {
		if got := text(Render(source)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestRaisedAndLoweredTextLeavesFiguresAlone(t *testing.T) {
	for source, want := range map[string]string{
		"10<sup>3</sup> or 10<sup>-3</sup>":                    "10³ or 10⁻³",
		"£400<sup><a href=#n>1</a></sup> by March<sup>2</sup>": "£400¹ by March²",
		"<sup>1</sup>40 units":                                 "¹40 units",
		"1<sup>1</sup>/<sub>2</sub> t of CO<sub>2</sub>":       "1¹/₂ t of CO₂",
		`$19<span style="vertical-align:super">99</span>`:      "$19⁹⁹",
		"1<sup>st</sup>, 2<sup>ème</sup>, 400<sup>[1]</sup>":   "1st, 2ème, 400[1]",
		"<sup>Valid until <b>21</b> March</sup>":               "Valid until 21 March",
		"400<sup>1a</sup>, 400.<sup>2b</sup>":                  "400 1a, 400. 2b",
	} {
		if got := text(Render(source)); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestHiddenText(t *testing.T) {
	sources := []string{
		`<span hidden>X</span>`, `<template>X</template>`, `<font color=white>X</font>`, `<font color="FFFFFF">X</font>`,
		`<table bgcolor=navy><tr><td><font color="#000080">X</font></table>`,
		`<div style="display:none"><b style="display:block">X</b></div>`,
		`<style>.a{display:none}</style><p class="b a">X</p>`,
		`<style><!-- /* c */ #a, q {font-size:0} --></style><p id=a>X</p>`,
		`<style>div.a > p span{color:#fff}</style><div class=a><p><b><span>X</span></b></p></div>`,
		`<style>.a{display:none !important}</style><p class=a style="display:block">X</p>`,
		`<style>#a{display:none} .a{display:block}</style><p id=a class=a>X</p>`,
		`<style>@import "x"; @media screen {.a{display:none}}</style><p class=a>X</p>`,
		`<style>.a{display:none} @media (max-width:400px){.a{display:block}}</style><p class=a>X</p>`,
		`<p class=a>X</p><style>.a{opacity:0}</style>`,
		`<p><font color=white></p><p>X</font></p>`,
		`<style>:root{--Ink:#FFF} .a{COLOR:VAR(--Ink)}</style><p class=a>X</p>`,
		`<style>.a{--d:none !important}</style><div class=a style="--d:block"><p style="display:var(--d)">X</p></div>`,
		`<div style="--a:none;--b:var(--a)"><p style="--a:block;display:var(--b)">X</p></div>`,
	}
	for _, style := range []string{
		"display:none", "DISPLAY : None !important", "display:/**/none", "visibility:hidden", "opacity:0", "opacity:.01", "mso-hide:all",
		"font-size:0", "font-size:1px", "font-size:1.0pt", "font-size:0.01em", "font:0/0 a", "font:700 1px Arial",
		"color:white", "color:#FFF", "color:#fefefe", "color:rgb(255, 255, 255)", "color:rgba(0,0,0,0)", "color:transparent", "color:hsl(0,0%,100%)",
		"background:black", "color:red;background-color:#f00",
		"max-height:0;overflow:hidden", "overflow:hidden;width:0px", "position:absolute;left:-9999px", "text-indent:-999em",
		"position:absolute;clip:rect(0,0,0,0)", "transform:scale(0)",
		"display:var(--a);--a:none;--A:block", "font-size:var(--missing, var(--nor, 0))", "--c:255;color:rgb(var(--c), var(--c), var(--c))",
	} {
		sources = append(sources, `<div style="`+style+`">X</div>`)
	}
	for _, source := range sources {
		if doc := Render("<div>Seen</div>" + source); text(doc) != "Seen" || !slices.Equal(doc.Hidden, []string{"X"}) {
			t.Errorf("%s: got %q, hidden %q", source, text(doc), doc.Hidden)
		}
	}
}

func TestVisibleText(t *testing.T) {
	for _, source := range []string{
		`<div style="font-size:0"><p style="font-size:14px">X`,
		`<div style="visibility:hidden"><p style="visibility:visible">X`,
		`<div style="color:white"><p style="color:windowtext">X`,
		`<body bgcolor=black text=white>X`,
		`<div style="background:#123 none"><p style="color:#fff">X`,
		`<div style="background:url(a.png)"><p style="color:#fff">X`,
		`<p style="color:#999;font-size:7.5pt;opacity:0.8">X`,
		`<p style="height:0">X`, `<p style="width:100%;overflow:hidden">X`, `<p style="text-indent:-18pt;left:-9999px">X`,
		`<p style="border-color:white;background-color:white;line-height:0">X`,
		`<p style="display:none;display:block">X`, `<p aria-hidden=true>X`, `<noscript>X</noscript>`,
		`<style>.a{display:none}</style><p class=ab>X`,
		`<p style="--a:block;display:var(--a,none)">X`, `<p style="display:none;display:var(--missing)">X`,
		`<i style="--a:none"></i><p style="display:var(--a)">X`, `<div style="--a:none"><p style="--a:block;display:var(--a)">X`,
		`<style>.a{display:none}</style><p class=a style="display:block">X`,
		`<style>.a .b, .b:hover, div > .b{display:none}</style><p class=b>X`,
		`<style>@media print{p{display:none}} @media (prefers-color-scheme:dark){p{color:#fff}}</style><p>X`,
	} {
		if got := text(Render(source)); got != "X" {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestStruckText(t *testing.T) {
	for _, struck := range []string{`<s>14</s>`, `<del>14</del>`, `<strike><b>14</b></strike>`, `<span style="text-decoration:line-through">14</span>`} {
		if doc := Render("by " + struck + " 21 March"); text(doc) != "by 21 March" || !slices.Equal(doc.Struck, []string{"14"}) {
			t.Errorf("%s: got %+v", struck, doc)
		}
	}
}

func TestPlaces(t *testing.T) {
	for source, want := range map[string]Place{
		`<blockquote type=cite><blockquote class=x_gmail_quote>X`: {Quotes: 2},
		`<blockquote style="border-left:1px #ccc solid">X`:        {Quotes: 1},
		`<div class=yahoo_quoted>X`:                               {Quotes: 1},
		`<blockquote style="border:none">X`:                       {Indents: 1},
		`<div class=gmail_quote>X`:                                {Wrappers: 1},
		`<div id=x_divRplyFwdMsg>X`:                               {Header: true},
		`<div id=Signature>X`:                                     {Signature: true},
	} {
		if got := Render(source).Lines; !slices.Equal(got, []Line{{Text: "X", Place: want}}) {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		rest       string
		incomplete bool
	}{
		"deep quotation":     {strings.Repeat("<blockquote type=cite><div>x", 1000), false},
		"deep own text":      {strings.Repeat("<div>", 1000) + "x", true},
		"many elements":      {strings.Repeat("<br>", maxTags) + "x", true},
		"doubling variables": {`<p style="--a:var(--a,0)var(--a,0);opacity:var(--a)">x`, true},
		"many rules":         {"<style>" + strings.Repeat("q *{color:red}", 5000) + "</style>" + strings.Repeat("<br>", 5000), true},
	} {
		if doc := Render("<div>Seen</div>" + c.rest); doc.Lines[0].Text != "Seen" || doc.Incomplete != c.incomplete {
			t.Errorf("%s: starts %q, incomplete %v", name, doc.Lines[0].Text, doc.Incomplete)
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add(`<ol start=2><li><s>a</s><table><tr><td>b<td><p>c</table><pre>d`, `.a > b[c="d"], #e{font:700 1em/2 x;color:hsla(1,2%,3%,.4)}`)
	f.Add(`<blockquote type=cite style="background:#abcd;clip:rect(0,0,0,0)">-- <br>é`, `@media screen{*{margin:-1in}}/*`)
	f.Fuzz(func(t *testing.T, body, css string) {
		const secret = "NEVERSEEN"
		if !utf8.ValidString(body+" "+css) || strings.Contains(body+css, "NEVER") {
			t.Skip()
		}
		doc := Render(`<p style="display:none !important">` + secret + "</p><style>" + css + "</style>" + body)
		for _, l := range doc.Lines {
			if !utf8.ValidString(l.Text) || strings.Contains(l.Text, "\n") || strings.Contains(l.Text, secret) {
				t.Fatalf("bad line %q", l.Text)
			}
		}
	})
}

func BenchmarkRender(b *testing.B) {
	source := "<style>p.MsoNormal{margin:0cm;font-size:11.0pt}</style>" + strings.Repeat(
		`<p class=MsoNormal><span style="font-family:Calibri;color:#1F497D">We will deliver the oak boards on 21 March.<o:p></o:p></span></p>`, 200)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		Render(source)
	}
}
