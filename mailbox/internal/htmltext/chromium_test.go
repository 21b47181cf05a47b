package htmltext

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"t2l/internal/testkit"
	"t2l/internal/testkit/browsertest"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the generated pages")
	pages = flag.Int("pages", 200, "how many generated pages to show to Chromium")
)

// TestAgainstChromium holds each reading that comes without a doubt to the pixels that Chromium draws.
func TestAgainstChromium(t *testing.T) {
	chromium := browsertest.Start(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	// The first two test the test.
	sources, read := []string{"<p>" + secret, "<p hidden>" + secret}, []bool{true, false}
	generated, leftOut := 0, 0
	for ; len(sources) < *pages; generated++ {
		source := generate(random, "page")
		doc := Render(source)
		shown := strings.Contains(text(doc), secret)
		sure := shown && !strings.Contains(unsure(doc), secret) || !shown && unsure(doc) == "" && strings.Contains(text(doc), "now") && leftOut < *pages/5
		if sure {
			sources, read = append(sources, source), append(read, shown)
		}
		if sure && !shown {
			leftOut++
		}
	}
	t.Logf("%d pages generated; %d read as visible and %d as hidden, without doubt", generated, len(sources)-leftOut, leftOut)
	var drawn []int
	for batch := range slices.Chunk(sources, 100) {
		drawn = append(drawn, pixelsOfSecret(t, chromium, batch)...)
	}
	for i, source := range sources {
		// Four digits of the smallest plain size differ in about 50 pixels, and some may be off the frame.
		if read[i] && drawn[i] < 15 || !read[i] && drawn[i] > 60 {
			t.Errorf("read as visible: %v, but Chromium draws %d pixels of %s", read[i], drawn[i], source)
		}
	}
}

const frameWidth, frameHeight = pageWidth, 60

// showPages gives each page a frame, scrolled as a reader could to the secret. change then alters every secret.
const showPages = `(pages, secret, width, height) => {
	document.body.replaceChildren();
	document.body.style.margin = 0;
	const secrets = pages.map((page) => {
		const frame = document.body.appendChild(document.createElement("iframe"));
		frame.style.cssText = "display:block;border:0;width:" + width + "px;height:" + height + "px";
		const doc = frame.contentDocument;
		doc.write(page);
		doc.close();
		const texts = doc.createTreeWalker(doc, NodeFilter.SHOW_TEXT);
		while (texts.nextNode() && (!texts.currentNode.data.includes(secret) || texts.currentNode.parentNode.localName == "style"));
		const node = texts.currentNode, range = doc.createRange();
		if (!node.data?.includes(secret)) return {};
		range.setStart(node, node.data.indexOf(secret));
		range.setEnd(node, range.startOffset + secret.length);
		const box = range.getBoundingClientRect();
		frame.contentWindow.scrollTo(box.x - 20, box.y + box.height / 2 - height / 2);
		return node;
	});
	window.change = () => secrets.forEach((node) => node.data = node.data?.replace(secret, "7777"));
}`

// pixelsOfSecret counts the pixels of each page that change when its secret does.
func pixelsOfSecret(t *testing.T, chromium context.Context, sources []string) []int {
	arguments, err := json.Marshal([]any{sources, secret, frameWidth, frameHeight})
	testkit.Must(t, err)
	testkit.Must(t, chromedp.Do(chromium, chromedp.EmulateViewport(frameWidth, int64(frameHeight*len(sources)))))
	after := func(script string) image.Image {
		testkit.Must(t, chromedp.Do(chromium, chromedp.Evaluate[chromedp.Void](script)))
		shot, err := chromedp.Run(chromium, chromedp.CaptureScreenshot())
		testkit.Must(t, err)
		picture, err := png.Decode(bytes.NewReader(shot))
		testkit.Must(t, err)
		return picture
	}
	first, second := after("("+showPages+")(..."+string(arguments)+")"), after("change()")
	at := func(picture image.Image, x, y int) colour {
		red, green, blue, _ := picture.At(x, y).RGBA()
		return colour{float64(red >> 8), float64(green >> 8), float64(blue >> 8), 1}
	}
	counts := make([]int, len(sources))
	for y := range frameHeight * len(sources) {
		for x := range frameWidth {
			if !at(first, x, y).near(at(second, x, y)) {
				counts[y/frameHeight]++
			}
		}
	}
	return counts
}
