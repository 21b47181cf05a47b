// Command growth writes an invented mbox that is large in one respect, to show how t2l's cost follows its input.
// The benchmark beside it runs every command on each shape of mail, at one size and at ten times that.
//
//	go run ./bench/growth -shape messages -n 5000 > long.mbox
package main

import (
	"flag"
	"log"
	"os"
	"slices"
)

func main() {
	var names []string
	for _, s := range shapes {
		names = append(names, s.name)
	}
	name := flag.String("shape", "messages", "what there is much of")
	n := flag.Int("n", 500, "how many")
	flag.Parse()
	i := slices.Index(names, *name)
	if i < 0 {
		log.Fatalf("-shape must be one of %v", names)
	}
	if _, err := os.Stdout.Write(shapes[i].mbox(*n)); err != nil {
		log.Fatal(err)
	}
}
