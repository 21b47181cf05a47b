package htmltext

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/colornames"
)

// colour has channels from 0 to 255, and alpha from 0 to 1.
type colour struct{ red, green, blue, alpha float64 }

var black, white = colour{alpha: 1}, colour{255, 255, 255, 1}

// leastDifference is how far some channel must differ for text to stand out from its background.
const leastDifference = 24

func (c colour) near(other colour) bool {
	return max(math.Abs(c.red-other.red), math.Abs(c.green-other.green), math.Abs(c.blue-other.blue)) < leastDifference
}

func (c colour) over(under colour) colour {
	mix := func(top, bottom float64) float64 { return top*c.alpha + bottom*(1-c.alpha) }
	return colour{mix(c.red, under.red), mix(c.green, under.green), mix(c.blue, under.blue), 1}
}

func (c colour) faded(opacity float64) colour {
	c.alpha *= opacity
	return c
}

// leastContrast is about that of #ccc on white, by the ratio of WCAG 2.
const leastContrast = 1.6

func (c colour) isFaintOn(paper colour) bool {
	a, b := c.over(paper).luminance()+0.05, paper.luminance()+0.05
	return max(a, b) < leastContrast*min(a, b)
}

func (c colour) luminance() float64 {
	linear := func(channel float64) float64 {
		v := channel / 255
		return v * (v*(v*0.3053+0.6822) + 0.0125) // close to the curve of sRGB
	}
	return 0.2126*linear(c.red) + 0.7152*linear(c.green) + 0.0722*linear(c.blue)
}

// isSheerShadow reports one or two shadows that words show through.
func isSheerShadow(value string) bool {
	sheer := 0
	for _, field := range fields(strings.ReplaceAll(value, ",rgba(", " rgba(")) {
		field, _, _ = strings.Cut(field, "),")
		if c, ok := parseColour(strings.TrimSuffix(field, ")") + ")"); ok && c.alpha <= 0.3 {
			sheer++
		}
	}
	return sheer <= 2 && strings.Count(value, ",") == 4*sheer-1
}

// legacyColour turns an attribute's colour, which may lack its "#", into a style's. Browsers read other forms in odd ways.
func legacyColour(value string) string {
	value = strings.ToLower(strings.TrimSpace(value))
	digits := strings.TrimPrefix(value, "#")
	if _, named := colornames.Map[value]; named || value == "windowtext" || len(value) == 4 && len(digits) == 3 {
		return value
	}
	if len(digits) == 6 {
		return "#" + digits
	}
	return unknown
}

func parseColour(value string) (colour, bool) {
	switch {
	case value == "transparent":
		return colour{}, true
	case value == "windowtext", value == "canvastext":
		return black, true
	case value == "window", value == "canvas":
		return white, true
	case strings.HasPrefix(value, "#"):
		return parseHex(value[1:])
	case strings.HasPrefix(value, "rgb"), strings.HasPrefix(value, "hsl"):
		return parseFunction(value)
	}
	named, ok := colornames.Map[value]
	return colour{float64(named.R), float64(named.G), float64(named.B), 1}, ok
}

func parseHex(digits string) (colour, bool) {
	width := 2
	switch len(digits) {
	case 3, 4:
		width = 1
	case 6, 8:
	default:
		return colour{}, false
	}
	channels := [4]float64{3: 255}
	for i := range len(digits) / width {
		channel, err := strconv.ParseUint(digits[i*width:(i+1)*width], 16, 8)
		if err != nil {
			return colour{}, false
		}
		if width == 1 {
			channel *= 17
		}
		channels[i] = float64(channel)
	}
	return colour{channels[0], channels[1], channels[2], channels[3] / 255}, true
}

// colourFunction holds the forms of rgb() and hsl() that every browser takes.
var colourFunction = sync.OnceValue(func() *regexp.Regexp {
	forms := `rgba?\((?:N,N,N|N%,N%,N%)(?:,N%?)?\)|rgba?\(N%? N%? N%?(?:/N%?)?\)|hsla?\(N(?:deg)?(?:,N%,N%(?:,N%?)?| N% N%(?:/N%?)?)\)`
	spaced := strings.NewReplacer("N", `(?:\d*\.)?\d+`, ",", " ?, ?", "/", " ?/ ?", `\(`, `\( ?`, `\)`, ` ?\)`).Replace(forms)
	return regexp.MustCompile(`^(?:` + spaced + `)$`)
})

func parseFunction(value string) (colour, bool) {
	if !colourFunction().MatchString(value) {
		return colour{}, false
	}
	numbers := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("(), /", r) })[1:]
	var channels [3]float64
	for i := range channels {
		channels[i], _ = pixels(strings.TrimSuffix(numbers[i], "deg"), 0, 255)
	}
	if strings.HasPrefix(value, "hsl") {
		channels = fromHSL(channels[0], min(channels[1]/255, 1), min(channels[2]/255, 1))
	}
	c := colour{min(channels[0], 255), min(channels[1], 255), min(channels[2], 255), 1}
	if len(numbers) > 3 {
		c.alpha, _ = fraction(numbers[3])
	}
	return c, true
}

func fromHSL(hue, saturation, lightness float64) [3]float64 {
	channel := func(offset float64) float64 {
		k := math.Mod(offset+hue/30, 12)
		return 255 * (lightness - saturation*min(lightness, 1-lightness)*max(-1, min(k-3, 9-k, 1)))
	}
	return [3]float64{channel(0), channel(8), channel(4)}
}
