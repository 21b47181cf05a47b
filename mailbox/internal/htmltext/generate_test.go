package htmltext

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// secret stands for the words that a generated page may hide.
const secret = "8888"

// grammar makes pages. Each $name stands for one of its choices, which are parted by "|".
var grammar = map[string]string{
	"page":    `$doctype$head<body $bodyattr>$before$outer$after`,
	"doctype": `|<!doctype html>`,
	"head": `||<style>$rule</style>|<style>$rule $rule</style>|<style $styleattr>$rule</style><style>$rule</style>|` +
		`<link rel=stylesheet href="data:text/css,.a{display:none}">|<meta name=color-scheme content=dark>`,
	"styleattr": `media=print|media=screen|media="not print"|media="(min-width:1px)"|type=text/plain|type=text/css|title=x`,
	"bodyattr":  `||||bgcolor=$legacy|text=$legacy|link=$legacy|style="$style"`,
	"before":    `|||<div style="$style">Hello</div>|<div style="$style;background:#fff"></div>`,
	"after": `|||<div style="$style">Bye</div>|<div style="$style;background:#fff;height:60px"></div>|` +
		`<div><span style="background:#fff;$decl;$decl">&nbsp;</span></div>`,
	"outer": `<div>$line</div>|<div class=o style="$style">$line</div>|<p style="$style">$line</p>|<div style="$style"><div style="$style">$line</div></div>|` +
		`<div style="$style"><table $attr style="$style"><tr><td $attr style="$style">$line</td></tr></table></div>`,
	"line": `Pay $inner now|$inner now`,
	"inner": `<span class=a id=i style="$style">` + secret + `</span>|<span class="b a">` + secret + `</span>|<span class=A $attr>` + secret + `</span>|` +
		`<span style="$style"><b class=a style="$style">` + secret + `</b></span>|<font $attr>` + secret + `</font>|<a href=x style="$style">` + secret + `</a>|` +
		`<$tag $attr style="$style">` + secret + `|<$tag><$tag><$tag>` + secret,
	"tag": `small|sub|details|dialog|noscript|object|canvas|video|meter|progress|marquee|svg|math|rt|rp|option|select|textarea|button|slot|` +
		`template|x-y|o:p|mark|h6|summary|map|label|legend|noembed|ruby|optgroup|picture|area|source|font size=1|q|fieldset`,
	"attr": `|||hidden|hidden=until-found|popover|inert|color=$legacy|bgcolor=$legacy|size=-9|width=0|height=0|nowrap|dir=rtl|align=right|background=x|` +
		`color=#fff color=red|class=x class=a`,
	"legacy": `white|black|#fff|ffffff|#000000|fff|#ffffff00|fxfxfx|transparent|navy|"rgb(0,0,0)"|#fffffff`,
	"rule": `$selector{$style}|$selector{$style}|$selector{$hide}|$selector,$selector{$style}|$at{$selector{$style}}|$at{$selector{$hide}}|` +
		`.a{$hide}$selector{$show}|.a{$hide}$at{.a{$show}}|.o{$selector{$hide}}|$junk .a{$hide}|.a{$hide}$junk .a{$show}`,
	"junk": `}|;|<!--|/*|@x;|x{(}|--x:{}|@charset 'x';|]|'`,
	"at": `@media screen|@media print|@media (min-width:1px)|@media (max-width:1px)|@media not print|@media print,screen|@supports (display:block)|` +
		`@supports (x:y)|@layer l|@container (width>0)|@scope (body)|@media (prefers-color-scheme:dark)|@media not (prefers-color-scheme:dark)|@starting-style`,
	"selector": `.a|.a|.A|#i|#I|span|*|div .a|div>.a|body *|.o|html|:root|body|span.a|[class]|[class~=a]|[CLASS=a]|.a:not(.z)|:is(.a)|:where(#i)|.a:first-child|` +
		`.a:hover|.a:not(:hover)|div::first-line|.a::before|.a::after|.\61|div:has(.a)|.a:bogus|.a,:bogus|* + *|* ~ div|a:link|.a:contains(8)|div/**/.a|.a/**/span|.1|td`,
	"style": `|$decl|$decl|$decl;$decl|$decl;$decl;$decl|$hide;$show|$show;$hide|$hide;$decl|$box;$box|$box;$box;$box`,
	"hide":  `display:none|color:#fff|font-size:0|opacity:0|visibility:hidden|background:#000|margin-left:-900px|display:none!important|color:transparent`,
	"show": `display:inline|display:bogus|color:#000|color:$colour|font-size:$length|font:$font|opacity:1|opacity:1px|visibility:visible|background:$background|` +
		`margin:$length $length|margin-left:5|display:inline!ie|x:(];display:inline|*display:inline|all:unset|color:red!important|display:var(--v)`,
	"decl": `$hide|$show|$box|$box|color:$colour|color:$colour|background:$background|background-color:$colour|font-size:$length|font:$font|opacity:$share|` +
		`-webkit-text-fill-color:$colour|line-height:$length|line-height:$share|letter-spacing:$length|word-spacing:$length|--v:$colour|--v:none|color:var(--v)|` +
		`color:var(--w,$colour)|d\69splay:none|display:n\6f ne|white-space:nowrap|direction:rtl|$effect`,
	"box": `display:$display|display:$display|overflow:$overflow|$size:$length|$size:$length|$side:$length|$side:$length|position:$position|float:left|float:right|` +
		`border:$length solid $colour|table-layout:fixed|text-align:right|vertical-align:$length|box-sizing:border-box|position:relative;z-index:-1`,
	"display":  `block|inline-block|flex|grid|contents|table|table-cell|table-column|table-row|list-item|-webkit-box|inherit`,
	"overflow": `hidden|hidden|clip|auto|visible`,
	"position": `relative|relative|absolute|fixed|sticky`,
	"size":     `width|max-width|min-width|height|max-height|min-height|inline-size|block-size`,
	"side":     `margin|margin-left|margin-right|margin-top|margin-bottom|padding|padding-left|padding-top|left|top|right|text-indent|margin-inline-start|inset`,
	"length": `0|0|1px|2px|3px|-3px|9px|14px|12|-14px|-30px|50px|-70px|120px|390px|-499px|9999px|0ex|.1em|1em|-1em|10%|100%|-50%|1rem|.1vw|0q|1e-3px|` +
		`calc(0px)|calc(1px - 9em)|min(0px,1px)|12.px|auto|inherit|initial|smaller|0lh`,
	"share": `0|.01|.15|.5|1|5%|-1|1e-9|calc(0)`,
	"font":  `0/0 a|12px Arial|12px|bold bold 12px a|1px a|12px/0 serif|12px a,|12px inherit|italic 700 14px/1.2 'A B',serif|inherit|12px 1a`,
	"colour": `#fff|white|#000|red|#fefefe|#eee|#0000|#00000005|transparent|currentcolor|inherit|initial|unset|rgb(255,255,255)|rgb(0,0,0)|rgb(0,0 0)|rgb(0%,0,0)|` +
		`rgb(100% 100% 100%)|rgb(0 0 0/0)|rgba(0,0,0,.2)|hsl(0,0%,100%)|hsl(0,0,0)|hwb(0 100% 0%)|oklch(1 0 0)|color(srgb 1 1 1)|canvas|field|` +
		`color-mix(in srgb,#fff,#fff)|light-dark(#fff,#000)|ffffff|windowtext|bogus`,
	"background": `$colour|$colour|$colour none|url(x)|$colour url(x)|linear-gradient(#000,#000)|$colour $colour|$colour repeat repeat repeat|none|$colour text`,
	"effect": `transform:scale(.01)|transform:rotateY(90deg)|scale:0|translate:-900px|zoom:.01|filter:opacity(0)|filter:blur(30px)|clip-path:inset(0 100% 0 0)|` +
		`mask:linear-gradient(#0000,#0000)|content-visibility:hidden|contain:strict|mix-blend-mode:screen|background-clip:text|font-size-adjust:0|` +
		`-webkit-text-security:disc|-webkit-text-stroke:9px #fff|box-shadow:0 0 0 90px #fff|box-shadow:inset 0 0 0 90px #000|outline:90px solid #fff|` +
		`text-decoration:underline 90px #000|content:'';position:absolute;inset:0;background:#fff|color-scheme:dark|backface-visibility:hidden;rotate:y 180deg`,
}

var grammarName = regexp.MustCompile(`\$[a-z]+`)

func generate(random *rand.Rand, name string) string {
	choices := strings.Split(grammar[name], "|")
	return grammarName.ReplaceAllStringFunc(choices[random.IntN(len(choices))], func(name string) string { return generate(random, name[1:]) })
}
