package session

import (
	"fmt"
	"strings"
	"testing"

	"hearth/internal/tool"
)

// BenchmarkResume reads sessions of 4 KB a step, in which the last task was undone.
func BenchmarkResume(b *testing.B) {
	for _, steps := range []int{1000, 10_000} {
		l := Store(b.TempDir()).Create(Start{})
		for i := range steps {
			if i%10 == 0 {
				l.Append(prompt("go"))
			}
			l.Append(Entry{Request: &Request{Kind: Step}})
			l.Append(reply("Reading.", "1"))
			l.Append(Entry{Began: &Began{CallID: "1"}})
			l.Append(Entry{Result: &Result{CallID: "1", Result: tool.Result{Text: strings.Repeat("\tfmt.Println(\"a line of code, as read\")\n", 100)}}})
		}
		l.Append(Entry{Rewind: &Rewind{To: l.State().LastTask().Before}})
		l.Close()
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(l.Path()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
