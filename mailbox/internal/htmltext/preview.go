package htmltext

import "strings"

// isOutOfSight knows the usual ways to hide a preview line. Their words are left out, where others are only doubted.
func isOutOfSight(s style) bool {
	for _, d := range s {
		length, given := pixels(d.value, defaultSize, pageWidth)
		switch d.property {
		case "height", "max-height", "width", "max-width":
			given = given && length <= 1 && hasAny(s.get("overflow")+s.get("overflow-x")+s.get("overflow-y"), []string{"hidden", "clip"})
		case "left", "top", "right", "bottom":
			given = (isLifted(s) || s.get("position") == "relative") && (length <= -offScreen || length >= 10*offScreen)
		case "text-indent", "margin-left", "margin-top":
			given = length <= -offScreen
		default:
			given = clipsAway(d)
		}
		if given {
			return true
		}
	}
	return false
}

func clipsAway(d declaration) bool {
	switch d.property {
	case "clip":
		return strings.HasPrefix(d.value, "rect(") && strings.Trim(d.value, "rect(01px, )") == ""
	case "clip-path":
		return d.value == "inset(50%)" || d.value == "inset(100%)" || d.value == "circle(0)"
	case "transform":
		return hasAny(d.value, []string{"scale(0)", "scalex(0)", "scaley(0)", "scale(0,"})
	}
	return false
}
