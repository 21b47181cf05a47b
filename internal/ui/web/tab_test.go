package web_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

const patience = 30 * time.Second

// tab is the page, driven as a person would. An exception or a breach of its content policy fails the test.
type tab struct {
	*testing.T
	ctx       context.Context
	downloads string
}

func openTab(t *testing.T, chromium context.Context, url string) *tab {
	ctx, stop := chromedp.NewContext(chromium)
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Source != "network" { // That is a refusal's status.
				t.Error("console: ", m)
			}
		}
	}()
	t.Cleanup(func() { stop(); <-drained })
	b := &tab{t, ctx, t.TempDir()}
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	must(t, err)
	b.do(chromedp.Navigate(url))
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.Fatalf("%v; the page says:\n%s", err, evaluate[string](b, "document.body.innerText"))
	}
}

func evaluate[T any](b *tab, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	must(b.T, err)
	return value
}

func (b *tab) until(condition string) {
	b.Helper()
	b.do(chromedp.Poll[chromedp.Void]("Boolean("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond)))
}

// see waits for an element to show some text.
func (b *tab) see(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

// locate waits for the innermost visible match that holds the text, scrolls to it, and returns its middle.
func (b *tab) locate(selector, text string) (x, y float64) {
	b.Helper()
	b.see(selector, text)
	at := evaluate[[2]float64](b, fmt.Sprintf(`{
		const e = [...document.querySelectorAll(%q)].findLast((e) => e.checkVisibility() && e.textContent.includes(%q));
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2] }`, selector, text))
	return at[0], at[1]
}

func (b *tab) click(selector, text string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.locate(selector, text)))
}

func (b *tab) press(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *tab) downloaded(name string) []byte {
	b.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		data, err := os.ReadFile(filepath.Join(b.downloads, name))
		if len(data) > 0 {
			return data
		}
		if time.Now().After(deadline) {
			b.Fatal("not downloaded: ", err)
		}
	}
}
